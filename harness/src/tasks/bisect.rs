//! Finds the first commit of a range that fails the gate.
//!
//! Every commit is judged against its base: the latest commit of the range's start that it contains.
//! So a branch is not blamed for what it merges from there.
//!
//! Between the two ends only the shaders
//! that differ there are compiled. The others keep their first rows, since the gate's limits are
//! shares of the whole corpus.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Result, bail, ensure};
use shaderstat_reports::{Format, Options, Policy, Report, Table, Verdict};

use super::history::History;
use crate::build::Commit;
use crate::measure::Affected;
use crate::output::{self, Status};
use crate::side::config;

/// The state of a bisection.
struct Search<'a> {
    history: &'a History,
    policy: Policy,
    /// The results of each base that was needed, by its id. One that does not build has none.
    bases: HashMap<String, Option<Vec<Table>>>,
    /// The commits that cannot be judged, by their places in the range, and why.
    skipped: Vec<(usize, &'static str)>,
}

pub fn run(history: &History, policy: Policy) -> Result<Status> {
    let commits = &history.range.commits;
    let mut search = Search { history, policy, bases: HashMap::new(), skipped: Vec::new() };
    let (last, base, tables) = search.last_that_builds()?;
    let report = search.judge(last, &base, &tables)?;
    history.session.print_notes();
    let (found, report) = match report.verdict() {
        Some(Verdict::Fail) => {
            let mut affected = Affected::default();
            for (before, after) in search.results_of(&base).iter().zip(&tables) {
                affected.add_differences(before, after);
            }
            search.narrow(last, report, &affected)?
        }
        Some(Verdict::Pass) if search.skipped.is_empty() => {
            let text = format!("{} passes the gate against {base}.\n\n", commits[last]);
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
    /// Compiles the whole corpus at a commit's base, once. Gives the base, and whether it builds.
    fn measure_base(&mut self, commit: &Commit) -> Result<(Commit, bool)> {
        let base = self.history.range.base_of(commit)?;
        if !self.bases.contains_key(&base.id) {
            let measured = self.history.measure(&base, None)?;
            self.bases.insert(base.id.clone(), measured.map(|measured| measured.tables));
        }
        let builds = self.bases[&base.id].is_some();
        Ok((base, builds))
    }

    fn results_of(&self, base: &Commit) -> &[Table] {
        self.bases[&base.id].as_deref().expect("the base was built")
    }

    /// Gives its place, its base and its results.
    fn last_that_builds(&mut self) -> Result<(usize, Commit, Vec<Table>)> {
        for (place, commit) in self.history.range.commits.iter().enumerate().skip(1).rev() {
            let (base, builds) = self.measure_base(commit)?;
            ensure!(builds, "the range starts at {base}, which does not build");
            match self.history.measure(commit, None)? {
                Some(measured) => return Ok((place, base, measured.tables)),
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
        affected: &Affected,
    ) -> Result<([usize; 2], Report)> {
        output::note!("shaders that differ between the ends: {}", affected.count());
        let mut good = 0;
        loop {
            let is_open = |place: &usize| self.skipped.iter().all(|(other, _)| other != place);
            let open: Vec<_> = (good + 1..bad).filter(is_open).collect();
            let Some(&place) = open.get(open.len() / 2) else {
                return Ok(([good + 1, bad], verdict));
            };
            let commit = &self.history.range.commits[place];
            let (base, true) = self.measure_base(commit)? else {
                self.skipped.push((place, "has a base that does not build"));
                continue;
            };
            let Some(measured) = self.history.measure(commit, Some(affected))? else {
                self.skipped.push((place, "does not build"));
                continue;
            };
            let wholes = self.results_of(&base).iter().zip(measured.tables);
            let wholes = wholes.map(|(base, part)| completed(part, base, affected));
            let report = self.judge(place, &base, &wholes.collect::<Result<Vec<_>>>()?)?;
            match report.verdict() {
                Some(Verdict::Pass) => good = place,
                Some(Verdict::Fail) => (bad, verdict) = (place, report),
                _ => self.skipped.push((place, "cannot be judged")),
            }
        }
    }

    fn judge(&self, place: usize, base: &Commit, tables: &[Table]) -> Result<Report> {
        let mut options = Options::default();
        options.format = Some(Format::Verdict);
        let mut report = Report::gated(options, config::catalogue()?, self.policy.clone());
        for (nth, (platform, _)) in self.history.platforms.iter().enumerate() {
            report.add(platform, &self.results_of(base)[nth], &tables[nth])?;
        }
        let (commit, text) = (&self.history.range.commits[place], report.text());
        output::note!("{commit}: {}", text.lines().next().unwrap_or_default());
        Ok(report)
    }

    fn conclusion(&mut self, [first, bad]: [usize; 2]) -> Result<String> {
        let commits = &self.history.range.commits;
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
        for merge in commits[first..=bad].iter().filter(|commit| commit.is_merge) {
            let id = merge.short_id();
            writeln!(text, "{id} is a merge. To search what it brings in, bisect {id}^..{id}^2.")?;
        }
        let base = self.history.range.base_of(&commits[bad])?;
        writeln!(text, "\n{} against {}:", commits[bad].short_id(), base.short_id())?;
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
