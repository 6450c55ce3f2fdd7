//! What the files of two sides say of the runs that made them.

use super::{Comparison, Metric, Pair};
use crate::catalogue::Kind;
use crate::naming::Naming;
use crate::table::CONTENT_HASH;
use crate::text::{clipped, printable, some_of};
use crate::{Difference, Table};

/// A number that ends its file with no line end after it, so that digits may be missing.
pub struct UnendedNumber<'a> {
    pub metric: &'a Metric<'a>,
    /// Whether the other side has another value in that row.
    pub has_changed: bool,
    pub message: String,
}

/// `the targets differ: v3d before, agx after`, if both sides record one.
pub fn different_targets(tables: [&Table; 2]) -> Option<String> {
    difference("targets", tables.map(|table| table.provenance.target.clone()))
}

/// `the devices differ: ...`, if both sides record the GPU that answered.
pub fn different_devices(tables: [&Table; 2]) -> Option<String> {
    difference("devices", tables.map(|table| table.provenance.device.clone()))
}

/// What differs between two sides although no setting of either asked for it.
pub fn unasked_differences(tables: [&Table; 2], naming: Naming) -> Option<String> {
    let mut all = tables[0].provenance.differences(&tables[1].provenance);
    all.retain(Difference::is_unasked);
    let describe = |Difference { name, values, .. }: &Difference| {
        let [before, after] =
            values.each_ref().map(|it| clipped(it.as_deref().unwrap_or("not set"), 100));
        printable(&format!("{name} is {before} before and {after} after")).into_owned()
    };
    let how = if naming.is_anonymous() {
        "see their results".into()
    } else {
        some_of(all.iter().map(describe))
    };
    (!all.is_empty()).then(|| format!("the sides differ in more than was asked for: {how}"))
}

fn difference(what: &str, [before, after]: [Option<String>; 2]) -> Option<String> {
    let (before, after) = before.zip(after).filter(|(before, after)| before != after)?;
    Some(format!("the {what} differ: {before} before, {after} after"))
}

impl Comparison<'_> {
    /// Whether a side holds only the shaders that an earlier comparison changed.
    pub fn is_only_affected(&self) -> bool {
        self.tables.iter().any(|table| table.provenance.only_affected.is_some())
    }

    /// What a preview covers, if a side is one.
    pub fn preview(&self) -> Option<&str> {
        self.tables.iter().find_map(|table| table.provenance.preview.as_deref())
    }

    /// A warning, if a run was told to compile only some of its corpus.
    pub fn partial(&self) -> Option<String> {
        if let Some(covered) = self.preview().map(printable) {
            return Some(format!("this is a preview, not for a commit message: {covered}"));
        }
        let chosen = if self.is_only_affected() {
            "the shaders that an earlier comparison changed"
        } else if self.tables.iter().any(|table| !table.provenance.filters.is_empty()) {
            "the shaders that match a filter"
        } else if self.tables.iter().any(|table| table.provenance.shard().is_some()) {
            "one shard"
        } else {
            return None;
        };
        Some(format!("this report is partial: it covers only {chosen}"))
    }

    /// The pairs whose shader has different contents on the two sides.
    pub fn edited(&self) -> Vec<&Pair> {
        let [before, after] = self.tables;
        if before.columns[CONTENT_HASH].cells().next().is_none() {
            return Vec::new();
        }
        let content = |table: &'_ Table, row| table.value(table.columns[CONTENT_HASH].get(row));
        self.rows
            .pairs
            .iter()
            .filter(|pair| {
                let old = content(before, pair.before);
                old.is_some_and(|old| content(after, pair.after).is_some_and(|new| old != new))
            })
            .collect()
    }

    /// `NAVI31, with radv 26.1.2 before and radv 26.1.6 after`, if a real driver made a side.
    pub fn device(&self) -> Option<String> {
        let both = |sides: [Option<String>; 2]| match sides {
            [Some(before), Some(after)] if before == after => Some(before),
            [Some(before), Some(after)] => Some(format!("{before} before and {after} after")),
            [before, after] => {
                before.map(|one| one + " before").or(after.map(|one| one + " after"))
            }
        };
        let mut text = both(self.tables.map(|table| table.provenance.device.clone()))?;
        let driver = both(self.tables.map(|table| table.provenance.version.clone()));
        text.extend(driver.map(|driver| format!(", with {driver}")));
        text.extend(
            both(self.tables.map(|table| table.provenance.build()))
                .map(|build| format!(", as {build}")),
        );
        (!self.naming.is_anonymous()).then(|| printable(&text).into_owned())
    }

    /// The last number of a side, if it may be cut short and is compared with another.
    pub fn unended_number(&self, side: usize) -> Option<UnendedNumber<'_>> {
        let table = self.tables[side];
        let metric = self.metric(table.unended_metric.as_ref()?)?;
        let row = table.len() as u32 - 1;
        let pair = self.rows.pairs.iter().rfind(|pair| [pair.before, pair.after][side] == row)?;
        let (before, after) = metric.values(*pair)?;
        let message = format!(
            "{} has no line end after its last number, the {} of {}, so it may be cut off. If it \
             is whole, add one",
            self.side_name(side),
            metric.label(),
            self.row_name(side, row)
        );
        let is_compared = matches!(metric.entry.kind, Kind::Count | Kind::Label);
        is_compared.then_some(UnendedNumber { metric, has_changed: before != after, message })
    }
}
