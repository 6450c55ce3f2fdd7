//! One module for each command, with its `Args` and an `execute` function.

mod bisect;
mod cache;
mod compare;
mod corpus;
mod diff;
mod gate;
mod list;
mod manual;
mod merge;
pub mod report;
mod run;
mod series;
mod table;

use anyhow::Result;

use crate::worker::builtin;
use crate::{Status, translate, vulkan};

#[derive(clap::Subcommand)]
pub enum Command {
    Compare(compare::Args),
    Run(run::Args),
    Report(report::Args),
    Diff(diff::Args),
    Series(series::Args),
    Bisect(bisect::Args),
    Merge(merge::Args),
    Gate(gate::Args),
    Corpus(corpus::Args),
    Cache(cache::Args),
    List(list::Args),
    Completions(manual::Completions),
    Man(manual::ManPage),
    #[command(name = builtin::COMMAND, hide = true)]
    Worker {
        #[arg(long = vulkan::NAME)]
        is_vulkan: bool,
    },
    #[command(name = translate::COMMAND, hide = true)]
    Translate,
}

impl Command {
    pub fn execute(self, serve: builtin::Serve) -> Result<Status> {
        match self {
            Self::Compare(args) => compare::execute(args),
            Self::Run(args) => run::execute(args),
            Self::Diff(args) => diff::execute(args),
            Self::Report(args) => report::execute(args),
            Self::Gate(args) => gate::execute(args),
            Self::Corpus(args) => corpus::execute(args),
            Self::Series(args) => series::execute(args),
            Self::Bisect(args) => bisect::execute(args),
            Self::Merge(args) => merge::execute(args),
            Self::Cache(args) => cache::execute(args),
            Self::List(args) => list::execute(args),
            Self::Completions(args) => manual::completions(args),
            Self::Man(_) => manual::man(),
            Self::Translate => translate::serve(),
            Self::Worker { is_vulkan } => {
                builtin::work(if is_vulkan { vulkan::serve } else { serve })?;
                Ok(Status::Done)
            }
        }
    }
}
