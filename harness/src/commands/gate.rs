//! `shaderstat gate`: may this change land?

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shaderstat_reports::{Format, Policy, Report};

use super::report::{self, Outputs};
use crate::Status;

/// Judge saved results: exit 0 if the change may land, 1 if not, 2 if they cannot be judged
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat gate main.jsonl branch.jsonl -o summary.md -o junit.xml"
)]
pub struct Args {
    /// Results before the change: a file, a folder with a file for each platform, or `-` for
    /// standard input
    before: PathBuf,
    /// Results after the change
    after: PathBuf,
    /// Rules and waivers to add to the default policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(args: Args) -> Result<Status> {
    let options = args.outputs.options(Some(Format::Verdict))?;
    let policy = policy(args.policy.as_deref())?;
    let mut report = Report::gated(options, report::catalogue()?, policy);
    report::add_files(&mut report, &args.before, Some(&args.after), &args.outputs)?;
    args.outputs.print(&report)
}

/// The policy in a file, or the default one.
pub fn policy(file: Option<&Path>) -> Result<Policy> {
    let Some(file) = file else {
        return Ok(Policy::default());
    };
    let name = file.display().to_string();
    let document = fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
    Ok(Policy::parse(&document, &name)?)
}
