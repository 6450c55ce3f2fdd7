//! Figures by application and by stage.

use super::MetricSummary;
use crate::compare::{BEFORE, Comparison};
use crate::number::Totals;
use crate::stage;
use crate::text::printable;
use serde::Serialize;
use serde::ser::SerializeStruct;

/// What happened to one metric in some rows.
#[derive(Clone, Copy, Debug, Default)]
pub struct Figures {
    /// The number of rows that have the metric on both sides.
    pub rows: usize,
    pub totals: Totals,
    pub helped: usize,
    pub hurt: usize,
}

impl Figures {
    pub fn changed(&self) -> usize {
        self.helped + self.hurt
    }
}

impl Serialize for Figures {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut fields = to.serialize_struct("Figures", 6)?;
        fields.serialize_field("rows", &self.rows)?;
        fields.serialize_field("before", &self.totals.before)?;
        fields.serialize_field("after", &self.totals.after)?;
        // From zero it is infinite, which becomes `null`.
        fields.serialize_field("change", &self.totals.growth())?;
        fields.serialize_field("helped", &self.helped)?;
        fields.serialize_field("hurt", &self.hurt)?;
        fields.end()
    }
}

/// The figures of one application or stage.
#[derive(Debug, Serialize)]
pub struct Group {
    pub name: String,
    pub rows: usize,
    pub affected: usize,
    /// One for each metric of the platform, in its order.
    pub metrics: Vec<Cell>,
}

/// The figures of one metric in a group.
#[derive(Debug, Serialize)]
pub struct Cell {
    pub metric: String,
    #[serde(flatten)]
    pub figures: Figures,
}

/// Assigns each pair of a comparison to an application, or to a stage.
pub struct Grouping {
    pub names: Vec<String>,
    /// For each pair, an index of `names`.
    pub of_pair: Vec<u32>,
    /// For each group, how many pairs it has, and how many of them are affected.
    sizes: Vec<(usize, usize)>,
}

impl Grouping {
    pub fn applications(comparison: &Comparison, affected: &[bool]) -> Self {
        let all = comparison.applications();
        let pairs = comparison.rows.pairs.iter();
        let of_pair = pairs.map(|pair| all.of(comparison.tables, BEFORE, pair.before) as u32);
        Self::new(all.names.iter().cloned(), of_pair.collect(), affected)
    }

    pub fn stages(comparison: &Comparison, affected: &[bool]) -> Self {
        let table = comparison.tables[BEFORE];
        let names = (0..table.stages.len() as u32).map(|id| stage::label(table.stage_by_id(id)));
        let pairs = comparison.rows.pairs.iter();
        let of_pair = pairs.map(|pair| table.stage_ids[pair.before as usize]);
        Self::new(names, of_pair.collect(), affected)
    }

    fn new(names: impl Iterator<Item = String>, of_pair: Vec<u32>, affected: &[bool]) -> Self {
        let names: Vec<String> = names.map(|name| printable(&name).into()).collect();
        let mut sizes = vec![(0, 0); names.len()];
        for (&group, &is_affected) in of_pair.iter().zip(affected) {
            sizes[group as usize].0 += 1;
            sizes[group as usize].1 += usize::from(is_affected);
        }
        Self { names, of_pair, sizes }
    }

    /// The groups that have any pair, by name. `columns` has each metric's figures for each group.
    pub fn groups<'a>(
        &self,
        columns: impl Iterator<Item = (&'a MetricSummary, &'a [Figures])> + Clone,
    ) -> Vec<Group> {
        let filled = (0..self.names.len()).filter(|&index| self.sizes[index].0 > 0);
        let group = |index: usize| Group {
            name: self.names[index].clone(),
            rows: self.sizes[index].0,
            affected: self.sizes[index].1,
            metrics: columns
                .clone()
                .map(|(metric, figures)| Cell {
                    metric: metric.id.clone(),
                    figures: figures[index],
                })
                .collect(),
        };
        let mut groups: Vec<Group> = filled.map(group).collect();
        groups.sort_by(|a, b| a.name.cmp(&b.name));
        groups
    }
}

impl Group {
    /// The `most` groups with the largest changes, still in order of name, and how many others
    /// changed.
    pub fn most_changed(groups: &[Self], most: usize) -> (Vec<&Self>, usize) {
        let mut changed: Vec<_> = groups
            .iter()
            .enumerate()
            .filter(|(_, group)| group.affected > 0)
            .map(|(place, group)| {
                let sizes = group.metrics.iter().map(|cell| cell.figures.totals.growth().abs());
                (sizes.fold(0.0, f64::max), place)
            })
            .collect();
        let others = changed.len().saturating_sub(most);
        changed.sort_by(|a, b| b.0.total_cmp(&a.0));
        changed.truncate(most);
        changed.sort_by_key(|&(_, place)| place);
        let shown = changed.into_iter().map(|(_, place)| &groups[place]);
        (shown.collect(), others)
    }
}
