//! Writes each commit's statistics into its message.

use anyhow::{Context, Result, ensure};
use shaderstat_build::{Branch, Range};
use shaderstat_common::note;
use shaderstat_common::text::printable;

use super::message::Message;

/// The branch that ends a range. Fails if amending its commits would lose anything.
pub fn plan(range: &Range) -> Result<Branch> {
    let branch = range.branch().context("cannot amend")?;
    for stored in &branch.commits {
        let commit = &stored.commit;
        ensure!(!stored.message.trim().is_empty(), "cannot amend: {commit}has no subject");
        Message::parse(&stored.message).with_context(|| format!("cannot amend {commit}"))?;
    }
    Ok(branch)
}

/// A time that was measured once is noise, and would give the commit a new id on every run.
fn without_times(report: &str) -> String {
    let mut lines = Vec::from_iter(report.lines().filter(|it| !it.starts_with("Total CPU time")));
    lines.dedup_by(|line, last| line.is_empty() && last.is_empty());
    lines.join("\n")
}

/// Takes the statistics of each commit.
pub fn apply(branch: &Branch, statistics: &[String]) -> Result<()> {
    let both = branch.commits.iter().zip(statistics);
    let messages =
        both.map(|(stored, text)| Ok(Message::parse(&stored.message)?.with(&without_times(text))));
    let undo = branch.reword(&messages.collect::<Result<Vec<_>>>()?).context("cannot amend")?;
    let name = printable(branch.short_name());
    match undo {
        Some(undo) => note!("amended {name}. To undo it, run:\n  {}", printable(&undo)),
        None => note!("the messages of {name} have these statistics already"),
    }
    Ok(())
}
