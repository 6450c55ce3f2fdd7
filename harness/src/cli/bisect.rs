//! `shaderstat bisect`: the first commit of a range that fails the gate.

use anyhow::Result;

use super::{gate, series};
use crate::output::Status;
use crate::side::Config;
use crate::tasks::bisect;

/// Find the first commit that fails the gate: exit 1 if there is one, 0 if not
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat bisect origin/main..HEAD shaders")]
pub struct Args {
    #[command(flatten)]
    range: series::Range,
    #[command(flatten)]
    gate: gate::Flags,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let policy = args.gate.policy()?.unwrap_or_default();
    args.range.open(config, Some(&policy), |commits| bisect::run(commits, policy.clone()))
}
