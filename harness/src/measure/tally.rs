//! Tells the user what did not compile or could not be checked, and decides the exit status.

use std::collections::BTreeMap;
use std::fmt;

use anyhow::{Result, bail};
use shaderstat_common::note;
use shaderstat_common::protocol::Verification;
use shaderstat_common::row::crash_site;
use shaderstat_common::text::printable;
use shaderstat_reports::{Outcome, Row, Verified};

use super::preview::Coverage;
use crate::backend::Unit;
use crate::output::{self, Status, side_suffix};
use crate::side::Compiler;

/// Any compiler's rows share a line if more than this many have one reason.
const MOST_NAMED: usize = 10;

/// How the rows of one side turned out.
pub struct Tally {
    side: Option<String>,
    expects_statistics: bool,
    /// Whether rows are counted by reason, and not named one by one. A driver passes over thousands
    /// for one reason.
    groups_rows: bool,
    outcomes: BTreeMap<Outcome, usize>,
    pub(super) verified: Option<Verified>,
    /// What a preview got to.
    pub(super) coverage: Option<Coverage>,
    problems: Vec<Problem>,
    /// The compiler's own notes on its rows.
    notes: Vec<String>,
}

/// A row that did not compile or was not checked. They sort in the order of the corpus.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Problem {
    position: usize,
    /// Its outcome, or that it was not checked.
    what: String,
    name: String,
    reason: String,
    /// The size of its job's input.
    size: usize,
}

impl Tally {
    pub(super) fn new(side: Option<&str>, compiler: &Compiler, verify: bool) -> Self {
        Self {
            side: side.map(str::to_owned),
            expects_statistics: compiler.gives_statistics,
            groups_rows: compiler.backend.unit() == Unit::Program
                || compiler.identity.provenance.device.is_some(),
            outcomes: BTreeMap::new(),
            verified: verify.then(Verified::default),
            coverage: None,
            problems: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Counts a row of the shader at this position in the corpus.
    pub(super) fn add(
        &mut self,
        position: usize,
        size: usize,
        row: &Row,
        verification: Option<Verification>,
    ) {
        *self.outcomes.entry(row.outcome).or_default() += 1;
        let mut problem = |what: &dyn fmt::Display, reason: &str| {
            let (what, name) = (what.to_string(), row_name(row));
            let reason = if reason.is_empty() { "no reason given" } else { reason }.to_owned();
            self.problems.push(Problem { position, what, name, reason, size });
        };
        if row.outcome != Outcome::Compiled {
            problem(&row.outcome, &row.reason);
        }
        let Some(verified) = &mut self.verified else {
            return;
        };
        // A row with no report of a check counts as not checked.
        let verification = verification.unwrap_or_default();
        match row.outcome {
            Outcome::Miscompiled => verified.miscompiled += 1,
            Outcome::Compiled if verification.checked => verified.checked += 1,
            Outcome::Compiled => {
                verified.not_checked += 1;
                problem(&"not checked", &verification.reason.unwrap_or_default());
            }
            _ => return,
        }
        verified.blocks += u64::from(verification.blocks);
        verified.blocks_executed += u64::from(verification.blocks_executed);
    }

    pub(super) fn add_note(&mut self, row: &Row, note: &str) {
        let line = format!("{}{}: {note}", row_name(row), self.suffix());
        self.notes.push(printable(&line).into_owned());
    }

    /// Fails if the side has no results worth keeping or comparing.
    pub fn check_any_compiled(&self) -> Result<()> {
        if self.expects_statistics && self.count(Outcome::Compiled) == 0 {
            let when = if self.coverage.is_some() { " in the time of --preview" } else { "" };
            bail!("no shader compiled{when}{}", self.suffix());
        }
        Ok(())
    }

    /// One for each row, or for each group of them.
    fn listed_problems(&self) -> Vec<Problem> {
        let (mut listed, mut groups) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for problem in &self.problems {
            let cause = (&problem.what, crash_site(&problem.reason).unwrap_or(&problem.reason));
            groups.entry(cause).or_default().push(problem);
        }
        for group in groups.into_values() {
            if !self.groups_rows && group.len() <= MOST_NAMED {
                listed.extend(group.into_iter().cloned());
                continue;
            }
            // The smallest shader that crashes is the one to debug.
            let is_crash = crash_site(&group[0].reason).is_some();
            let mut first = Problem::clone(
                group.iter().min_by_key(|it| is_crash.then_some(it.size)).expect("it has one"),
            );
            if group.len() > 1 {
                first.name = format!("{} and {} more", first.name, group.len() - 1);
            }
            listed.push(first);
        }
        listed
    }

    fn suffix(&self) -> String {
        side_suffix(self.side.as_deref().as_slice())
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.outcomes.get(&outcome).copied().unwrap_or(0)
    }

    /// `compiled 950 of 957 shaders: 6 unsupported, 1 crashed`, unless all compiled.
    fn shortfall(&self) -> Option<String> {
        let (compiled, all) = (self.count(Outcome::Compiled), self.outcomes.values().sum());
        let others: Vec<_> = self
            .outcomes
            .iter()
            .filter(|(outcome, _)| **outcome != Outcome::Compiled)
            .map(|(outcome, count)| format!("{count} {outcome}"))
            .collect();
        let shaders = if all == 1 { "shader" } else { "shaders" };
        (compiled < all)
            .then(|| format!("compiled {compiled} of {all} {shaders}: {}", others.join(", ")))
    }
}

fn row_name(row: &Row) -> String {
    format!("{} {} {}", row.shader, row.stage, row.variant).trim_end().to_owned()
}

/// Names each row that did not compile or was not checked, once if all sides say the same of it.
pub fn name_problems(tallies: &[&Tally]) {
    let mut sides_by_problem: BTreeMap<Problem, Vec<&str>> = BTreeMap::new();
    for tally in tallies {
        tally.notes.iter().for_each(|note| note!("{note}"));
        for problem in tally.listed_problems() {
            sides_by_problem.entry(problem).or_default().extend(tally.side.as_deref());
        }
    }
    for (Problem { what, name, reason, .. }, mut sides) in sides_by_problem {
        sides.dedup();
        if sides.len() == tallies.len() {
            sides.clear();
        }
        let line = format!("{what}: {name}{}: {reason}", side_suffix(&sides));
        note!("{}", printable(&line));
    }
}

/// Sums up each side, after the command has written its result or has failed to.
pub fn conclude(tallies: &[&Tally], written: Result<()>) -> Result<Status> {
    for tally in tallies {
        let side = tally.suffix();
        if let Some(shortfall) = tally.shortfall() {
            note!("{shortfall}{side}");
        }
        if let Some(verified) = &tally.verified {
            note!("verify: {verified}{side}");
        }
    }
    if tallies.iter().all(|tally| tally.count(Outcome::Miscompiled) == 0) {
        return written.map(|()| Status::Done);
    }
    // A miscompile is the verdict even when it leaves nothing to report.
    if let Err(error) = written {
        output::error(&error);
    }
    Ok(Status::Failed)
}
