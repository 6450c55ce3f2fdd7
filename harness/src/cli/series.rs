//! `shaderstat series`: a report for each commit of a range.

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{History, Policy};

use super::flags::{Flags, Scope};
use super::{gate, report};
use crate::measure::{Design, Experiment, Part};
use crate::output::Status;
use crate::side::Config;
use crate::tasks::commits::Commits;
use crate::tasks::series;

/// Report on each commit of a range, ready for its message, or plot them all with -o
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat series origin/main..HEAD shaders --style brief")]
pub struct Args {
    #[command(flatten)]
    range: Range,
    /// Write each commit's statistics into its message, and move the branch; not if a commit fails the gate
    #[arg(long, conflicts_with_all = ["filters", "only_affected", "output"])]
    amend: bool,
    #[command(flatten)]
    report: report::Flags,
    #[command(flatten)]
    gate: gate::Flags,
}

/// The arguments of a command that goes through commits.
#[derive(clap::Args)]
#[group(skip)]
pub struct Range {
    /// The commits after A, up to B, along first parents
    #[arg(value_name = "A..B")]
    range: String,
    /// The part whose repository has the commits
    #[arg(long, value_name = "PART", default_value = "compiler")]
    of: Part,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    scope: Scope,
}

impl Range {
    pub fn open(
        &self,
        config: Config,
        policy: Option<&Policy>,
        task: impl FnOnce(&Commits) -> Result<Status>,
    ) -> Result<Status> {
        let session = self.flags.session(&self.scope, None, config)?;
        let design = Design {
            is_of_commits: true,
            commits_of: self.of,
            probe: gate::probe(policy, false),
            ..self.flags.design(None)
        };
        task(&Commits::open(&self.range, Experiment::new(&design, &session)?)?)
    }
}

pub fn execute(Args { range, amend, report, gate }: Args, config: Config) -> Result<Status> {
    let (outputs, options, catalogue) =
        (&report.shown.outputs, report.options()?, config.catalogue.clone());
    let policy = gate.policy()?;
    ensure!(
        !amend || options.format.is_none_or(|format| format.is_mesa()),
        "a commit message takes one of Mesa's formats, so leave out --format"
    );
    if !outputs.asks_for_history() {
        let start = || gate::report(options.clone(), policy.clone(), catalogue.clone());
        return range.open(config, policy.as_ref(), |commits| {
            series::reports(commits, (&options, amend), start, |it| outputs.print(it))
        });
    }
    ensure!(
        policy.is_none(),
        "a history has no verdicts; judge the commits without -o or --format"
    );
    outputs
        .history_destinations()
        .context("Markdown and Mesa's formats give a report for each commit, on standard output")?;
    outputs.reserve(&[])?;
    let history = History::new(options, catalogue);
    range.open(config, None, |commits| {
        series::history(commits, history, |it| outputs.print_history(it))
    })
}
