//! One module for each command, with its `Args` and an `execute` function.

mod bisect;
mod cache;
mod compare;
mod corpus;
mod debug;
mod diff;
mod explain;
mod flags;
mod gate;
mod history;
mod list;
mod manual;
mod merge;
mod one_shader;
mod reduce;
mod report;
mod run;
mod series;
mod show;
mod table;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::output::{self, Status};
use crate::serve::{self, OwnWorker, ServeBuiltin};
use crate::side::Config;

/// Bad usage, or input that cannot be judged. `clap` exits with the same status.
const CANNOT_JUDGE: u8 = 2;

/// Runs the command that the process's arguments name.
pub fn main(builtin: ServeBuiltin) -> ExitCode {
    match Command::parse().execute(builtin) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::error(&error);
            ExitCode::from(CANNOT_JUDGE)
        }
    }
}

/// Compare what two shader compilers make of thousands of shaders.
#[derive(Parser)]
#[command(name = "shaderstat", version)]
#[command(after_help = "Example:\n  shaderstat compare --before sink-uniforms=off -s")]
enum Command {
    Compare(compare::Args),
    Run(run::Args),
    Report(report::Args),
    Diff(diff::Args),
    Reduce(reduce::Args),
    Show(show::Args),
    Debug(debug::Args),
    Series(series::Args),
    History(history::Args),
    Bisect(bisect::Args),
    Merge(merge::Args),
    Gate(gate::Args),
    Corpus(corpus::Args),
    Cache(cache::Args),
    List(list::Args),
    Completions(manual::Completions),
    Man(manual::ManPage),
    #[command(name = serve::WORKER_COMMAND, hide = true)]
    Worker {
        #[arg(default_value = "builtin")]
        worker: OwnWorker,
        jobs: Option<std::path::PathBuf>,
    },
    #[command(name = serve::TRANSLATE_COMMAND, hide = true)]
    Translate,
}

impl Command {
    fn execute(self, builtin: ServeBuiltin) -> Result<Status> {
        match self {
            Self::Compare(args) => compare::execute(args, Config::find()?),
            Self::Run(args) => run::execute(args, Config::find()?),
            Self::Diff(args) => diff::execute(args, Config::find()?),
            Self::Show(args) => show::execute(args, Config::find()?),
            Self::Debug(args) => debug::execute(args, Config::find()?),
            Self::Report(args) => report::execute(args, Config::find()?),
            Self::Gate(args) => gate::execute(args, Config::find()?),
            Self::Corpus(args) => corpus::execute(args),
            Self::Series(args) => series::execute(args, Config::find()?),
            Self::History(args) => history::execute(args, Config::find()?),
            Self::Reduce(args) => reduce::execute(args, Config::find()?),
            Self::Bisect(args) => bisect::execute(args, Config::find()?),
            Self::Merge(args) => merge::execute(args, Config::find()?),
            Self::Cache(args) => cache::execute(args),
            Self::List(args) => list::execute(args, Config::find()?),
            Self::Completions(args) => manual::completions(args),
            Self::Man(_) => manual::man(),
            Self::Translate => Ok(shaderstat_corpora::serve_translation(io::stdin(), io::stdout())
                .map(|()| Status::Done)?),
            Self::Worker { worker, jobs } => {
                Ok(worker.serve(builtin, jobs.as_deref()).map(|()| Status::Done)?)
            }
        }
    }
}
