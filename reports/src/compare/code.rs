//! What the hashes of the code say, beside the counts.

use super::{Comparison, Metric, Pair, affected};
use crate::Origin;
use crate::catalogue::Kind;
use crate::table::Cell;
use crate::text::{counted, printable, some_of};
use rayon::prelude::*;

/// The code of a comparison's pairs.
pub struct Code {
    /// The pairs whose code changed although no count did.
    pub changed_alone: Vec<Pair>,
    /// The pairs in which no count changed, and a side has no hash of the code.
    pub unseen: Vec<Pair>,
}

impl Comparison<'_> {
    pub fn code(&self) -> Code {
        let hashes =
            Vec::from_iter(self.metrics.iter().filter(|it| it.entry.kind == Kind::CodeHash));
        let by_count = affected(self, &Vec::from_iter(self.counts()), false);
        let marks = by_count.into_iter().zip(affected(self, &[], true));
        let mut code = Code { changed_alone: Vec::new(), unseen: Vec::new() };
        for (&pair, (_, by_code)) in self.rows.pairs.iter().zip(marks).filter(|(_, marks)| !marks.0)
        {
            let is_there = |hash: &&Metric| {
                ![hash.before.get(pair.before), hash.after.get(pair.after)].contains(&Cell::Missing)
            };
            if by_code {
                code.changed_alone.push(pair);
            } else if !hashes.iter().any(is_there) {
                code.unseen.push(pair);
            }
        }
        code
    }

    /// Whether the same rows compile on both sides, with the same counts.
    pub fn has_same_counts(&self) -> bool {
        let is_same = |metric: &Metric| {
            self.rows
                .pairs
                .par_iter()
                .all(|&pair| metric.values(pair).is_none_or(|(old, new)| old == new))
        };
        self.rows.lost.is_empty() && self.rows.gained.is_empty() && self.counts().all(is_same)
    }

    /// Why it would be untrue to say that nothing changed, although no count did.
    pub fn code_remark(&self) -> Option<String> {
        let Code { changed_alone, unseen } = self.has_same_counts().then(|| self.code())?;
        match (changed_alone.len(), unseen.len()) {
            (0, 0) => None,
            (0, all) if all == self.rows.pairs.len() => {
                Some("no count changed, and this compiler's code cannot be seen".into())
            }
            (0, some) => Some(format!(
                "no count changed, and the code of {} cannot be seen",
                counted(some, "shader")
            )),
            (changed, _) => Some(format!(
                "the code of {} changed, but no count did",
                counted(changed, "shader")
            )),
        }
    }

    /// Names the settings that are all that differs between the sides, if they had no effect.
    pub fn idle_settings(&self) -> Option<String> {
        let all = self.tables[0].provenance.differences(&self.tables[1].provenance);
        let are_settings = !all.is_empty()
            && all.iter().all(|it| {
                matches!(it.origin, Origin::Variable | Origin::Option | Origin::Translation)
            });
        let code = (are_settings && self.has_same_counts()).then(|| self.code())?;
        let names = some_of(all.iter().map(|it| printable(&it.name).into_owned()));
        let names =
            if self.naming.is_anonymous() { "the settings that differ".into() } else { names };
        let effect =
            if code.unseen.is_empty() { "had no effect" } else { "had no effect on any count" };
        code.changed_alone.is_empty().then(|| format!("{names} {effect}"))
    }

    /// What a reader must know of a comparison in which no count changed.
    pub fn quiet_remarks(&self) -> Vec<String> {
        self.code_remark().into_iter().chain(self.idle_settings()).collect()
    }

    /// The whole report on metrics that did not change. It is `No changes.` only if the code is the same.
    pub fn quiet_sentence(&self) -> String {
        match self.code_remark() {
            Some(remark) => format!("{}{}.", remark[..1].to_uppercase(), &remark[1..]),
            None if self.has_same_counts() && self.rows.absent.iter().any(|it| !it.is_empty()) => {
                "No changes in the shaders that both sides have.".into()
            }
            None if self.has_same_counts() => "No changes.".into(),
            None => "No changes in these metrics.".into(),
        }
    }

    /// Whether shaderstat made a side. A report on Mesa's own logs keeps the text of Mesa's scripts.
    pub fn is_own(&self) -> bool {
        self.tables.iter().any(|table| table.provenance.has_settings())
    }
}
