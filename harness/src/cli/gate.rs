//! `shaderstat gate`: may this change land?

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Format, Policy, Report, Verdict};

use super::report::{self, Outputs};
use crate::output::Status;
use crate::side::config::catalogue;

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
    let mut report = Report::gated(options, catalogue()?, policy);
    report::add_files(&mut report, &args.before, Some(&args.after), &args.outputs)?;
    args.outputs.print(&report)?;
    Ok(status(&report, Status::Done))
}

/// The flags with which a command that makes results also judges them.
#[derive(clap::Args)]
#[command(next_help_heading = "Gate")]
#[group(skip)]
pub struct Flags {
    /// Judge the change, as the gate command does
    #[arg(long)]
    gate: bool,
    /// Rules and waivers to add to the default policy; implies --gate
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
}

impl Flags {
    /// As [`report::Flags::start`], with a gate if these flags ask for one.
    pub fn start(&self, report: &report::Flags) -> Result<Report> {
        if !self.gate && self.policy.is_none() {
            return report.start();
        }
        let policy = policy(self.policy.as_deref())?;
        Ok(Report::gated(report.options()?, catalogue()?, policy))
    }
}

/// The status of a command that has printed `report`, and would otherwise end with `status`.
pub fn status(report: &Report, status: Status) -> Status {
    match report.verdict() {
        Some(Verdict::Fail) => Status::Failed,
        _ => status,
    }
}

/// The policy in a file, or the default one.
pub fn policy(file: Option<&Path>) -> Result<Policy> {
    let Some(file) = file else {
        return Ok(Policy::default());
    };
    let name = file.display().to_string();
    let document = fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
    // A policy that was lost on its way to a CI job would let through what it should stop.
    ensure!(!document.trim().is_empty(), "{name} is empty; a policy starts with `version = 1`");
    Ok(Policy::parse(&document, &name)?)
}
