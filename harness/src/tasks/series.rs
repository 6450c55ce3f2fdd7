//! A report for each commit of a range, or one history of them all.

use anyhow::Result;
use shaderstat_reports::{History, Options, Report, Revision, commit_heading};

use super::commits::{Commits, Step};
use crate::output::{self, Status};

/// Prints each commit's heading, then a report of it against the last commit that has results.
pub fn reports(
    commits: &Commits,
    options: &Options,
    start: impl Fn() -> Report,
    print: impl Fn(&Report) -> Result<()>,
) -> Result<Status> {
    let all = &commits.range.commits;
    commits.walk("report of their own", |Step { index, measured, gap, base }| {
        let heading = |remark: &str| {
            let space = if index > 1 { "\n" } else { "" };
            let title = commit_heading(all[index].short_id(), &all[index].subject, options);
            output::write(None, |out| writeln!(out, "{space}{title}\n{remark}"))
        };
        match (base, measured, gap) {
            _ if index == 0 => {}
            (_, _, Some(gap)) => heading(&format!("\nThere is no report: it {gap}."))?,
            (Some((base, before)), Some(after), _) => {
                let (mut report, mut remarks) = (start(), String::new());
                for pair in before.pairs_with(after) {
                    report.add(&pair.platform.name, pair.tables()[0], pair.tables()[1])?;
                }
                if base + 1 < index {
                    remarks +=
                        &format!("\nThis covers every commit since {}.\n", all[base].short_id());
                }
                if all[index].is_merge {
                    remarks += "\nThis is a merge, so it covers every commit that it brings in.\n";
                }
                heading(&remarks).and_then(|()| print(&report))?;
            }
            _ => heading("\nThere is no report: no commit before it has results.")?,
        }
        Ok(())
    })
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
