//! An entry as a worker is given it. Pipelines share most objects, so each thread keeps the latest.

use std::{
    cell::RefCell,
    collections::HashMap,
    rc::Rc,
    sync::{Arc, Weak},
};

use shaderstat_common::pipeline::{Key, Kind, Object, tag};

use super::{
    folder::{Folder, Located},
    payload,
    stage::PipelineStage,
};
use crate::{Problem, binary, files};

/// A thread forgets all that it keeps once that passes this size.
const MAX_KEPT_BYTES: usize = 8 << 20;

pub(super) struct Unpacked {
    /// A line of JSON, which takes far less memory than its tree, and then a module's code.
    pub bytes: Vec<u8>,
    pub code_bytes: usize,
    pub references: Vec<Key>,
    pub stages: Vec<PipelineStage>,
    /// Empty unless the object is a module.
    pub entry_points: Vec<binary::EntryPoint>,
}

#[derive(Default)]
struct Kept {
    folder: Weak<Folder>,
    /// By the place of the archive in the folder, and the entry's key.
    objects: HashMap<(usize, Key), Rc<Unpacked>>,
    bytes: usize,
}

thread_local! {
    static KEPT: RefCell<Kept> = RefCell::default();
}

impl Unpacked {
    /// For an object that other pipelines may need too.
    pub fn shared(folder: &Arc<Folder>, located: Located) -> Result<Rc<Self>, Problem> {
        KEPT.with_borrow_mut(|kept| {
            if kept.folder.as_ptr() != Arc::as_ptr(folder) || kept.bytes > MAX_KEPT_BYTES {
                *kept = Kept { folder: Arc::downgrade(folder), ..Kept::default() };
            }
            let place = (located.archive, located.entry.key());
            if let Some(object) = kept.objects.get(&place) {
                return Ok(object.clone());
            }
            let object = Rc::new(Self::read(folder, located)?);
            kept.bytes += object.bytes.len();
            kept.objects.insert(place, object.clone());
            Ok(object)
        })
    }

    pub fn read(folder: &Folder, Located { archive, entry }: Located) -> Result<Self, Problem> {
        let payload = entry.read(files::open(&folder.archives[archive].path)?)?;
        let (object, entry_points) = if entry.tag == tag::MODULE {
            let code = binary::normalize(payload::spirv(&payload, entry.hash)?)?;
            let entry_points = binary::entry_points(&code)?.0;
            let info = serde_json::json!({ "codeSize": code.len() });
            (Object { kind: Kind::Module, hash: entry.hash, info, code }, entry_points)
        } else {
            (payload::object(&payload, entry.key())?, Vec::new())
        };
        let mut bytes = Vec::new();
        object.write(&mut bytes);
        let (references, stages) = match object.kind {
            Kind::Application => Default::default(),
            _ => (object.references(), payload::stages(&object)?),
        };
        Ok(Self { bytes, code_bytes: object.code.len(), references, stages, entry_points })
    }
}
