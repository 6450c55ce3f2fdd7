//! One module for each command, with its `Args` and an `execute` function.

mod compare;
mod report;
mod run;

use anyhow::Result;

use crate::Status;
use crate::worker::builtin;

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Args),
    Run(run::Args),
    Report(report::Args),
    #[command(name = builtin::COMMAND, hide = true)]
    Worker,
}

impl Command {
    pub fn execute(self, serve: builtin::Serve) -> Result<Status> {
        match self {
            Self::Compare(args) => compare::execute(args),
            Self::Run(args) => run::execute(args),
            Self::Report(args) => report::execute(args),
            Self::Worker => Ok(builtin::work(serve).map(|()| Status::Done)?),
        }
    }
}
