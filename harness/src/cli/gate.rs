//! `shaderstat gate`: may this change land?

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Catalogue, Format, Options, Policy, Report, Verdict};

use super::report::Outputs;
use crate::output::Status;
use crate::side::{Config, Probe, Sight};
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
    /// Results after the change; without them, BEFORE is judged by the policy's budgets alone
    #[arg(required_unless_present = "policy")]
    after: Option<PathBuf>,
    /// Rules, budgets and waivers to add to the default policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Fail if any shader's code changed, as it must not for "no functional change"
    #[arg(long, requires = "after")]
    expect_same_code: bool,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let options = args.outputs.options(Some(Format::Verdict))?;
    let flags = Flags { gate: true, policy: args.policy, expect_same_code: args.expect_same_code };
    let policy = match (&flags.policy, &args.after) {
        (Some(file), None) => budgets(file)?,
        _ => flags.policy()?.unwrap_or_default(),
    };
    let mut report = Report::gated(options, config.catalogue.clone(), policy);
    saved::add_files(
        &mut report,
        &args.before,
        args.after.as_deref(),
        &config.catalogue,
        |inputs| args.outputs.reserve(inputs),
    )?;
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
    /// Rules, budgets and waivers to add to the default policy; implies --gate
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Fail if any shader's code changed, as it must not for "no functional change"; implies --gate
    #[arg(long)]
    pub expect_same_code: bool,
}

impl Flags {
    /// The policy, if these flags ask for a gate.
    pub fn policy(&self) -> Result<Option<Policy>> {
        let mut policy = policy(self.policy.as_deref())?;
        if self.expect_same_code {
            policy.expect_same_code();
        }
        Ok((self.gate || self.policy.is_some() || self.expect_same_code).then_some(policy))
    }
}

/// A report with no platform yet, and with a gate if there is a policy.
pub fn report(options: Options, policy: Option<Policy>, catalogue: Catalogue) -> Report {
    match policy {
        Some(policy) => Report::gated(options, catalogue, policy),
        None => Report::new(options, catalogue),
    }
}

/// Under a gate, every shader's NIR is validated.
pub fn probe(policy: Option<&Policy>, saves_code: bool) -> Probe {
    let needs_code = saves_code || policy.is_some_and(Policy::needs_code);
    Probe {
        sight: if needs_code { Sight::Hashes } else { Sight::Counts },
        validates: policy.is_some(),
    }
}

pub fn status(report: &Report) -> Status {
    if report.verdict() == Some(Verdict::Fail) { Status::Failed } else { Status::Done }
}

/// The policy in a file, for results that have no baseline.
pub fn budgets(file: &Path) -> Result<Policy> {
    let policy = policy(Some(file))?;
    ensure!(
        policy.has_budgets(),
        "{} has no [[budget]], and its rules need results before and after a change",
        file.display()
    );
    Ok(policy)
}

/// The policy in a file, or the default one.
fn policy(file: Option<&Path>) -> Result<Policy> {
    let Some(file) = file else {
        return Ok(Policy::default());
    };
    crate::output::protect("the policy", file)?;
    let name = file.display().to_string();
    let document = fs::read_to_string(file).with_context(|| format!("cannot read {name}"))?;
    // A policy that was lost on its way to a CI job would let through what it should stop.
    ensure!(!document.trim().is_empty(), "{name} is empty; a policy starts with `version = 1`");
    Ok(Policy::parse(&document, &name)?)
}
