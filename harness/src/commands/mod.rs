//! One module for each command, with its `Args` and an `execute` function.

mod report;

use anyhow::Result;

use crate::Status;

#[derive(clap::Subcommand)]
pub enum Command {
    Report(report::Args),
}

impl Command {
    pub fn execute(self) -> Result<Status> {
        match self {
            Self::Report(args) => report::execute(args),
        }
    }
}
