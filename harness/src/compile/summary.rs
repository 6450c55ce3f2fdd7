//! Tells the user what did not compile or could not be checked, and decides the exit status.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use shaderstat_reports::{Outcome, Row};

use crate::worker::protocol::Verification;
use crate::{Status, output};

/// How the rows of one side turned out.
pub struct Tally {
    side: Option<String>,
    outcomes: BTreeMap<Outcome, usize>,
    verified: Option<Verified>,
    remarks: Vec<Remark>,
    /// What the compiler had to say of its rows.
    notes: Vec<String>,
}

/// A row that did not compile or was not checked. They sort in the order of the corpus.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Remark {
    position: usize,
    subject: String,
    reason: String,
}

/// What `--verify` found. A row is in one of the three counts if the compiler made code for it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Verified {
    checked: usize,
    not_checked: usize,
    miscompiled: usize,
    blocks: u64,
    blocks_executed: u64,
}

impl std::ops::Add for Verified {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            checked: self.checked.saturating_add(other.checked),
            not_checked: self.not_checked.saturating_add(other.not_checked),
            miscompiled: self.miscompiled.saturating_add(other.miscompiled),
            blocks: self.blocks.saturating_add(other.blocks),
            blocks_executed: self.blocks_executed.saturating_add(other.blocks_executed),
        }
    }
}

impl fmt::Display for Verified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Rounded down, so that 100% means every block.
        let percent = self.blocks_executed.saturating_mul(100).checked_div(self.blocks);
        write!(
            formatter,
            "{} checked, {} not checked, {} miscompiled; {}% of blocks executed",
            self.checked,
            self.not_checked,
            self.miscompiled,
            percent.unwrap_or(0)
        )
    }
}

impl Tally {
    pub(super) fn new(side: Option<String>, verify: bool) -> Self {
        Self {
            side,
            outcomes: BTreeMap::new(),
            verified: verify.then(Verified::default),
            remarks: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Counts a row of the shader at this position in the corpus.
    pub(super) fn add(&mut self, position: usize, row: &Row, verification: Option<Verification>) {
        *self.outcomes.entry(row.outcome).or_default() += 1;
        let mut remark = |what: &dyn fmt::Display, reason: &str| {
            let name = format!("{} {} {}", row.shader, row.stage, row.variant);
            self.remarks.push(Remark {
                position,
                subject: format!("{what}: {}", name.trim_end()),
                reason: if reason.is_empty() { "no reason given" } else { reason }.to_owned(),
            });
        };
        if row.outcome != Outcome::Compiled {
            remark(&row.outcome, &row.reason);
        }
        let Some(verified) = &mut self.verified else {
            return;
        };
        // A compiler that says nothing of a check has not made one.
        let verification = verification.unwrap_or_default();
        match row.outcome {
            Outcome::Miscompiled => verified.miscompiled += 1,
            Outcome::Compiled if verification.checked => verified.checked += 1,
            Outcome::Compiled => {
                verified.not_checked += 1;
                remark(&"not checked", &verification.reason.unwrap_or_default());
            }
            _ => return,
        }
        verified.blocks += u64::from(verification.blocks);
        verified.blocks_executed += u64::from(verification.blocks_executed);
    }

    pub(super) fn add_note(&mut self, row: &Row, note: &str) {
        let name = format!("{} {} {}", row.shader, row.stage, row.variant);
        let line = format!("{}{}: {note}", name.trim_end(), suffix(self.side.as_slice()));
        self.notes.push(output::printable(&line));
    }

    pub(super) fn verified(&self) -> Option<&Verified> {
        self.verified.as_ref()
    }

    /// Fails if the side has no results worth keeping or comparing.
    pub fn check_any_compiled(&self) -> Result<()> {
        if self.count(Outcome::Compiled) == 0 {
            bail!("no shader compiled{}", suffix(self.side.as_slice()));
        }
        Ok(())
    }

    fn count(&self, outcome: Outcome) -> usize {
        self.outcomes.get(&outcome).copied().unwrap_or(0)
    }

    /// `compiled 950 of 957 shaders: 6 unsupported, 1 crashed`, unless all compiled.
    fn shortfall(&self) -> Option<String> {
        let (compiled, all) = (self.count(Outcome::Compiled), self.outcomes.values().sum());
        let others: Vec<_> = (self.outcomes.iter())
            .filter(|(outcome, _)| **outcome != Outcome::Compiled)
            .map(|(outcome, count)| format!("{count} {outcome}"))
            .collect();
        let shaders = if all == 1 { "shader" } else { "shaders" };
        (compiled < all)
            .then(|| format!("compiled {compiled} of {all} {shaders}: {}", others.join(", ")))
    }
}

/// Names each row that did not compile or was not checked, once if all sides say the same of it.
pub fn name_problems(tallies: &[Tally]) {
    let mut sides_by_remark: BTreeMap<&Remark, Vec<&String>> = BTreeMap::new();
    for tally in tallies {
        tally.notes.iter().for_each(output::note);
        for remark in &tally.remarks {
            sides_by_remark.entry(remark).or_default().extend(&tally.side);
        }
    }
    let mut lines = String::new();
    for (Remark { subject, reason, .. }, mut sides) in sides_by_remark {
        sides.dedup();
        if sides.len() == tallies.len() {
            sides.clear();
        }
        let line = format!("{subject}{}: {reason}", suffix(&sides));
        let _ = writeln!(lines, "{}", output::printable(&line));
    }
    if !lines.is_empty() {
        output::note(lines.trim_end());
    }
}

/// Sums up each side, after the command has written its result or has failed to.
pub fn conclude(tallies: &[Tally], written: Result<()>) -> Result<Status> {
    for tally in tallies {
        let side = suffix(tally.side.as_slice());
        if let Some(shortfall) = tally.shortfall() {
            output::note(format_args!("{shortfall}{side}"));
        }
        if let Some(verified) = &tally.verified {
            output::note(format_args!("verify: {verified}{side}"));
        }
    }
    if (tallies.iter()).all(|tally| tally.count(Outcome::Miscompiled) == 0) {
        return written.map(|()| Status::Done);
    }
    // A miscompile is the verdict even when it leaves nothing to report.
    if let Err(error) = written {
        output::error(&error);
    }
    Ok(Status::Failed)
}

/// ` (before)`, to follow what is true of only these sides.
pub(super) fn suffix(sides: &[impl AsRef<str>]) -> String {
    match sides.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [] => String::new(),
        ref names => format!(" ({})", names.join(", ")),
    }
}
