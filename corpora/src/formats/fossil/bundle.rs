//! Gathers a pipeline and all that it needs into the list that a worker is given.

use std::{
    collections::{HashMap, HashSet, hash_map},
    fs::File,
};

use shaderstat_common::pipeline::{self, Key, Object, describe, tag};

use super::{
    folder::{Folder, Located},
    link::{MAX_LIBRARY_DEPTH, too_deep},
    payload,
};
use crate::{Problem, binary, files};

/// The most that one pipeline can reach: in all, and of that in JSON.
const MAX_BYTES: u64 = 512 << 20;
const MAX_JSON_BYTES: u64 = 32 << 20;

pub(super) fn gather(folder: &Folder, pipeline: Located) -> Result<Vec<u8>, Problem> {
    let mut bundle = Bundle {
        folder,
        files: HashMap::new(),
        added: HashSet::new(),
        entry_points: HashMap::new(),
        bytes: Vec::new(),
        code_bytes: 0,
    };
    if let Some(application) = folder.archives[pipeline.archive].application {
        let object = bundle.read(application);
        let object = object.map_err(|problem| problem.of(describe(application.entry.key())))?;
        object.write(&mut bundle.bytes);
    }
    bundle.add(pipeline, 0)?;
    Ok(bundle.bytes)
}

struct Bundle<'a> {
    folder: &'a Folder,
    files: HashMap<usize, File>,
    added: HashSet<Key>,
    /// Those of each module, by its hash.
    entry_points: HashMap<u64, Vec<binary::EntryPoint>>,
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
        let mut object = self.read(located).map_err(in_context)?;
        let references = object.references();
        let stages = payload::stages(&object).map_err(in_context)?;
        // As text it takes far less memory while its references are read.
        let mut text = Vec::new();
        object.write(&mut text);
        self.code_bytes += std::mem::take(&mut object.code).len() as u64;
        drop(object);
        self.check_size(text.len())?;
        for key in references {
            if !self.added.contains(&key) {
                self.add(self.folder.find(key, located.archive)?, depth + 1)?;
            }
        }
        for stage in stages {
            stage.check_module(self.entry_points.get(&stage.module.0)).map_err(in_context)?;
        }
        self.bytes.extend(text);
        self.added.insert(located.entry.key());
        Ok(())
    }

    fn read(&mut self, Located { archive, entry }: Located) -> Result<Object, Problem> {
        let file = match self.files.entry(archive) {
            hash_map::Entry::Occupied(open) => open.into_mut(),
            closed => closed.or_insert(files::open(&self.folder.archives[archive].path)?),
        };
        let payload = entry.read(file)?;
        if entry.tag != tag::MODULE {
            return payload::object(&payload, entry.key());
        }
        let code = binary::normalize(payload::spirv(&payload, entry.hash)?)?;
        self.entry_points.insert(entry.hash, binary::entry_points(&code)?.0);
        let info = serde_json::json!({ "codeSize": code.len() });
        Ok(Object { kind: pipeline::Kind::Module, hash: entry.hash, info, code })
    }

    fn check_size(&self, more: usize) -> Result<(), Problem> {
        let all = (self.bytes.len() + more) as u64;
        files::check_size(all, MAX_BYTES)
            .and(files::check_size(all - self.code_bytes, MAX_JSON_BYTES))
            .map_err(|problem| problem.of("all that it needs"))
    }
}
