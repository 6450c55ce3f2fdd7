//! The arguments of a command that takes one shader through two sides.

use std::path::Path;

use anyhow::Result;
use clap::Arg;
use shaderstat_common::glob::name_and_files;
use shaderstat_corpora::Shader;

use super::flags::Flags;
use crate::measure::Session;
use crate::side::{Setting, Side, Spec};
use crate::tasks::diff;

#[derive(clap::Args)]
#[group(skip)]
#[command(
    mut_arg("filters", not_for_one_shader),
    mut_arg("only_affected", not_for_one_shader),
    mut_arg("shard", not_for_one_shader),
    mut_arg("jobs", |jobs| jobs.hide(true))
)]
pub struct OneShader {
    /// The shader's name as reports print it, or the end of that name
    name: String,
    /// A setting for the before side only, such as rev=main
    #[arg(long, value_name = "KEY=VALUE")]
    before: Vec<Setting>,
    /// A setting for the after side only
    #[arg(long, value_name = "KEY=VALUE")]
    after: Vec<Setting>,
    /// The GPU to compile for; short for --set target=TARGET
    #[arg(long)]
    target: Option<String>,
    #[command(flatten)]
    flags: Flags,
}

pub fn not_for_one_shader(flag: Arg) -> Arg {
    flag.hide(true).conflicts_with("name")
}

impl OneShader {
    /// Opens the corpus, which is the shader's own file if the user names none.
    pub fn open(&mut self) -> Result<(Session, [Spec; 2])> {
        self.flags.announce_mesa(self.target.as_slice(), &[&self.before, &self.after]);
        let spec = |own| self.flags.spec(self.target.as_deref(), own);
        let specs = Spec::pair([spec(&self.before)?, spec(&self.after)?]);
        if self.flags.corpus.is_empty() {
            let file = name_and_files(&self.name).map(Path::new).find(|file| file.is_file());
            self.flags.corpus.extend(file.map(Path::to_owned));
        }
        Ok((self.flags.session(true)?, specs))
    }

    pub fn find<'a>(&self, session: &'a Session) -> Result<Vec<&'a Shader>> {
        diff::find(&session.shaders(), &self.name)
    }

    pub fn sides(session: &Session, specs: [Spec; 2]) -> Result<Vec<Side>> {
        let names = diff::SIDES.map(|name| Some(name.to_owned()));
        session.options.sides(names.into_iter().zip(specs).collect())
    }

    /// The flags that give another command the same two sides.
    pub fn setting_words(&self) -> Vec<String> {
        let target = self.target.iter().flat_map(|target| ["--target".into(), target.clone()]);
        let settings =
            [("--set", &self.flags.set), ("--before", &self.before), ("--after", &self.after)];
        let settings = settings.into_iter().flat_map(|(flag, settings)| {
            settings
                .iter()
                .flat_map(|Setting { key, value }| [flag.into(), format!("{key}={value}")])
        });
        target.chain(settings).collect()
    }
}
