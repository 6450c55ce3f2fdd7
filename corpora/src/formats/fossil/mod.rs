//! Fossilize archives. Each stage of each pipeline is a shader; its module is read when it is loaded.

mod archive;
mod link;
mod payload;

use std::{collections::HashMap, fs::File, path::Path, sync::Arc};

use rayon::prelude::*;

use super::{Listed, Listing, Part, Source};
use crate::binary::{self, EntryPoint};
use crate::{Module, Problem, Stage, files, formats::ShaderFile};
use archive::Entry;
use link::{Key, Pipeline};

const MODULE_TAG: u64 = 4;
/// Graphics, compute and ray tracing.
const PIPELINE_TAGS: [u64; 3] = [6, 7, 9];
const MAX_SHADERS: usize = 4_000_000;

/// The way to one stage's code.
#[derive(Debug)]
pub(crate) struct Code {
    module: Entry,
    entry: String,
    specialization: Vec<(u32, u64)>,
}

pub(super) fn list(file: &ShaderFile) -> Result<Listing, Problem> {
    let index = archive::index(files::open(&file.path)?)?;
    let with_tag =
        |tags: &'static [u64]| index.entries.iter().filter(|entry| tags.contains(&entry.tag));
    let modules: HashMap<u64, &Entry> =
        with_tag(&[MODULE_TAG]).map(|entry| (entry.hash, entry)).collect();
    let read = |input: &Result<File, Problem>, entry: &Entry| {
        let input = input.as_ref().map_err(Problem::clone)?;
        let record = payload::pipeline(&entry.read(input)?, entry.hash)?;
        Ok(Pipeline {
            stages: record
                .stages
                .iter()
                .map(|stage| resolve(stage, &modules))
                .collect::<Result<_, _>>()?,
            libraries: record.libraries.iter().map(|library| (entry.tag, library.0)).collect(),
        })
    };
    // A corpus is often one huge archive. Each thread needs a position in it of its own.
    let pipelines: Vec<(Key, _)> = Vec::from_iter(with_tag(&PIPELINE_TAGS))
        .into_par_iter()
        .map_init(
            || files::open(&file.path),
            |input, entry| ((entry.tag, entry.hash), read(input, entry)),
        )
        .collect();

    let mut listing = Listing::default();
    let mut uses = HashMap::new();
    for ((_, hash), stages) in link::link(&pipelines) {
        let stages = match stages {
            Ok(stages) => {
                stages.into_iter().map(|(stage, source)| (Some(*stage), source.clone())).collect()
            }
            Err(problem) => {
                vec![(None, Source::Refused(problem.of(format_args!("pipeline {hash:016x}"))))]
            }
        };
        for (stage, source) in stages {
            // A ray tracing pipeline can have many shaders of one stage.
            let suffix =
                match *uses.entry((hash, stage)).and_modify(|count| *count += 1).or_insert(1) {
                    1 => format!("{hash:016x}"),
                    count => format!("{hash:016x}.{count}"),
                };
            listing.shaders.push(Listed { suffix: Some(suffix), stage, source });
        }
        if listing.shaders.len() > MAX_SHADERS {
            return Err(Problem::failed(format!("more than the limit of {MAX_SHADERS} shaders")));
        }
    }
    if index.is_cut_off {
        listing.notes.push("the last entry is cut off, and is left out".to_owned());
    }
    if index.stray_bytes > 0 {
        // A row of its own, because nobody can tell what was there.
        let problem = Problem::failed(format!(
            "{} damaged bytes belong to no entry; pipelines may be missing",
            index.stray_bytes
        ));
        listing.shaders.push(Listed {
            suffix: None,
            stage: None,
            source: Source::Refused(problem),
        });
    }
    if listing.shaders.is_empty() {
        listing.notes.push("no pipeline in it has a shader".to_owned());
    }
    Ok(listing)
}

fn resolve(
    record: &payload::PipelineStage,
    modules: &HashMap<u64, &Entry>,
) -> Result<(Stage, Source), Problem> {
    let stage = Stage::find(|stage| stage.vulkan_flag() == record.stage && record.stage != 0);
    let stage = stage
        .ok_or_else(|| Problem::unsupported(format!("stage {:#x} is not known", record.stage)))?;
    let code = match (modules.get(&record.module.0), record.module.0) {
        (Some(&&module), _) => record.specialization().map(|specialization| Code {
            module,
            entry: record.name.clone(),
            specialization,
        }),
        (None, 0) => Err(Problem::unsupported("the stage has a module identifier, but no code")),
        (None, hash) => Err(Problem::failed(format!("module {hash:016x} is not in the archive"))),
    };
    Ok((
        stage,
        code.map_or_else(Source::Refused, |code| Source::Stored(Part::Fossil(Arc::new(code)))),
    ))
}

impl Code {
    pub(super) fn read(&self, path: &Path, stage: Stage) -> Result<Module, Problem> {
        let read = || {
            let code = binary::normalize(payload::spirv(
                &self.module.read(files::open(path)?)?,
                self.module.hash,
            )?)?;
            if !binary::entry_points(&code)?
                .0
                .contains(&EntryPoint { stage, name: self.entry.clone() })
            {
                return Err(Problem::failed(format!(
                    "it has no {stage} entry point named `{}`",
                    self.entry
                )));
            }
            Ok(code)
        };
        let code = read().map_err(|problem: Problem| {
            problem.of(format_args!("module {:016x}", self.module.hash))
        })?;
        Ok(Module::new(stage, &self.entry, code).specialized(self.specialization.clone()))
    }
}
