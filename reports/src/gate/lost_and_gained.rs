//! Classifies the rows that only one side has: shaders lost or new, and SIMD widths lost or gained.

use super::policy::{CountRule, Event};
use super::result::{Check, FailingRow, Status};
use super::waivers::Waivers;
use crate::Outcome;
use crate::compare::{AFTER, BEFORE, Comparison, stages};
use crate::number::Number;
use crate::stage::StageKey;
use crate::table::Failure;
use crate::text::{EXAMPLES, counted, some_of};
use foldhash::{HashMap, HashSet};

impl Event {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lost => "lost shaders",
            Self::Miscompiled => "miscompiled shaders",
            Self::SimdWidths => "lost SIMD widths",
            Self::NewShaders => "new shaders",
        }
    }
}

/// A shader's name and stage, without its SIMD width.
type Shader<'a> = (&'a str, &'a str);

/// A row, and why the after side has no statistics for it, if that is known.
type RowAndFailure<'a> = (u32, Option<&'a Failure>);

/// The rows that only one side has, less the waived ones.
pub struct LostAndGained<'a> {
    comparison: &'a Comparison<'a>,
    stages: [Vec<StageKey>; 2],
    lost: Vec<RowAndFailure<'a>>,
    lost_widths: Vec<RowAndFailure<'a>>,
    gained_widths: usize,
    /// Rows of the after side that were not miscompiled before.
    miscompiled: Vec<RowAndFailure<'a>>,
    /// A row of the after side for each shader that has no baseline.
    new: Vec<u32>,
}

impl<'a> LostAndGained<'a> {
    pub fn new(comparison: &'a Comparison<'a>, waivers: &mut Waivers) -> Self {
        let mut lost_and_gained = Self {
            comparison,
            stages: stages(comparison.tables),
            lost: Vec::new(),
            lost_widths: Vec::new(),
            gained_widths: 0,
            miscompiled: newly_miscompiled(comparison),
            new: Vec::new(),
        };
        lost_and_gained.classify_rows();
        for (event, side, rows) in [
            (Event::Lost, BEFORE, &mut lost_and_gained.lost),
            (Event::SimdWidths, BEFORE, &mut lost_and_gained.lost_widths),
            (Event::Miscompiled, AFTER, &mut lost_and_gained.miscompiled),
        ] {
            rows.retain(|&(row, _)| !waivers.waive_event(event, side, row));
        }
        lost_and_gained.new.retain(|&row| !waivers.waive_event(Event::NewShaders, AFTER, row));
        lost_and_gained
    }

    fn classify_rows(&mut self) {
        let Comparison { tables, rows, .. } = self.comparison;
        let stage = |side: usize, row: u32| {
            &self.stages[side][tables[side].stage_ids[row as usize] as usize]
        };
        let shader = |side: usize, row| (tables[side].shader(row), &*stage(side, row).name);
        // For each shader in question, whether it compiled on each side at any width.
        let mut compiled: HashMap<Shader, [bool; 2]> = HashMap::default();
        for (side, rows) in [(BEFORE, &rows.lost), (AFTER, &rows.gained)] {
            for &row in rows {
                compiled.entry(shader(side, row)).or_default()[side] = true;
            }
        }
        for pair in &rows.pairs {
            if let Some(sides) = compiled.get_mut(&shader(BEFORE, pair.before)) {
                *sides = [true; 2];
            }
        }

        let reasons: HashMap<u32, &Failure> = self.comparison.why_lost().into_iter().collect();
        let is_listed: HashSet<u32> = self.miscompiled.iter().map(|entry| entry.0).collect();
        for &row in &rows.lost {
            let failure = reasons.get(&row).copied();
            let own = failure.filter(|f| stage(AFTER, f.row) == stage(BEFORE, row));
            let is_width = !stage(BEFORE, row).variant.is_empty()
                && compiled[&shader(BEFORE, row)][AFTER]
                && own.is_none_or(|failure| failure.outcome < Outcome::Crashed);
            if is_width {
                self.lost_widths.push((row, own));
            } else if own.is_none_or(|failure| !is_listed.contains(&failure.row)) {
                self.lost.push((row, failure));
            }
        }
        let mut seen = HashSet::default();
        for &row in &rows.gained {
            let StageKey { name, variant } = stage(AFTER, row);
            // Without stages, one more row under a known name is one more shader.
            if name.is_empty() {
                self.new.push(row);
            } else if compiled[&shader(AFTER, row)][BEFORE] {
                self.gained_widths += usize::from(!variant.is_empty());
            } else if seen.insert(shader(AFTER, row)) {
                self.new.push(row);
            }
        }
    }

