//! The SIMD widths that a driver reports as a number, and not in the name of a row.

use super::lost_and_gained::LostAndGained;
use crate::compare::{AFTER, BEFORE, Changes, Comparison};
use crate::number::Number;
use foldhash::HashSet;

/// The ids of the metrics that hold a row's width.
pub const WIDTH_METRICS: [&str; 3] = ["subgroup size", "dispatch width", "max dispatch width"];

/// AMD's two wave sizes, of which neither is the better. No other GPU has both.
const WAVE_SIZES: [Number; 2] = [Number::Integer(32), Number::Integer(64)];

/// The shaders whose rows pair, but at another width.
#[derive(Default)]
pub struct WidthColumns {
    /// Whether both sides have any such metric.
    pub are_reported: bool,
    /// A row of the before side for each shader that became narrower, with both widths.
    pub narrower: Vec<(u32, Number, Number)>,
    pub wider: usize,
}

impl WidthColumns {
    pub fn new(comparison: &Comparison, unpaired: &LostAndGained) -> Self {
        let keys = &comparison.keys;
        let metrics = WIDTH_METRICS.iter().filter_map(|id| comparison.metric(id));
        let mut columns = Self::default();
        let mut changes = Vec::new();
        for metric in metrics {
            columns.are_reported = true;
            let Changes { helped, hurt, .. } = Changes::of(metric, &comparison.rows.pairs);
            for pair in helped.into_iter().chain(hurt) {
                changes.extend(metric.values(pair).map(|(from, to)| (pair.before, from, to)));
            }
        }
        changes.retain(|&(_, from, to)| [from.min(to), from.max(to)] != WAVE_SIZES);
        // A shader counts once, and as narrower if any of its numbers says so.
        changes.sort_by_key(|&(row, from, to)| (to > from, row));
        let lost = unpaired.lost_widths.iter().map(|&(row, _)| keys.shader_and_stage(BEFORE, row));
        let gained = unpaired.gained_widths.iter().map(|&row| keys.shader_and_stage(AFTER, row));
        let mut counted: HashSet<_> = lost.chain(gained).collect();
        changes.retain(|&(row, ..)| counted.insert(keys.shader_and_stage(BEFORE, row)));
        columns.wider = changes.iter().filter(|(_, from, to)| to > from).count();
        changes.truncate(changes.len() - columns.wider);
        Self { narrower: changes, ..columns }
    }
}
