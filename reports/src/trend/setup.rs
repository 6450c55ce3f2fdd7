//! What differs between two points of a history besides the compiler: the device and the corpus.

use crate::compare::{AFTER, BEFORE, Comparison, Pair, differ_in};
use crate::naming::Naming;
use crate::text::{clipped, counted, printable, some_of};
use crate::{Difference, Origin, Table};
use foldhash::HashSet;

/// How the compiler's name, its GPU or its environment changed. No commit can change those.
pub fn device_change(tables: [&Table; 2], naming: Naming) -> Option<String> {
    // A name that only one side records may well be the same, but a variable is set or it is not.
    let change = differences(tables, |it| match it.origin {
        Origin::Device => it.values.iter().all(Option::is_some),
        Origin::Code | Origin::Option | Origin::Corpus | Origin::Translation => false,
        _ => true,
    })?;
    Some(if naming.is_anonymous() { "the device or its environment".into() } else { change })
}

/// A note on the options that changed. A commit may well change a default, so the step stands.
pub fn options_change(tables: [&Table; 2], naming: Naming) -> Option<String> {
    let change = differences(tables, |it| it.origin == Origin::Option && !naming.is_anonymous())?;
    Some(format!("the compiler's options changed: {change}"))
}

/// `device: A → B, env.DEBUG: not set → 1`.
fn differences(tables: [&Table; 2], is_wanted: impl Fn(&Difference) -> bool) -> Option<String> {
    let mut all = tables[BEFORE].provenance.differences(&tables[AFTER].provenance);
    all.retain(is_wanted);
    let describe = |Difference { name, values, .. }: &Difference| {
        let [old, new] =
            values.each_ref().map(|it| clipped(it.as_deref().unwrap_or("not set"), 100));
        printable(&format!("{name}: {old} → {new}")).into_owned()
    };
    (!all.is_empty()).then(|| some_of(all.iter().map(describe)))
}

/// The rows of a comparison, divided into what the corpus changed and what the compiler did.
pub struct CorpusChange {
    /// The pairs whose shader is the same on both sides.
    pub unedited: Vec<Pair>,
    /// For each side, the rows that only it has, although the other side has their shader.
    pub unpaired: [Vec<u32>; 2],
    /// For each side, how many rows belong to shaders that the other side lacks.
    absent: [usize; 2],
    edited: usize,
}

impl CorpusChange {
    pub fn new(comparison: &Comparison) -> Self {
        let (rows, tables) = (&comparison.rows, comparison.tables);
        let edited: HashSet<u32> = comparison.edited().iter().map(|pair| pair.before).collect();
        // In a history of the shaders or of a translator, the edits are what is measured.
        let is_measured = comparison.has_chosen_inputs() && !differ_in(tables, &[Origin::Code]);
        let edited = if is_measured { HashSet::default() } else { edited };
        let unedited = rows.pairs.iter().filter(|pair| !edited.contains(&pair.before));
        let in_both_corpora = |side: usize, other: usize, rows: &[u32]| {
            if rows.is_empty() {
                return Vec::new();
            }
            let shaders: HashSet<&str> = tables[other].shaders.iter().collect();
            rows.iter().copied().filter(|&row| shaders.contains(tables[side].shader(row))).collect()
        };
        let lost = in_both_corpora(BEFORE, AFTER, &rows.lost);
        let gained = in_both_corpora(AFTER, BEFORE, &rows.gained);
        Self {
            unedited: unedited.copied().collect(),
            absent: [
                rows.absent[BEFORE].len() + rows.lost.len() - lost.len(),
                rows.absent[AFTER].len() + rows.gained.len() - gained.len(),
            ],
            unpaired: [lost, gained],
            edited: edited.len(),
        }
    }

    /// `12 rows added, 1 row edited`, or nothing if the corpus is the same.
    pub fn describe(&self) -> Option<String> {
        let counts = [
            (self.absent[AFTER], "added"),
            (self.absent[BEFORE], "removed"),
            (self.edited, "edited"),
        ];
        let parts = counts.into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> =
            parts.map(|(count, verb)| format!("{} {verb}", counted(count, "row"))).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }
}
