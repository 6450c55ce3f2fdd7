//! Fossilize archives. Each stage of each pipeline is a shader, which also leads to its whole
//! pipeline. Modules and other objects are read when one of the two is loaded.

mod archive;
mod bundle;
mod code;
mod folder;
mod link;
mod payload;
mod stage;
mod summary;
mod unpacked;

use std::{collections::HashMap, fs::File, path::Path, sync::Arc};

use rayon::prelude::*;

pub(crate) use code::Code;
pub use summary::ArchiveSummary;

use super::{Listed, Listing, Locator, Source};
use crate::{Problem, files};
use code::{Pipeline, StageRecord};
use folder::{Folder, Located};
use link::{Linker, StagesAndLibraries};

const MAX_SHADERS: usize = 4_000_000;

/// Lists each of these archives, which are in one folder and may depend on each other.
pub(crate) fn list(paths: &[&Path]) -> Vec<Result<Listing, Problem>> {
    let (folder, pipelines, mut listings) = Folder::index(paths);
    let folder = Arc::new(folder);
    // A corpus is often one huge archive. Each thread needs a position in it of its own.
    let pipelines: Vec<_> = pipelines
        .into_par_iter()
        .map_init(|| None, |open, located| (located, read_pipeline(&folder, located, open)))
        .collect();
    let linker = Linker::new(&pipelines);
    for of_archive in pipelines.chunk_by(|(a, _), (b, _)| a.archive == b.archive) {
        let listing = &mut listings[of_archive[0].0.archive];
        match (shaders(&folder, of_archive, &linker), &mut *listing) {
            (Ok(shaders), Ok(listing)) => _ = listing.shaders.splice(..0, shaders),
            (Err(problem), _) => *listing = Err(problem),
            (_, Err(_)) => {}
        }
    }
    for listing in listings.iter_mut().flatten() {
        if listing.shaders.is_empty() && listing.notes.is_empty() {
            listing.notes.push("no pipeline in it has a shader".to_owned());
        }
    }
    listings
}

/// `open` is the archive that this thread read last.
fn read_pipeline(
    folder: &Folder,
    pipeline: Located,
    open: &mut Option<(usize, File)>,
) -> link::Read {
    let Located { archive, entry } = pipeline;
    let (_, file) = match open {
        Some(open) if open.0 == archive => open,
        _ => open.insert((archive, files::open(&folder.archives[archive].path)?)),
    };
    let record = payload::pipeline(&entry.read(file)?, entry.hash)?;
    let stages =
        record.stages.into_iter().map(|stage| StageRecord::new(stage, archive).map(Arc::new));
    let libraries = record.libraries.iter().map(|hash| folder.find((entry.tag, hash.0), archive));
    Ok(StagesAndLibraries {
        stages: stages.collect::<Result<_, _>>()?,
        libraries: libraries.collect::<Result<_, _>>()?,
    })
}

fn shaders(
    folder: &Arc<Folder>,
    pipelines: &[(Located, link::Read)],
    linker: &Linker,
) -> Result<Vec<Listed>, Problem> {
    let (mut shaders, mut uses) = (Vec::new(), HashMap::new());
    for &(located, _) in pipelines {
        let (hash, is_linked) = (located.entry.hash, linker.is_linked(&located));
        let pipeline = Arc::new(Pipeline { folder: folder.clone(), located, is_linked });
        let listed = |stage: &Arc<StageRecord>| {
            let code = Code { pipeline: pipeline.clone(), stage: stage.clone() };
            (Some(stage.stage), Source::Stored(Locator::Fossil(code)))
        };
        let stages = match linker.stages(&located) {
            // The stages of a linked library are listed under the pipelines that link it, and one
            // of them stands for the library itself.
            Ok(stages) => Vec::from_iter(
                stages.into_iter().take(if is_linked { 1 } else { usize::MAX }).map(listed),
            ),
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
            shaders.push(Listed { suffix: Some(suffix), stage, source });
        }
        if shaders.len() > MAX_SHADERS {
            return Err(Problem::failed(format!("more than the limit of {MAX_SHADERS} shaders")));
        }
    }
    Ok(shaders)
}
