//! A report for each commit of a range, or one history of them all.

use anyhow::Result;
use shaderstat_reports::{History, Report, Revision};

use super::commits::Commits;
use crate::measure::Measurement;
use crate::output::{self, Status};

/// Prints each commit's heading, then a report of it against the last commit that has results.
pub fn reports(
    commits: &Commits,
    start: impl Fn() -> Report,
    print: impl Fn(&Report) -> Result<()>,
) -> Result<Status> {
    let all = &commits.range.commits;
    let mut last: Option<(usize, Measurement)> = None;
    commits.walk("report of their own", |index, measured, gap| {
        let heading = |remark: &str| {
            let space = if index > 1 { "\n" } else { "" };
            output::write(None, |out| writeln!(out, "{space}commit {}\n{remark}", all[index]))
        };
        let measured = measured.filter(|_| gap.is_none());
        match (&last, &measured, gap) {
            _ if index == 0 => {}
            (_, _, Some(gap)) => heading(&format!("\nThere is no report: it {gap}."))?,
            (Some((base, before)), Some(after), _) => {
                let (mut report, mut remarks) = (start(), String::new());
                for pair in before.pairs_with(after) {
                    report.add(&pair.platform.name, pair.tables()[0], pair.tables()[1])?;
                }
                if base + 1 < index {
                    remarks +=
                        &format!("\nThis covers every commit since {}.\n", all[*base].short_id());
                }
                if all[index].is_merge {
                    remarks += "\nThis is a merge, so it covers every commit that it brings in.\n";
                }
                heading(&remarks).and_then(|()| print(&report))?;
            }
            _ => heading("\nThere is no report: no commit before it has results.")?,
        }
        last = measured.map(|measured| (index, measured)).or(last.take());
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
    commits.walk("results", |index, measured, gap| {
        let mut revision = Revision::new(&all[index].id);
        (revision.subject, revision.time) = (Some(all[index].subject.clone()), all[index].time);
        history.start_revision(revision)?;
        for (platform, _) in commits.experiment.platforms.iter().filter(|_| measured.is_none()) {
            gap.iter().try_for_each(|gap| history.add_gap(&platform.name, &format!("it {gap}")))?;
        }
        for (platform, mut sides) in measured.into_iter().flat_map(|measured| measured.platforms) {
            history.add(&platform.name, sides.remove(0).table)?;
        }
        if index + 1 == all.len() { print(&history) } else { Ok(()) }
    })
}
