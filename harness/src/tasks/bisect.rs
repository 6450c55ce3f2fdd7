//! Finds the first commit of a range that fails the gate.
//!
//! Every commit is judged against the start of the range. Between the two ends only the shaders
//! that differ there are compiled. The others keep their first rows, since the gate's limits are
//! shares of the whole corpus.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use shaderstat_reports::{Format, Options, Policy, Report, Table, Verdict};

use super::history::History;
use crate::measure::Affected;
use crate::output::{self, Status};
use crate::side::config;

/// The state of a bisection.
struct Search<'a> {
    history: &'a History,
    policy: Policy,
    /// The results at the start of the range.
    base: Vec<Table>,
    /// The commits that cannot be judged, by their places in the range, and why.
    skipped: Vec<(usize, &'static str)>,
}

pub fn run(history: &History, policy: Policy) -> Result<Status> {
    let commits = &history.commits;
    let base = history.measure(&commits[0], None)?;
    let base =
        base.with_context(|| format!("the range starts at {}, which does not build", commits[0]))?;
    let mut search = Search { history, policy, base: base.tables, skipped: Vec::new() };

    let (last, tables) = search.last_that_builds()?;
    let report = search.judge(last, &tables)?;
    history.session.print_notes();
    let (found, report) = match report.verdict() {
        Some(Verdict::Fail) => search.narrow(last, report, &tables)?,
        Some(Verdict::Pass) if search.skipped.is_empty() => {
            let text = format!("{} passes the gate against {}.\n\n", commits[last], commits[0]);
            output::write(None, |out| write!(out, "{text}{}", report.text()))?;
            return Ok(Status::Done);
        }
        Some(Verdict::Pass) => {
            bail!("{} passes the gate, but no later commit builds", commits[last])
        }
        _ => bail!("the gate cannot judge {}:\n{}", commits[last], report.text().trim_end()),
    };
    let text = search.conclusion(found)?;
    output::write(None, |out| write!(out, "{text}{}", report.text()))?;
    Ok(Status::Failed)
}

impl Search<'_> {
    fn last_that_builds(&mut self) -> Result<(usize, Vec<Table>)> {
        for (place, commit) in self.history.commits.iter().enumerate().skip(1).rev() {
            match self.history.measure(commit, None)? {
                Some(measured) => return Ok((place, measured.tables)),
                None => self.skipped.push((place, "does not build")),
            }
        }
        bail!("no commit of the range builds")
    }

    /// Gives the places from the one after the last good commit to the first bad one, and the
    /// verdict on that one. Only skipped commits can make them more than one.
    fn narrow(
        &mut self,
        mut bad: usize,
        mut verdict: Report,
        last: &[Table],
    ) -> Result<([usize; 2], Report)> {
        let mut affected = Affected::default();
        for (before, after) in self.base.iter().zip(last) {
            affected.add_differences(before, after);
        }
        output::note!("shaders that differ between the ends: {}", affected.count());
        let mut good = 0;
        loop {
            let is_open = |place: &usize| self.skipped.iter().all(|(other, _)| other != place);
            let open: Vec<_> = (good + 1..bad).filter(is_open).collect();
            let Some(&place) = open.get(open.len() / 2) else {
                return Ok(([good + 1, bad], verdict));
            };
            let commit = &self.history.commits[place];
            let Some(measured) = self.history.measure(commit, Some(&affected))? else {
                self.skipped.push((place, "does not build"));
                continue;
            };
            let wholes = self.base.iter().zip(measured.tables);
            let wholes = wholes.map(|(base, part)| completed(part, base, &affected));
            let report = self.judge(place, &wholes.collect::<Result<Vec<_>>>()?)?;
            match report.verdict() {
                Some(Verdict::Pass) => good = place,
                Some(Verdict::Fail) => (bad, verdict) = (place, report),
                _ => self.skipped.push((place, "cannot be judged")),
            }
        }
    }

    fn judge(&self, place: usize, tables: &[Table]) -> Result<Report> {
        let mut options = Options::default();
        options.format = Some(Format::Verdict);
        let mut report = Report::gated(options, config::catalogue()?, self.policy.clone());
        for (nth, (platform, _)) in self.history.platforms.iter().enumerate() {
            report.add(platform, &self.base[nth], &tables[nth])?;
        }
        let (commit, text) = (&self.history.commits[place], report.text());
        output::note!("{commit}: {}", text.lines().next().unwrap_or_default());
        Ok(report)
    }

    fn conclusion(&mut self, [first, bad]: [usize; 2]) -> Result<String> {
        let commits = &self.history.commits;
        let mut text = match first == bad {
            true => "The first commit that fails the gate is:\n",
            false => "The first commit that fails the gate is one of:\n",
        }
        .to_owned();
        for commit in &commits[first..=bad] {
            writeln!(text, "  {commit}")?;
        }
        self.skipped.sort_unstable();
        for &(place, why) in &self.skipped {
            writeln!(text, "Skipped, as it {why}: {}", commits[place])?;
        }
        writeln!(text, "\n{} against {}:", commits[bad].short_id(), commits[0].short_id())?;
        Ok(text)
    }
}

/// Adds the rows of `base` for the shaders that were not compiled.
fn completed(mut part: Table, base: &Table, compiled: &Affected) -> Result<Table> {
    for row in base.rows().filter(|row| !compiled.contains(&row.shader)) {
        part.push(&row)?;
    }
    Ok(part)
}
