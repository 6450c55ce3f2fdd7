//! `shaderstat compare`: compiles a corpus before and after a change, and reports the difference.

use std::path::PathBuf;

use anyhow::Result;

use super::flags::{Flags, Scope, Sharding, TwoSides};
use super::{gate, report};
use crate::measure::Experiment;
use crate::output::Status;
use crate::side::Config;
use crate::tasks::run;

/// Compile shaders before and after a change, and report the difference
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat compare shaders --before sink-uniforms=off -s")]
pub struct Args {
    #[command(flatten)]
    sides: TwoSides,
    /// Save the before side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_before: Option<PathBuf>,
    /// Save the after side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_after: Option<PathBuf>,
    /// Compile each shader N more times on each side, and report the change in compile time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000), conflicts_with = "shard")]
    repeat: Option<u16>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    report: report::Flags,
    #[command(flatten)]
    gate: gate::Flags,
}

pub fn execute(mut args: Args, config: Config) -> Result<Status> {
    let (mut report, outputs) =
        (args.gate.start(&args.report, &config)?, &args.report.shown.outputs);
    outputs.reserve(&[])?;
    args.flags.no_cache |= args.repeat.is_some();
    let session = args.flags.session(&args.scope, args.sharding.shard, config)?;
    let experiment = Experiment::new(&args.flags.design(Some(&args.sides)), &session)?;
    let (saved, repeats) =
        ([args.save_before.as_deref(), args.save_after.as_deref()], args.repeat.map(usize::from));
    let status = run::compare(&experiment, &saved, repeats, &mut report, |it| outputs.print(it))?;
    Ok(status.max(gate::status(&report)))
}
