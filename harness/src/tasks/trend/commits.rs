//! Fills a history by compiling each commit of a range.

use anyhow::Result;
use shaderstat_reports::{History, Revision};

use crate::output::Status;
use crate::tasks::history::History as CommitRange;

/// Tells whether any commit miscompiles a shader, and describes those that have no results.
pub fn add_commits(history: &mut History, commits: &CommitRange) -> Result<(Status, Vec<String>)> {
    let (mut status, mut gaps) = (Status::Done, Vec::new());
    for commit in &commits.range.commits {
        let mut revision = Revision::new(&commit.id);
        (revision.subject, revision.time) = (Some(commit.subject.clone()), commit.time);
        history.start_revision(revision)?;
        let names = commits.platforms.iter().map(|(name, _)| name);
        let Some(measured) = commits.measure(commit, None)? else {
            gaps.push(format!("{} does not build", commit.short_id()));
            for name in names {
                history.add_gap(name, "it does not build")?;
            }
            continue;
        };
        if measured.conclude()? == Status::Failed {
            status = Status::Failed;
        }
        if !measured.any_compiled() {
            gaps.push(format!("{} compiles no shader", commit.short_id()));
        }
        for (name, table) in names.zip(measured.tables) {
            history.add(name, table)?;
        }
    }
    commits.session.print_notes();
    Ok((status, gaps))
}
