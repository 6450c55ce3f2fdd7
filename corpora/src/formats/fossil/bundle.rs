//! Gathers a pipeline and all that it needs into the list that a worker is given.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use shaderstat_common::pipeline::{Key, describe, tag};

use super::{
    folder::{Folder, Located},
    link::{MAX_LIBRARY_DEPTH, too_deep},
    unpacked::Unpacked,
};
use crate::{Problem, binary::EntryPoint, files};

/// The most that one pipeline can reach: in all, and of that in JSON.
const MAX_BYTES: u64 = 512 << 20;
const MAX_JSON_BYTES: u64 = 32 << 20;

pub(super) fn gather(folder: &Arc<Folder>, pipeline: Located) -> Result<Vec<u8>, Problem> {
    let mut bundle = Bundle { folder, added: HashMap::new(), bytes: Vec::new(), code_bytes: 0 };
    if let Some(application) = folder.archives[pipeline.archive].application {
        bundle.add(application, 1)?;
    }
    bundle.add(pipeline, 0)?;
    Ok(bundle.bytes)
}

struct Bundle<'a> {
    folder: &'a Arc<Folder>,
    /// The objects in the bundle. A module has its entry points.
    added: HashMap<Key, Vec<EntryPoint>>,
    bytes: Vec<u8>,
    code_bytes: u64,
}

impl Bundle<'_> {
    /// Adds an object after all that it refers to.
    fn add(&mut self, located: Located, depth: usize) -> Result<(), Problem> {
        // Below the deepest library are a pipeline layout, a set layout and a sampler.
        if depth > MAX_LIBRARY_DEPTH + 3 {
            return Err(too_deep());
        }
        let in_context = |problem: Problem| match depth {
            0 => problem,
            _ => problem.of(describe(located.entry.key())),
        };
        let object = match depth {
            0 => Unpacked::read(self.folder, located).map(Rc::new),
            _ => Unpacked::shared(self.folder, located),
        };
        let object = object.map_err(in_context)?;
        self.code_bytes += object.code_bytes as u64;
        self.check_size(object.bytes.len())?;
        for key in &object.references {
            if !self.added.contains_key(key) {
                self.add(self.folder.find(*key, located.archive)?, depth + 1)?;
            }
        }
        for stage in &object.stages {
            let entry_points = self.added.get(&(tag::MODULE, stage.module.0));
            stage.check_module(entry_points).map_err(in_context)?;
        }
        self.bytes.extend(&object.bytes);
        self.added.insert(located.entry.key(), object.entry_points.clone());
        Ok(())
    }

    fn check_size(&self, more: usize) -> Result<(), Problem> {
        let all = (self.bytes.len() + more) as u64;
        files::check_size(all, MAX_BYTES)
            .and(files::check_size(all - self.code_bytes, MAX_JSON_BYTES))
            .map_err(|problem| problem.of("all that it needs"))
    }
}
