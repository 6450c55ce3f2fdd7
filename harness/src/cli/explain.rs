//! The flags of `compare --explain`.

use std::time::Duration;

use clap::CommandFactory;
use clap::parser::ValueSource;

use crate::tasks::explain::Explain;

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Group the changed shaders by cause, with the smallest example of each
    #[arg(long, conflicts_with = "shard")]
    explain: bool,
    /// Start explaining no more shaders of a target after this long
    #[arg(long, value_name = "SECONDS", default_value = "120", requires = "explain")]
    explain_time: u64,
}

impl Flags {
    pub fn request(&self) -> Option<Explain> {
        self.explain.then(|| Explain {
            time: Duration::from_secs(self.explain_time),
            arguments: arguments_for_diff(),
        })
    }
}

/// The values on this command line that `diff` takes too, each after a space.
fn arguments_for_diff() -> String {
    let mut program = super::Command::command();
    let matches = program.get_matches_mut();
    let (_, given) = matches.subcommand().expect("a command is being run");
    let diff = program.find_subcommand_mut("diff").expect("there is such a command");
    diff.build();
    let mut text = String::new();
    for argument in diff.get_arguments().filter(|it| it.get_action().takes_values()) {
        let id = argument.get_id().as_str();
        if given.ids().any(|it| it == id)
            && given.value_source(id) == Some(ValueSource::CommandLine)
        {
            for value in given.get_raw(id).into_iter().flatten() {
                text.extend(argument.get_long().map(|long| format!(" --{long}")));
                text += &format!(" {}", shell_words::quote(&value.to_string_lossy()));
            }
        }
    }
    text
}
