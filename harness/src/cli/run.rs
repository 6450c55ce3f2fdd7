//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Flags, Scope, Sharding};
use crate::measure::Experiment;
use crate::output::Status;
use crate::side::Config;
use crate::tasks::run::run;

/// Compile shaders and print their statistics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat run shaders --set registers=32 -o before.jsonl")]
pub struct Args {
    /// Save the results in this file, whose extension picks the format, or in FOLDER/ with a file for each target
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    sharding: Sharding,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let session = args.flags.session(&args.scope, args.sharding.shard, config)?;
    run(&Experiment::new(&args.flags.design(None), &session)?, args.output.as_deref())
}
