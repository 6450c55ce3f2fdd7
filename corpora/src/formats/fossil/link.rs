//! Gives each pipeline the stages of its libraries.

use std::{collections::HashMap, sync::Arc};

use shaderstat_common::pipeline::Key;

use super::{StageRecord, folder::Located};
use crate::Problem;

pub(super) const MAX_LIBRARY_DEPTH: usize = 16;
/// The most stages and libraries that one pipeline can reach.
const MAX_PARTS: usize = 65_536;

/// A pipeline's own stages, and the libraries that it names.
pub(super) struct StagesAndLibraries {
    pub stages: Vec<Arc<StageRecord>>,
    pub libraries: Vec<Located>,
}

pub(super) type Read = Result<StagesAndLibraries, Problem>;

/// The pipelines of a folder.
pub(super) struct Linker<'a> {
    /// For each archive and key, the pipeline and whether another pipeline links it.
    pipelines: HashMap<(usize, Key), (&'a Read, bool)>,
}

fn place(located: &Located) -> (usize, Key) {
    (located.archive, located.entry.key())
}

impl<'a> Linker<'a> {
    pub fn new(all: &'a [(Located, Read)]) -> Self {
        let mut pipelines: HashMap<_, _> =
            all.iter().map(|(located, read)| (place(located), (read, false))).collect();
        for library in all.iter().flat_map(|(_, read)| read).flat_map(|parts| &parts.libraries) {
            pipelines.entry(place(library)).and_modify(|(_, is_linked)| *is_linked = true);
        }
        Self { pipelines }
    }

    pub fn is_linked(&self, pipeline: &Located) -> bool {
        self.pipelines[&place(pipeline)].1
    }

    /// A pipeline's own stages, then those of its libraries.
    pub fn stages(&self, pipeline: &Located) -> Result<Vec<&'a Arc<StageRecord>>, Problem> {
        let mut stages = Vec::new();
        self.add(pipeline, 0, &mut 0, &mut stages).map(|()| stages)
    }

    fn add(
        &self,
        pipeline: &Located,
        depth: usize,
        count: &mut usize,
        stages: &mut Vec<&'a Arc<StageRecord>>,
    ) -> Result<(), Problem> {
        let parts = self.pipelines[&place(pipeline)].0.as_ref().map_err(|problem| {
            if depth == 0 { problem.clone() } else { problem.of("a library") }
        })?;
        *count += parts.stages.len() + parts.libraries.len();
        if depth > MAX_LIBRARY_DEPTH {
            return Err(too_deep());
        }
        if *count > MAX_PARTS {
            return Err(Problem::failed(format!(
                "more than the limit of {MAX_PARTS} stages and libraries"
            )));
        }
        stages.extend(&parts.stages);
        parts.libraries.iter().try_for_each(|library| self.add(library, depth + 1, count, stages))
    }
}

pub(super) fn too_deep() -> Problem {
    Problem::failed(format!(
        "its libraries form a cycle, or nest more than {MAX_LIBRARY_DEPTH} deep"
    ))
}
