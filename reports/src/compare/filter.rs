//! Chooses the rows that the user asked for.

use crate::stage::{self, Stage};
use crate::{Error, Options, Table};
use std::collections::BTreeSet;

pub struct Filter<'a> {
    tables: [&'a Table; 2],
    /// For each side, whether each of its stages is chosen.
    stages: Option<[Vec<bool>; 2]>,
}

impl<'a> Filter<'a> {
    pub fn new(tables: [&'a Table; 2], options: &Options) -> Result<Self, Error> {
        let stages = options
            .stage
            .as_deref()
            .map(|name| stages(tables, name))
            .transpose()?;
        Ok(Self { tables, stages })
    }

    #[inline]
    pub fn accepts(&self, side: usize, row: u32) -> bool {
        let (table, row) = (self.tables[side], row as usize);
        self.stages
            .as_ref()
            .is_none_or(|chosen| chosen[side][table.stage_ids[row] as usize])
    }
}

/// Any spelling of a stage chooses it, and a stage without a variant chooses all its variants.
fn stages(tables: [&Table; 2], name: &str) -> Result<[Vec<bool>; 2], Error> {
    let wanted = Stage::new(name, "");
    let mut labels = BTreeSet::new();
    let chosen = tables.map(|table| {
        let matches = |id| {
            let spelled = table.stage_by_id(id);
            let (stage, label) = (Stage::new(spelled.0, spelled.1), stage::label(spelled));
            let same = stage.name == wanted.name
                && (wanted.variant.is_empty() || stage.variant == wanted.variant);
            let matches = same || label == name;
            labels.extend(Some(label).filter(|label| !label.is_empty()));
            matches
        };
        (0..table.stages.len() as u32)
            .map(matches)
            .collect::<Vec<_>>()
    });
    if !chosen.iter().flatten().any(|&chosen| chosen) {
        let known = Vec::from_iter(labels).join(", ");
        return Err(Error::Invalid(format!(
            "no row has the stage `{name}`; the stages are: {known}"
        )));
    }
    Ok(chosen)
}
