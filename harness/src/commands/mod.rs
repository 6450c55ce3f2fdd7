//! One module for each command, with its `Args` and an `execute` function.

use anyhow::Result;

use crate::Status;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn execute(self) -> Result<Status> {
        match self {}
    }
}