    /// A doubt if many shaders have no baseline, as when the before side is cut off.
    pub fn doubt(&self) -> Option<String> {
        if self.new.is_empty() {
            return None;
        }
        let after = self.comparison.tables[AFTER];
        let compiled = (0..after.len() as u32).filter(|&row| after.failure(row).is_none());
        let shaders = compiled.map(|row| {
            let stage = &self.stages[AFTER][after.stage_ids[row as usize] as usize].name;
            (after.shader(row), stage, stage.is_empty().then_some(row))
        });
        let (new, all) = (self.new.len(), shaders.collect::<HashSet<_>>().len());
        let names = self.new.iter().map(|&row| self.comparison.row_name(AFTER, row));
        (new * 100 > all).then(|| {
            format!(
                "{new} of the after side's {all} shaders have no baseline, which is over 1%: {}. \
                 Is the baseline cut off or out of date? If the change makes them compile, add a \
                 waiver with check = \"new-shaders\"",
                some_of(names)
            )
        })
    }

    /// Applies a rule. There is no check of SIMD widths for a driver that reports none.
    pub fn check(&self, rule: CountRule) -> Option<Check> {
        let (side, rows, offset) = match rule.event {
            Event::Lost => (BEFORE, &self.lost, 0),
            Event::Miscompiled => (AFTER, &self.miscompiled, 0),
            Event::SimdWidths if self.stages[BEFORE].iter().any(|s| !s.variant.is_empty()) => {
                (BEFORE, &self.lost_widths, self.gained_widths)
            }
            Event::SimdWidths | Event::NewShaders => return None,
        };
        let all = self.comparison.tables[BEFORE].compiled_count();
        let number = |count: usize| Number::Integer(count as i128);
        let is_broken = rule.limit.is_exceeded(number(rows.len()) - number(offset), number(all));
        let failing_rows = if is_broken { rows.as_slice() } else { &[] };
        let mut ranked = failing_rows.to_vec();
        ranked.sort_by_key(|(_, failure)| std::cmp::Reverse(failure.map(|f| f.outcome)));
        let failing_row = |&(row, failure): &RowAndFailure| FailingRow {
            name: self.comparison.row_name(side, row),
            indexes: [BEFORE, AFTER].map(|each| (each == side).then_some(row)),
            detail: failure.map_or("not in the after side's results".into(), |failure| {
                self.comparison.naming.failure(failure)
            }),
        };
        let (count, all) = (rows.len(), counted(all, "row"));
        Some(Check {
            rule: rule.event.name().into(),
            limit: rule.limit.to_string(),
            status: Status::of(is_broken, rule.level),
            figures: match rule.event {
                Event::SimdWidths => format!("{count} lost and {offset} gained, of {all}"),
                _ => format!("{count} of {all}"),
            },
            worst: ranked.iter().take(EXAMPLES).map(failing_row).collect(),
            others: failing_rows.len().saturating_sub(EXAMPLES),
            ..Check::default()
        })
    }

    /// A warning about the rows that were already miscompiled before the change.
    pub fn warning(&self) -> Option<String> {
        let after = self.comparison.tables[AFTER];
        let new = newly_miscompiled(self.comparison).len();
        let old = miscompiles(&after.failures).count() - new;
        (old > 0).then(|| format!("{} miscompiled on both sides", counted(old, "row")))
    }
}

fn miscompiles(failures: &[Failure]) -> impl Iterator<Item = &Failure> {
    failures.iter().filter(|failure| failure.outcome == Outcome::Miscompiled)
}

fn newly_miscompiled<'a>(comparison: &Comparison<'a>) -> Vec<RowAndFailure<'a>> {
    let [before, after] = comparison.tables;
    let mut known: HashMap<_, usize> = HashMap::default();
    for old in miscompiles(&before.failures) {
        let key = (before.shader(old.row), before.stage(old.row));
        *known.entry(key).or_default() += 1;
    }
    let is_new = |new: &&Failure| {
        let left = known.get_mut(&(after.shader(new.row), after.stage(new.row)));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    let new = miscompiles(&after.failures).filter(is_new);
    new.map(|failure| (failure.row, Some(failure))).collect()
}
