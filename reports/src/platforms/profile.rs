//! Decides whether a change had similar results on two platforms.

use crate::compare::{AFTER, Comparison};
use crate::number::Totals;
use crate::text::{counted, printable};
use std::collections::{BTreeMap, BTreeSet};

/// Two relative changes are similar if they differ by at most this.
const NEGLIGIBLE: f64 = 0.001;
/// Larger relative changes are similar if one is at most this many times the other.
const LARGEST_RATIO: f64 = 2.0;

/// What changed on a platform, as far as it decides whether two platforms are similar.
#[derive(Debug)]
pub struct ChangeProfile {
    /// The change of each total that moved, as a fraction; infinite from zero.
    growth: BTreeMap<String, f64>,
    lost_any: bool,
    gained_any: bool,
    driver: Driver,
    /// The warnings that start the platform's text. Another platform's text cannot stand for them.
    pub caveats: Vec<Caveat>,
}

/// What tells drivers apart. A log names none, but each driver has statistics of its own.
#[derive(Debug, PartialEq)]
struct Driver {
    compiler: Option<String>,
    counts: BTreeSet<String>,
}

/// Something that the reader of a commit message must know before its figures.
#[derive(Debug)]
pub enum Caveat {
    Remark(String),
    DifferentGpus(String),
    /// How many rows are left out because their loop count changed.
    LoopRows(usize),
}

impl Caveat {
    pub fn sentence(&self) -> String {
        match self {
            Self::Remark(why) => why.clone(),
            Self::DifferentGpus(how) => {
                format!("the sides name different GPUs; {}", printable(how))
            }
            Self::LoopRows(rows) => {
                format!("the totals leave out {} whose loop count changed", counted(*rows, "row"))
            }
        }
    }
}

impl PartialEq for Caveat {
    /// Platforms that are otherwise similar need not leave out the same number of rows.
    fn eq(&self, other: &Self) -> bool {
        matches!((self, other), (Self::LoopRows(_), Self::LoopRows(_)))
            || self.sentence() == other.sentence()
    }
}

impl ChangeProfile {
    pub fn new<'a>(
        comparison: &Comparison,
        totals: impl Iterator<Item = (&'a str, Totals)>,
    ) -> Self {
        let growth = totals
            .filter(|(_, totals)| totals.moved())
            .map(|(metric, totals)| (metric.to_owned(), totals.growth()));
        let rows = &comparison.rows;
        Self {
            growth: growth.collect(),
            lost_any: !rows.lost.is_empty(),
            gained_any: !rows.gained.is_empty(),
            driver: Driver {
                compiler: comparison.tables[AFTER].provenance.compiler.clone(),
                counts: comparison.counts().map(|metric| metric.entry.id.clone()).collect(),
            },
            caveats: Vec::new(),
        }
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let alike = |metric| {
            let [a, b] = [self, other].map(|side| side.growth.get(metric).copied().unwrap_or(0.0));
            let opposite = a.min(b) < 0.0 && a.max(b) > 0.0;
            let (small, large) = (a.abs().min(b.abs()), a.abs().max(b.abs()));
            !opposite && (large <= small * LARGEST_RATIO || large - small <= NEGLIGIBLE)
        };
        (self.lost_any, self.gained_any) == (other.lost_any, other.gained_any)
            && (&self.driver, &self.caveats) == (&other.driver, &other.caveats)
            && self.growth.is_empty() == other.growth.is_empty()
            && self.growth.keys().chain(other.growth.keys()).all(alike)
    }
}
