//! A report for each commit of a range, or one history of them all.

use anyhow::{Result, bail};
use shaderstat_common::note;
use shaderstat_reports::{History, Options, Report, Revision, Verdict, commit_heading};

use super::amend;
use super::commits::{Commits, Step};
use crate::output::{self, Status};

/// Prints each commit's heading, then a report of it against the last commit that has results.
///
/// With `amends`, each commit's message then gets its statistics, unless anything went wrong.
pub fn reports(
    commits: &Commits,
    (options, amends): (&Options, bool),
    start: impl Fn() -> Report,
    print: impl Fn(&Report) -> Result<()>,
) -> Result<Status> {
    let all = &commits.range.commits;
    let branch = amends.then(|| amend::plan(&commits.range)).transpose()?;
    let (mut verdicts, mut statistics) = (Vec::new(), Vec::new());
    let walked = commits.walk("report of their own", |Step { index, measured, gap, base }| {
        let heading = |remark: &str| {
            let space = if index > 1 { "\n" } else { "" };
            let title = commit_heading(all[index].short_id(), &all[index].subject, options);
            output::write(None, |out| writeln!(out, "{space}{title}\n{remark}"))
        };
        match (base, measured, gap) {
            _ if index == 0 => {}
            (_, _, Some(gap)) => heading(&format!("\nThere is no report: it {gap}."))?,
            (Some((base, before)), Some(after), _) => {
                let filled = |mut report: Report| {
                    for pair in before.pairs_with(after) {
                        report.add(&pair.platform.name, pair.tables()[0], pair.tables()[1])?;
                    }
                    anyhow::Ok(report)
                };
                let (report, mut remarks) = (filled(start())?, String::new());
                if base + 1 < index {
                    remarks +=
                        &format!("\nThis covers every commit since {}.\n", all[base].short_id());
                }
                if all[index].is_merge {
                    remarks += "\nThis is a merge, so it covers every commit that it brings in.\n";
                }
                verdicts.extend(report.verdict().map(|verdict| (verdict, &all[index])));
                heading(&remarks)?;
                match print(&report) {
                    // That error comes at the end, so that later commits are still judged.
                    Err(_) if report.verdict() == Some(Verdict::CannotTell) => return Ok(()),
                    printed => printed?,
                }
                if amends {
                    let catalogue = commits.experiment.session.launcher.config.catalogue.clone();
                    statistics.push(filled(Report::new(for_message(options), catalogue))?.text());
                }
            }
            _ => heading("\nThere is no report: no commit before it has results.")?,
        }
        Ok(())
    });
    let first = |wanted| verdicts.iter().find(|(verdict, _)| *verdict == wanted).map(|it| it.1);
    if let Some(commit) = first(Verdict::Fail) {
        note!("the first commit that fails the gate is {commit}");
    }
    let is_clean = matches!(walked, Ok(Status::Done))
        && verdicts.iter().all(|(verdict, _)| *verdict == Verdict::Pass);
    if is_clean && !verdicts.is_empty() {
        note!("every commit passes the gate");
    }
    match branch {
        Some(branch) if is_clean => amend::apply(&branch, &statistics)?,
        Some(_) => note!("no commit was amended"),
        None => {}
    }
    let status = walked?;
    if let Some(commit) = first(Verdict::CannotTell) {
        bail!("the gate cannot judge {commit}");
    }
    Ok(if is_clean { status } else { Status::Failed })
}

/// A message has the totals that changed, with no colour and no line for each shader.
fn for_message(options: &Options) -> Options {
    let mut options = options.clone();
    (options.summary_only, options.changes_only, options.colour) = (true, true, false);
    options
}

/// Fills a history, and prints it once the last commit is in.
pub fn history(
    commits: &Commits,
    mut history: History,
    print: impl Fn(&History) -> Result<()>,
) -> Result<Status> {
    let all = &commits.range.commits;
    commits.walk("results", |Step { index, measured, gap, .. }| {
        let mut revision = Revision::new(&all[index].id);
        (revision.subject, revision.time) = (Some(all[index].subject.clone()), all[index].time);
        history.start_revision(revision)?;
        for (platform, _) in commits.experiment.platforms.iter().filter(|_| measured.is_none()) {
            gap.iter().try_for_each(|gap| history.add_gap(&platform.name, &format!("it {gap}")))?;
        }
        for (platform, sides) in measured.into_iter().flat_map(|measured| &measured.platforms) {
            history.add(&platform.name, sides[0].table.clone())?;
        }
        if index + 1 == all.len() { print(&history) } else { Ok(()) }
    })
}
