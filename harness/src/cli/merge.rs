//! `shaderstat merge`: joins the shards of a run.

use std::path::PathBuf;

use anyhow::Result;

use crate::measure::merge::merge;
use crate::output::{ResultFile, Status};
use crate::side::Config;

/// Join the results of `run --shard`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat merge shard-*.jsonl -o all.jsonl")]
pub struct Args {
    /// Every shard of the run, as .jsonl files, in any order
    #[arg(required = true, value_name = "FILE")]
    shards: Vec<PathBuf>,
    /// Save the results in this file, whose extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let file = ResultFile::new(&args.output)?;
    file.save(&merge(&args.shards, &config.catalogue)?)?;
    Ok(Status::Done)
}
