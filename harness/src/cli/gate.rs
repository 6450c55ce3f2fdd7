//! `shaderstat gate`: may this change land?

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Format, Policy, Report, Verdict};

use super::report::{self, Outputs};
use crate::output::Status;
use crate::side::Config;
use crate::tasks::saved;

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

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let options = args.outputs.options(Some(Format::Verdict))?;
    let policy = policy(args.policy.as_deref())?;
    let mut report = Report::gated(options, config.catalogue.clone(), policy);
    saved::add_files(&mut report, &args.before, Some(&args.after), &config.catalogue, |inputs| {
        args.outputs.reserve(inputs)
    })?;
    args.outputs.print(&report)?;
    Ok(status(&report))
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
    /// A report with no platform yet, and with a gate if these flags ask for one.
    pub fn start(&self, report: &report::Flags, config: &Config) -> Result<Report> {
        if !self.gate && self.policy.is_none() {
            return Ok(Report::new(report.options()?, config.catalogue.clone()));
        }
        let policy = policy(self.policy.as_deref())?;
        Ok(Report::gated(report.options()?, config.catalogue.clone(), policy))
    }
}

pub fn status(report: &Report) -> Status {
    if report.verdict() == Some(Verdict::Fail) { Status::Failed } else { Status::Done }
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
