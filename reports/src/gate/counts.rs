//! Applies the rules that count shaders: lost, miscompiled, or at a narrower SIMD width.

use super::event::Event;
use super::findings::Findings;
use super::lost_and_gained::{LostAndGained, LostRow};
use super::policy::{CountRule, Policy};
use super::result::{Check, FailingRow, Status};
use super::waivers::Waivers;
use super::widths::WidthColumns;
use crate::Outcome;
use crate::compare::{AFTER, BEFORE, Comparison};
use crate::number::Number;
use crate::number::text::precise;
use crate::table::Failure;
use crate::text::{EXAMPLES, counted};
use foldhash::HashMap;

/// Why a row counts against a rule.
#[derive(Clone, Copy)]
enum Cause<'a> {
    Absent,
    Failed(&'a Failure),
    Narrower { from: Number, to: Number },
}

/// The rows that count against one rule, less the waived ones.
struct Count<'a> {
    event: Event,
    side: usize,
    rows: Vec<(u32, Cause<'a>)>,
    /// How many rows make up for as many of `rows`.
    gained: usize,
}

pub fn apply(
    policy: &Policy,
    comparison: &Comparison,
    (unpaired, miscompiled): (&LostAndGained, &[&Failure]),
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    fn causes<'a>(rows: &[LostRow<'a>]) -> Vec<(u32, Cause<'a>)> {
        rows.iter().map(|&(row, why)| (row, why.map_or(Cause::Absent, Cause::Failed))).collect()
    }
    let wrong = miscompiled.iter().map(|&failure| (failure.row, Cause::Failed(failure))).collect();
    let mut counts = vec![
        Count { event: Event::Lost, side: BEFORE, rows: causes(&unpaired.lost), gained: 0 },
        Count { event: Event::Miscompiled, side: AFTER, rows: wrong, gained: 0 },
    ];
    let columns = WidthColumns::new(comparison, unpaired);
    let has_variants = comparison.keys.stages[BEFORE].iter().any(|s| !s.variant.is_empty());
    if has_variants || columns.are_reported {
        let mut rows = causes(&unpaired.lost_widths);
        rows.extend(
            columns.narrower.iter().map(|&(row, from, to)| (row, Cause::Narrower { from, to })),
        );
        let gained = unpaired.gained_widths.len() + columns.wider;
        counts.push(Count { event: Event::SimdWidths, side: BEFORE, rows, gained });
    }
    for Count { event, side, rows, .. } in &mut counts {
        rows.retain(|&(row, _)| !waivers.waive_event(*event, *side, row));
    }
    for rule in policy.count_rules() {
        let count = counts.iter().find(|count| count.event == rule.event);
        let is_verified =
            comparison.tables[AFTER].provenance.verification.is_some() || !miscompiled.is_empty();
        if rule.event == Event::CodeChanged {
            super::same_code::apply(rule, comparison, waivers, found);
        } else if rule.event == Event::Miscompiled && !is_verified {
            found
                .not_checked
                .push(format!("{}, since the after side ran without --verify", rule.event.name()));
            continue;
        }
        found.checks.extend(count.map(|count| count.check(rule, comparison)));
    }
    let old = miscompiles(&comparison.tables[AFTER].failures).count() - miscompiled.len();
    if old > 0 {
        found.warnings.push(format!("{} miscompiled on both sides", counted(old, "row")));
    }
}

impl Count<'_> {
    fn check(&self, rule: CountRule, comparison: &Comparison) -> Check {
        let Self { event, side, ref rows, gained } = *self;
        let all = comparison.rows.pairs.len() + comparison.rows.lost.len();
        let number = |count: usize| Number::Integer(count as i128);
        let is_broken = rule.limit.is_exceeded(number(rows.len()) - number(gained), number(all));
        let mut ranked = if is_broken { rows.clone() } else { Vec::new() };
        ranked.sort_by_key(|(_, cause)| match cause {
            Cause::Failed(failure) => std::cmp::Reverse(Some(failure.outcome)),
            _ => std::cmp::Reverse(None),
        });
        let failing_row = |&(row, cause): &(u32, Cause)| FailingRow {
            name: comparison.row_name(side, row),
            indexes: [BEFORE, AFTER].map(|each| (each == side).then_some(row)),
            detail: match cause {
                Cause::Absent => "not in the after side's results".into(),
                Cause::Failed(failure) => comparison.naming.failure(failure),
                Cause::Narrower { from, to } => {
                    format!("from {} lanes to {}", precise(from), precise(to))
                }
            },
        };
        let (count, all) = (rows.len(), counted(all, "row"));
        Check {
            rule: event.name().into(),
            limit: rule.limit.to_string(),
            status: Status::of(is_broken, rule.level),
            figures: match event {
                Event::SimdWidths => format!("{count} lost and {gained} gained, of {all}"),
                _ => format!("{count} of {all}"),
            },
            worst: ranked.iter().take(EXAMPLES).map(failing_row).collect(),
            others: ranked.len().saturating_sub(EXAMPLES),
            ..Check::default()
        }
    }
}

fn miscompiles(failures: &[Failure]) -> impl Iterator<Item = &Failure> {
    failures.iter().filter(|failure| failure.outcome == Outcome::Miscompiled)
}

/// The miscompiled rows of the after side that were not miscompiled before.
pub fn newly_miscompiled<'a>(comparison: &Comparison<'a>) -> Vec<&'a Failure> {
    let (keys, [before, after]) = (&comparison.keys, comparison.tables);
    let key = |side, row| (keys.shader(side, row), keys.stage(side, row));
    let mut known: HashMap<_, usize> = HashMap::default();
    for old in miscompiles(&before.failures) {
        *known.entry(key(BEFORE, old.row)).or_default() += 1;
    }
    let is_new = |new: &&Failure| {
        let left = known.get_mut(&key(AFTER, new.row));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    };
    miscompiles(&after.failures).filter(is_new).collect()
}
