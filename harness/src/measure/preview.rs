//! A run that stops after a given time, and what it then covers.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use shaderstat_common::glob::name_and_files;
use shaderstat_common::system::digest::Digest;
use shaderstat_reports::Table;

use super::pass::Pass;
use super::{Measured, Measurement, Pair};
use crate::cache::LastChange;

/// The clock of a preview, which its passes share.
pub struct Preview {
    pub time: Duration,
    /// When it began, and how many sides have yet to begin.
    clock: Mutex<(Instant, usize)>,
}

impl Preview {
    pub fn new(time: Duration) -> Self {
        // The cap keeps the deadline within what an `Instant` can hold.
        let time = time.min(Duration::from_secs(u32::MAX.into()));
        Self { time, clock: Mutex::new((Instant::now(), 0)) }
    }

    /// Starts the clock, once this many sides are built and ready to compile.
    pub fn start(&self, sides: usize) {
        *self.clock.lock().expect("no thread panicked") = (Instant::now(), sides);
    }

    /// The deadline of sides that begin now. Passes run in turn, so each leaves time for the rest.
    pub(super) fn take_share(&self, sides: usize) -> Instant {
        let (start, waiting) = &mut *self.clock.lock().expect("no thread panicked");
        let share = sides as f64 / (*waiting).max(sides) as f64;
        *waiting = waiting.saturating_sub(sides);
        Instant::now() + self.time.saturating_sub(start.elapsed()).mul_f64(share)
    }
}

/// For the name of each job of a side, what became of it last time and whether it is done.
pub struct Coverage(HashMap<String, (LastChange, bool)>);

impl Coverage {
    /// The stages of a file have one name, which is done only if they all are.
    pub(super) fn of(pass: &Pass, is_answered: impl Fn(&Digest) -> bool) -> Self {
        let mut names = HashMap::new();
        for ((job, record), loaded) in pass.jobs.iter().zip(&pass.records).zip(&pass.loaded) {
            let is_done = loaded.get().is_some_and(|it| it.iter().all(|it| is_answered(&it.key)));
            names.entry(job.name().into_owned()).or_insert((record.change, true)).1 &= is_done;
        }
        Self(names)
    }

    /// What became of a shader last time, if it is done.
    pub(super) fn find(&self, shader: &str) -> Option<LastChange> {
        let &(change, is_done) = name_and_files(shader).find_map(|name| self.0.get(name))?;
        is_done.then_some(change)
    }

    /// Whether the side has this shader, and did not get to it.
    fn is_pending(&self, shader: &str) -> bool {
        name_and_files(shader).find_map(|name| self.0.get(name)).is_some_and(|it| !it.1)
    }
}

/// Shaders of a preview that were chosen in one way. Only their own totals mean anything.
pub struct PreviewSet {
    pub name: &'static str,
    pub covered: usize,
    pub size: usize,
    pub tables: [Table; 2],
}

impl Measured {
    fn coverage(&self) -> Option<&Coverage> {
        self.tally.as_ref()?.coverage.as_ref()
    }
}

impl Measurement {
    /// Drops what only some sides of a platform got to, which would count as lost or gained.
    pub fn keep_common_coverage(&mut self) -> Result<()> {
        for (_, sides) in &mut self.platforms {
            let (tables, mut coverages): (Vec<_>, Vec<_>) = sides
                .iter_mut()
                .map(|it| (&mut it.table, it.tally.as_mut().and_then(|it| it.coverage.as_mut())))
                .unzip();
            for table in tables {
                table.retain(|name| !coverages.iter().flatten().any(|it| it.is_pending(name)))?;
            }
            let all = coverages.iter().flatten().flat_map(|it| &it.0);
            let pending = Vec::from_iter(all.filter(|it| !it.1.1).map(|it| it.0.clone()));
            for Coverage(names) in coverages.iter_mut().flatten() {
                for name in &pending {
                    names.get_mut(name).into_iter().for_each(|it| it.1 = false);
                }
            }
        }
        Ok(())
    }
}

impl Pair<'_> {
    /// Divides a preview by why its shaders were taken. Other results have no sets.
    pub fn preview_sets(&self) -> Result<Vec<PreviewSet>> {
        use LastChange::{Changed, Unchanged, Worst};
        let Some(coverage) = self.sides.iter().rev().find_map(|it| it.coverage()) else {
            return Ok(Vec::new());
        };
        let count = |changes: &[LastChange]| {
            let all = coverage.0.values().filter(|(change, _)| changes.contains(change));
            (all.clone().filter(|(_, is_done)| *is_done).count(), all.count())
        };
        let (done, all) = count(&[Worst, Changed, Unchanged]);
        let (changed_done, changed) = count(&[Worst, Changed]);
        // Among only some of the shaders that changed, the worst would tilt the totals.
        let mut sets: Vec<(_, &[_])> = match changed_done == changed {
            true => vec![("changed last time", &[Worst, Changed])],
            false => vec![("worst last time", &[Worst]), ("changed last time", &[Changed])],
        };
        sets.push((if changed == 0 { "random sample" } else { "others, at random" }, &[Unchanged]));
        sets.retain(|(_, changes)| count(changes).1 > 0);
        let set = |(name, changes): (_, &[_])| {
            let ((covered, size), mut tables) = (count(changes), self.tables().map(Table::clone));
            let mut text = format!("it covers {done} of {all} shaders");
            if size < all {
                text += &format!(", and these are {covered} of the {size} in this set");
            }
            for table in &mut tables {
                // A shader that only the before side has is among the others.
                table.retain(|name| changes.contains(&coverage.find(name).unwrap_or_default()))?;
                table.provenance_mut().preview = Some(text.clone());
            }
            Ok(PreviewSet { name, covered, size, tables })
        };
        sets.into_iter().map(set).collect()
    }
}
