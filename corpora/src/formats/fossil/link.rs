//! Gives each pipeline the stages of its libraries.

use std::collections::{HashMap, HashSet};

use crate::{Problem, Stage, formats::Source};

const MAX_LIBRARY_DEPTH: usize = 16;
/// The most stages and libraries that one pipeline can reach.
const MAX_PARTS: usize = 65_536;

/// An entry's tag and hash.
pub(super) type Key = (u64, u64);

pub(super) struct Pipeline {
    pub stages: Vec<(Stage, Source)>,
    pub libraries: Vec<Key>,
}

type Read = Result<Pipeline, Problem>;
type Stages<'a> = Vec<&'a (Stage, Source)>;

/// The stages of each pipeline, in order. A library that another pipeline links is left out, since
/// its stages would be counted twice.
pub(super) fn link(
    pipelines: &[(Key, Read)],
) -> impl Iterator<Item = (Key, Result<Stages<'_>, Problem>)> {
    let by_key: HashMap<Key, &Read> = pipelines.iter().map(|(key, read)| (*key, read)).collect();
    let linked: HashSet<Key> = pipelines
        .iter()
        .flat_map(|(_, read)| read)
        .flat_map(|pipeline| &pipeline.libraries)
        .copied()
        .collect();
    pipelines.iter().filter_map(move |(key, read)| {
        let mut linker = Linker { by_key: &by_key, stages: Vec::new(), parts: 0 };
        let stages = linker.add(read, 0).map(|()| linker.stages);
        (stages.is_err() || !linked.contains(key)).then_some((*key, stages))
    })
}

struct Linker<'map, 'a> {
    by_key: &'map HashMap<Key, &'a Read>,
    stages: Stages<'a>,
    parts: usize,
}

impl<'a> Linker<'_, 'a> {
    fn add(&mut self, read: &'a Read, depth: usize) -> Result<(), Problem> {
        let pipeline = read.as_ref().map_err(|problem| {
            if depth == 0 { problem.clone() } else { problem.of("a library") }
        })?;
        self.parts += pipeline.stages.len() + pipeline.libraries.len();
        if depth > MAX_LIBRARY_DEPTH {
            return Err(Problem::failed(format!(
                "its libraries form a cycle, or nest more than {MAX_LIBRARY_DEPTH} deep"
            )));
        }
        if self.parts > MAX_PARTS {
            return Err(Problem::failed(format!(
                "more than the limit of {MAX_PARTS} stages and libraries"
            )));
        }
        self.stages.extend(&pipeline.stages);
        for key in &pipeline.libraries {
            let library = self.by_key.get(key).ok_or_else(|| {
                Problem::failed(format!("library {:016x} is not in the archive", key.1))
            })?;
            self.add(library, depth + 1)?;
        }
        Ok(())
    }
}
