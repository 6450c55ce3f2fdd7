//! `shaderstat series`: a report for each commit of a range.

use anyhow::{Context, Result, ensure};

use super::flags::Flags;
use super::platform::Platform;
use super::report;
use crate::build::Commit;
use crate::output::{self, Status};
use crate::side::config::catalogue;
use crate::tasks::history::{History, Measured};
use crate::tasks::trend;

/// Report on each commit of a range, ready for its message, or plot them all with -o
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat series origin/main..HEAD shaders --style brief")]
pub struct Args {
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    report: report::Flags,
}

/// The arguments of a command that goes through commits.
#[derive(clap::Args)]
#[group(skip)]
pub struct Range {
    /// The commits after A, up to B, along first parents
    #[arg(value_name = "A..B")]
    range: String,
    /// The GPU to compile for, such as v3d or radv:navi31, or a set such as mesa-ci; repeat it for more
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

impl Range {
    pub fn open(&self) -> Result<History> {
        ensure!(self.flags.shard.is_none(), "--shard goes with `run` and `compare`");
        let mut platforms = Vec::new();
        for Platform { name, target } in self.flags.platforms(&self.targets, &[&[]], true)? {
            let spec = self.flags.spec(target.as_deref(), &[])?;
            ensure!(spec.revision.is_none(), "the range gives the revisions, so leave out rev=");
            platforms.push((name, spec));
        }
        History::open(&self.range, platforms, self.flags.session(true)?)
    }
}

pub fn execute(args: Args) -> Result<Status> {
    args.report.start()?;
    if args.report.outputs.asks_for_history() {
        return write_history(&args);
    }
    let history = args.range.open()?;
    let mut last: Option<(&Commit, Measured)> = None;
    let (mut status, mut gaps) = (Status::Done, Vec::new());
    for (index, commit) in history.range.commits.iter().enumerate() {
        let measured = history.measure(commit, None)?;
        if measured.as_ref().map(Measured::conclude).transpose()? == Some(Status::Failed) {
            status = Status::Failed;
        }
        let heading = |remark: &str| {
            let gap = if index > 1 { "\n" } else { "" };
            output::write(None, |out| writeln!(out, "{gap}commit {commit}\n{remark}"))
        };
        let measured = match measured {
            Some(measured) if measured.any_compiled() => measured,
            failed => {
                let why = if failed.is_some() { "compiles no shader" } else { "does not build" };
                if index > 0 {
                    heading(&format!("\nThere is no report: it {why}."))?;
                }
                gaps.push(format!("{} {why}", commit.short_id()));
                continue;
            }
        };
        match &last {
            None if index == 0 => {}
            None => heading("\nThere is no report: no commit before it has results.")?,
            Some((base, before)) => {
                let mut report = args.report.start()?;
                for (nth, (platform, _)) in history.platforms.iter().enumerate() {
                    report.add(platform, &before.tables[nth], &measured.tables[nth])?;
                }
                let mut remarks = String::new();
                if base.id != history.range.commits[index - 1].id {
                    remarks += &format!("\nThis covers every commit since {}.\n", base.short_id());
                }
                if commit.is_merge {
                    remarks += "\nThis is a merge, so it covers every commit that it brings in.\n";
                }
                heading(&remarks)?;
                args.report.print(&report)?;
            }
        }
        last = Some((commit, measured));
    }
    history.session.print_notes();
    ensure!(
        gaps.is_empty() || status == Status::Failed,
        "some commits have no report of their own: {}",
        gaps.join(", ")
    );
    Ok(status)
}

/// Writes one page or table of all the commits, in place of a report for each.
fn write_history(args: &Args) -> Result<Status> {
    let outputs = &args.report.outputs;
    outputs
        .history_destinations()
        .context("Markdown and Mesa's formats give a report for each commit, on standard output")?;
    outputs.reserve(&[])?;
    let mut history = shaderstat_reports::History::new(args.report.options()?, catalogue()?);
    let (status, gaps) = trend::add_commits(&mut history, &args.range.open()?)?;
    outputs.print_history(&history)?;
    ensure!(
        gaps.is_empty() || status == Status::Failed,
        "some commits have no results: {}",
        gaps.join(", ")
    );
    Ok(status)
}
