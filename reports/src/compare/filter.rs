//! Chooses the rows that the user asked for.

use super::applications::Applications;
use crate::stage::{self, StageKey};
use crate::text::some_of;
use crate::{Error, Options, Table};
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// The rows that `--stage` and the list of applications choose.
pub struct Filter<'a> {
    tables: [&'a Table; 2],
    /// For each side, whether each of its stages is chosen.
    stages: Option<[Vec<bool>; 2]>,
    /// Whether each application is chosen.
    applications: Option<(&'a Applications, Vec<bool>)>,
    pub unknown_applications: Vec<String>,
}

impl<'a> Filter<'a> {
    pub fn new(
        tables: [&'a Table; 2],
        options: &Options,
        applications: &'a OnceLock<Applications>,
    ) -> Result<Self, Error> {
        let stages = options.stage.as_deref().map(|name| stages(tables, name)).transpose()?;
        let mut filter =
            Self { tables, stages, applications: None, unknown_applications: Vec::new() };
        let naming = options.naming();
        let wanted: Vec<String> =
            options.applications.iter().map(|name| naming.application(name).into()).collect();
        if !wanted.is_empty() {
            let all = applications.get_or_init(|| Applications::new(tables, naming));
            filter
                .unknown_applications
                .extend(wanted.iter().filter(|name| !all.names.contains(name)).cloned());
            if filter.unknown_applications.len() == wanted.len() {
                let (wanted, known) = (wanted.join("` or `"), some_of(all.names.iter().cloned()));
                return Err(Error::Invalid(format!(
                    "there is no application `{wanted}`; there are {known}"
                )));
            }
            filter.applications =
                Some((all, all.names.iter().map(|name| wanted.contains(name)).collect()));
        }
        Ok(filter)
    }

    #[inline]
    pub fn accepts(&self, side: usize, row: u32) -> bool {
        let stage = self.tables[side].stage_ids[row as usize] as usize;
        self.stages.as_ref().is_none_or(|chosen| chosen[side][stage])
            && self
                .applications
                .as_ref()
                .is_none_or(|(all, chosen)| chosen[all.of(self.tables, side, row)])
    }
}

/// For each of a table's stages, whether a name chooses it. Any spelling of a stage does, and a
/// stage without a variant chooses all its variants.
pub fn stages_named(table: &Table, name: &str) -> Vec<bool> {
    let wanted = StageKey::new(name, "");
    let matches = |id| {
        let spelled = table.stage_by_id(id);
        let stage = StageKey::new(spelled.0, spelled.1);
        let same = stage.name == wanted.name
            && (wanted.variant.is_empty() || stage.variant == wanted.variant);
        same || stage::label(spelled) == name
    };
    (0..table.stages.len() as u32).map(matches).collect()
}

fn stages(tables: [&Table; 2], name: &str) -> Result<[Vec<bool>; 2], Error> {
    let chosen = tables.map(|table| stages_named(table, name));
    if !chosen.iter().flatten().any(|&chosen| chosen) {
        let all =
            tables.iter().flat_map(|it| (0..it.stages.len() as u32).map(|id| it.stage_by_id(id)));
        let labels = BTreeSet::from_iter(all.map(stage::label).filter(|label| !label.is_empty()));
        let known = Vec::from_iter(labels).join(", ");
        return Err(Error::Invalid(format!(
            "no row has the stage `{name}`; the stages are: {known}"
        )));
    }
    Ok(chosen)
}
