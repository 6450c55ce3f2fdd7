//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Flags, Saving, Scope};
use super::gate;
use crate::measure::{Design, Experiment};
use crate::output::Status;
use crate::side::{Config, Probe};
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
    saving: Saving,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let session = args.flags.session(&args.scope, args.saving.shard, config)?;
    // Saved results may be gated later, so their NIR is validated.
    let saves_code = args.saving.saves_code(&[args.output.as_deref()]);
    let probe = Probe { validates: true, ..gate::probe(None, saves_code) };
    run(
        &Experiment::new(&Design { probe, ..args.flags.design(None) }, &session)?,
        args.output.as_deref(),
    )
}
