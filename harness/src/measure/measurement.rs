//! What an experiment gave: a table for each side on each platform.

use anyhow::Result;
use shaderstat_reports::Table;

use super::tally::{self, Tally};
use crate::output::{Platform, Status};
use crate::side::Side;

pub struct Measurement {
    pub platforms: Vec<(Platform, Vec<Measured>)>,
}

/// One side on one platform, with its results.
pub struct Measured {
    pub side: Side,
    pub table: Table,
    /// Saved results have none.
    pub(super) tally: Option<Tally>,
}

/// Two sides on one platform, to be compared.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub platform: &'a Platform,
    pub sides: [&'a Measured; 2],
}

impl<'a> Pair<'a> {
    pub fn tables(&self) -> [&'a Table; 2] {
        self.sides.map(|side| &side.table)
    }
}

impl Measurement {
    /// On each platform, every other side against the first.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<'_>> {
        self.platforms.iter().flat_map(|(platform, sides)| {
            sides[1..].iter().map(move |other| Pair { platform, sides: [&sides[0], other] })
        })
    }

    /// On each platform, the first side of a later measurement against the first of this one.
    pub fn pairs_with<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = Pair<'a>> {
        let both = self.platforms.iter().zip(&later.platforms);
        both.map(|((platform, ours), (_, theirs))| Pair { platform, sides: [&ours[0], &theirs[0]] })
    }

    pub fn sides(&self) -> impl Iterator<Item = &Measured> {
        self.platforms.iter().flat_map(|(_, sides)| sides)
    }

    fn tallies(&self) -> Vec<&Tally> {
        self.sides().flat_map(|side| &side.tally).collect()
    }

    /// Fails if a side has no results worth keeping or comparing.
    pub fn check_any_compiled(&self) -> Result<()> {
        self.tallies().into_iter().try_for_each(Tally::check_any_compiled)
    }

    /// Names each row that did not compile or was not checked.
    pub fn name_problems(&self) {
        tally::name_problems(&self.tallies());
    }

    /// Sums up each side, after the command has written its result or has failed to.
    pub fn conclude(&self, written: Result<()>) -> Result<Status> {
        tally::conclude(&self.tallies(), written)
    }
}
