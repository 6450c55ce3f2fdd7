//! `shaderstat compare`: compiles a corpus before and after a change, and reports the difference.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shaderstat_reports::Policy;

use super::flags::{Flags, Saving, Scope, TwoSides};
use super::{explain, gate, report};
use crate::measure::{Design, Experiment};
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
    explain: explain::Flags,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    report: report::Flags,
    #[command(flatten)]
    gate: gate::Flags,
}

pub fn execute(mut args: Args, config: Config) -> Result<Status> {
    let (policy, outputs) = (args.gate.policy()?, &args.report.shown.outputs);
    // One compiler on both sides shows only whether it is deterministic.
    let names_side = !args.sides.before.is_empty() || !args.sides.after.is_empty();
    ensure!(
        policy.is_none() || names_side || args.gate.expect_same_code,
        "a gate needs two sides that differ, so give --before or --after; every CORPUS goes to both"
    );
    let saved = [args.save_before.as_deref(), args.save_after.as_deref()];
    let mut probe =
        gate::probe(policy.as_ref(), args.repeat.is_none() && args.saving.saves_code(&saved));
    probe.validates = args.repeat.is_none() && (probe.validates || saved != [None; 2]);
    let checks_determinism = policy.as_ref().is_some_and(Policy::needs_code);
    ensure!(
        args.repeat.is_none() || !checks_determinism,
        "--repeat cannot time drivers that print their code; check the code in a run of its own"
    );
    let mut report = gate::report(args.report.options()?, policy, config.catalogue.clone());
    outputs.reserve(&[])?;
    args.flags.no_cache |= args.repeat.is_some();
    let session = args.flags.session(&args.scope, args.saving.shard, config)?;
    let design =
        Design { probe, is_timed: args.repeat.is_some(), ..args.flags.design(Some(&args.sides)) };
    let request = run::Request {
        saved: &saved,
        repeats: args.repeat.map(usize::from),
        checks_determinism,
        explain: args.explain.request(),
    };
    let status = run::compare(&Experiment::new(&design, &session)?, &request, &mut report, |it| {
        outputs.print(it)
    })?;
    Ok(status.max(gate::status(&report)))
}
