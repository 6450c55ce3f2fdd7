//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_reports::{Options, Report};

use super::flags::{Flags, Saving, Scope};
use super::gate;
use crate::measure::{Design, Experiment};
use crate::output::Status;
use crate::side::{Config, Probe};
use crate::tasks::run::{judge, run};

/// Compile shaders and print their statistics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat run shaders --set registers=32 -o before.jsonl")]
pub struct Args {
    /// Save the results in this file, whose extension picks the format, or in FOLDER/ with a file for each target
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print whether the shaders keep to this policy's budgets, instead of their statistics; exit as the gate does
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    scope: Scope,
    #[command(flatten)]
    saving: Saving,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let policy = args.policy.as_deref().map(gate::budgets).transpose()?;
    let report = policy.map(|it| Report::gated(Options::default(), config.catalogue.clone(), it));
    let session = args.flags.session(&args.scope, args.saving.shard, config)?;
    // Saved results may be gated later, so their NIR is validated.
    let saves_code = args.saving.saves_code(&[args.output.as_deref()]);
    let probe = Probe { validates: true, ..gate::probe(None, saves_code) };
    let experiment = Experiment::new(&Design { probe, ..args.flags.design(None) }, &session)?;
    let Some(mut report) = report else { return run(&experiment, args.output.as_deref()) };
    Ok(judge(&experiment, args.output.as_deref(), &mut report)?.max(gate::status(&report)))
}
