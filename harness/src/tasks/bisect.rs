//! Finds the first commit of a range that fails the gate.
//!
//! Every commit is judged against its base: the latest commit of the range's start that it contains.
//! So a branch is not blamed for what it merges from there.
//!
//! Between the two ends, only the shaders that are affected there are compiled. The others keep
//! their first rows, since the gate's limits are shares of the whole corpus.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use anyhow::{Result, bail};
use shaderstat_build::Commit;
use shaderstat_common::note;
use shaderstat_reports::{Format, Options, Policy, Report, Verdict};

use super::commits::{Commits, Gap};
use crate::measure::{Affected, Measurement};
use crate::output::{self, Status};

/// The state of a bisection.
struct Search<'a> {
    commits: &'a Commits<'a>,
    policy: Policy,
    /// The results of each base that was needed, by its id.
    bases: HashMap<String, Result<Measurement, Gap>>,
    /// Why a commit cannot be judged, by its index in the range.
    skipped: BTreeMap<usize, String>,
}

/// A commit, measured and held against its base.
struct Judged {
    index: usize,
    base: Commit,
    measured: Measurement,
    report: Report,
}

pub fn run(commits: &Commits, policy: Policy) -> Result<Status> {
    let mut search = Search { commits, policy, bases: HashMap::new(), skipped: BTreeMap::new() };
    let last = search.last_that_builds()?;
    commits.experiment.session.print_notes();
    let (commit, text) = (&commits.range.commits[last.index], last.report.text());
    let (text, status) = match last.report.verdict() {
        Some(Verdict::Fail) => (search.narrow(last)?, Status::Failed),
        Some(Verdict::Pass) if search.skipped.is_empty() => {
            (format!("{commit} passes the gate against {}.\n\n{text}", last.base), Status::Done)
        }
        Some(Verdict::Pass) => bail!("{commit} passes the gate, but no later commit builds"),
        _ => bail!("the gate cannot judge {commit}:\n{}", text.trim_end()),
    };
    output::write(None, |out| out.write_all(text.as_bytes())).map(|()| status)
}

impl Search<'_> {
    /// Compiles the whole corpus at a commit's base, once. Gives the base, and any gap in its results.
    fn measure_base(&mut self, index: usize) -> Result<(Commit, Option<Gap>)> {
        let base = self.commits.range.base_of(&self.commits.range.commits[index])?;
        if !self.bases.contains_key(&base.id) {
            self.bases.insert(base.id.clone(), self.commits.measure(&base, None)?);
        }
        let gap = self.bases[&base.id].as_ref().err().copied();
        Ok((base, gap))
    }

    fn results_of(&self, base: &Commit) -> &Measurement {
        self.bases[&base.id].as_ref().expect("the base was measured")
    }

    fn last_that_builds(&mut self) -> Result<Judged> {
        for index in (1..self.commits.range.commits.len()).rev() {
            if let (base, Some(gap)) = self.measure_base(index)? {
                bail!("the range starts at {base}, which {gap}");
            } else if let Some(judged) = self.judge(index, None)? {
                return Ok(judged);
            }
        }
        bail!("no commit of the range builds")
    }

    /// Gives nothing if the commit has to be skipped.
    fn judge(&mut self, index: usize, only: Option<&Affected>) -> Result<Option<Judged>> {
        let (commit, (base, gap)) = (&self.commits.range.commits[index], self.measure_base(index)?);
        let measured = match gap {
            Some(gap) => Err(format!("has a base that {gap}")),
            None => self.commits.measure(commit, only)?.map_err(|gap| gap.to_string()),
        };
        let Ok(measured) = measured.map_err(|why| self.skipped.insert(index, why)) else {
            return Ok(None);
        };
        let mut options = Options::default();
        options.format = Some(Format::Verdict);
        let catalogue = self.commits.experiment.session.launcher.config.catalogue.clone();
        let mut report = Report::gated(options, catalogue, self.policy.clone());
        for pair in self.results_of(&base).pairs_with(&measured) {
            let [before, after] = pair.tables();
            let mut after = after.clone();
            for row in
                before.rows().filter(|row| only.is_some_and(|only| !only.contains(&row.shader)))
            {
                after.push(&row)?;
            }
            report.add(&pair.platform.name, before, &after)?;
        }
        note!("{commit}: {}", report.text().lines().next().unwrap_or_default());
        Ok(Some(Judged { index, base, measured, report }))
    }

    /// Searches before a commit that fails, and says what it found.
    fn narrow(&mut self, mut bad: Judged) -> Result<String> {
        let catalogue = &self.commits.experiment.session.launcher.config.catalogue;
        let affected =
            Affected::between(self.results_of(&bad.base).pairs_with(&bad.measured), catalogue)?;
        note!("shaders that differ between the ends: {}", affected.count());
        let mut good = 0;
        loop {
            let open =
                Vec::from_iter((good + 1..bad.index).filter(|it| !self.skipped.contains_key(it)));
            let Some(&index) = open.get(open.len() / 2) else { return self.conclusion(good, bad) };
            let Some(judged) = self.judge(index, Some(&affected))? else { continue };
            match judged.report.verdict() {
                Some(Verdict::Pass) => good = index,
                Some(Verdict::Fail) => bad = judged,
                _ => drop(self.skipped.insert(index, "cannot be judged".into())),
            }
        }
    }

    /// Only skipped commits can stand between the last `good` one and the first `bad` one.
    fn conclusion(&self, good: usize, bad: Judged) -> Result<String> {
        let commits = &self.commits.range.commits;
        let suspects = &commits[good + 1..=bad.index];
        let one_of = if suspects.len() > 1 { " one of" } else { "" };
        let mut text = format!("The first commit that fails the gate is{one_of}:\n");
        suspects.iter().try_for_each(|commit| writeln!(text, "  {commit}"))?;
        for (&index, why) in &self.skipped {
            writeln!(text, "Skipped, as it {why}: {}", commits[index])?;
        }
        for id in suspects.iter().filter(|commit| commit.is_merge).map(Commit::short_id) {
            writeln!(text, "{id} is a merge. To search what it brings in, bisect {id}^..{id}^2.")?;
        }
        writeln!(text, "\n{} against {}:", commits[bad.index].short_id(), bad.base.short_id())?;
        Ok(text + &bad.report.text())
    }
}
