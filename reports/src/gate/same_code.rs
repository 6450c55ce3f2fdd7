//! The rule that the code must not change.

use super::event::Event;
use super::findings::{Findings, count_and_name};
use super::policy::{CountRule, SIZES};
use super::result::{Check, FailingRow, Status};
use super::waivers::Waivers;
use crate::compare::{AFTER, BEFORE, Comparison, Pair, affected};
use crate::number::Number;
use crate::number::text::precise;
use crate::text::{EXAMPLES, counted};

pub fn apply(
    rule: CountRule,
    comparison: &Comparison,
    waivers: &mut Waivers,
    found: &mut Findings,
) {
    let (rows, marks) =
        (&comparison.rows, affected(comparison, &Vec::from_iter(comparison.counts()), true));
    let size = SIZES.iter().find_map(|name| comparison.metric(name)).or(comparison.counts().next());
    let of_pair = |pair: Pair| {
        let sizes = size.and_then(|metric| Some((metric.label(), metric.values(pair)?)));
        let detail = sizes
            .as_ref()
            .map(|(name, (old, new))| format!("{name} {} -> {}", precise(*old), precise(*new)));
        (
            sizes.map(|(_, (old, _))| old),
            [Some(pair.before), Some(pair.after)],
            detail.unwrap_or_default(),
        )
    };
    let mut changed = Vec::from_iter(
        rows.pairs.iter().zip(marks).filter(|(_, mark)| *mark).map(|(&pair, _)| of_pair(pair)),
    );
    changed.sort_by_key(|&(size, ..)| size);
    changed.extend(rows.lost.iter().map(|&row| (None, [Some(row), None], "only before".into())));
    changed.extend(rows.gained.iter().map(|&row| (None, [None, Some(row)], "only after".into())));
    let place = |[before, after]: [Option<u32>; 2]| {
        before.map_or((AFTER, after.unwrap_or(0)), |row| (BEFORE, row))
    };
    changed.retain(|(_, indexes, _)| {
        !waivers.waive_event(Event::CodeChanged, place(*indexes).0, place(*indexes).1)
    });
    let [count, all] = [changed.len(), rows.pairs.len() + rows.lost.len()];
    let is_broken =
        rule.limit.is_exceeded(Number::Integer(count as i128), Number::Integer(all as i128));
    let mut unseen = Vec::from_iter(comparison.code().unseen.iter().map(|pair| pair.before));
    unseen.retain(|&row| !waivers.waive_event(Event::CodeChanged, BEFORE, row));
    if !is_broken && !unseen.is_empty() {
        return found.doubts.push(format!(
            "the code cannot be seen in {}",
            count_and_name(comparison, BEFORE, &unseen)
        ));
    }
    changed.truncate(if is_broken { EXAMPLES } else { 0 });
    let failing = |(_, indexes, detail)| FailingRow {
        name: comparison.row_name(place(indexes).0, place(indexes).1),
        detail,
        indexes,
    };
    found.checks.push(Check {
        rule: rule.event.name().into(),
        limit: rule.limit.to_string(),
        status: Status::of(is_broken, rule.level),
        figures: format!(
            "{count} of {}{}",
            counted(all, "row"),
            if is_broken { ", the smallest first" } else { "" }
        ),
        others: if is_broken { count - changed.len() } else { 0 },
        worst: changed.into_iter().map(failing).collect(),
        ..Check::default()
    });
}
