//! What the commands that take one shader share.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Arg;
use shaderstat_common::Stage;
use shaderstat_common::glob::name_and_files;
use shaderstat_corpora::Shader;

use super::flags::Flags;
use crate::backend::Job;
use crate::measure::Session;
use crate::output::{self, Status};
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
    pub fn open(&mut self) -> Result<(Session, [Spec; 2])> {
        self.flags.announce_mesa(self.target.as_slice(), &[&self.before, &self.after]);
        let spec = |own| self.flags.spec(self.target.as_deref(), own);
        let specs = Spec::pair([spec(&self.before)?, spec(&self.after)?]);
        Ok((session_for(&self.name, &mut self.flags)?, specs))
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

/// Opens the corpus, which is the shader's own file if the user names none.
pub fn session_for(name: &str, flags: &mut Flags) -> Result<Session> {
    if flags.corpus.is_empty() {
        let file = name_and_files(name).map(Path::new).find(|file| file.is_file());
        flags.corpus.extend(file.map(Path::to_owned));
    }
    flags.session(true)
}

pub fn check_gives_code(command: &str, spec: &Spec, session: &Session) -> Result<()> {
    ensure!(
        spec.compiles() && !session.options.plan(spec)?.definition.is_command(),
        "{command} needs the code, which saved results and commands do not give"
    );
    Ok(())
}

/// Prints the text for each job under its title.
pub fn print_jobs<'a>(
    jobs: Vec<Job<'a>>,
    text: impl Fn(Job<'a>) -> Result<String>,
) -> Result<Status> {
    let describe = |job: Job<'a>| {
        let title = match job.shaders {
            [only] if !job.is_pipeline() => {
                format!("{}, {} shader", job.name(), only.stage().map_or("", Stage::name))
            }
            _ => job.name().into_owned(),
        };
        text(job).map(|text| format!("{title}\n{text}")).context(title)
    };
    // One stage of a file may have nothing to show, while the others do.
    let (sections, mut errors): (Vec<_>, Vec<_>) =
        jobs.into_iter().map(describe).partition(Result::is_ok);
    let sections: Vec<String> = sections.into_iter().flatten().collect();
    if sections.is_empty() {
        errors.remove(0)?;
    }
    for error in errors.into_iter().filter_map(Result::err) {
        output::note!("note: {error:#}");
    }
    output::write(None, |out| out.write_all(sections.join("\n").as_bytes()))?;
    Ok(Status::Done)
}
