//! Creates a recorded pipeline, after the objects that it needs.

use std::collections::HashMap;

use ash::vk::{self, Handle};
use shaderstat_common::pipeline::Key;
use shaderstat_common::system::digest::Digest;

use super::objects::Objects;
use super::{Driver, Executable};
use crate::problem::Result;
use crate::vulkan::recorded::{self, RecordedObject, Recording};

/// The objects that are kept between pipelines are dropped once their recordings pass this size.
const MAX_KEPT_BYTES: usize = 16 << 20;

/// The objects of earlier pipelines, so that a library is compiled once for all that link it.
pub struct Kept {
    objects: Objects,
    handles: HashMap<Digest, u64>,
    bytes: usize,
    /// Whether its libraries hold their code as text.
    with_text: bool,
}

/// What came of a pipeline.
pub struct Replayed {
    pub executables: Vec<Executable>,
    /// It leaves out the pipeline's libraries and other objects.
    pub cpu_ns: u64,
}

impl Driver {
    pub fn replay(&mut self, recording: Recording, with_text: bool) -> Result<Replayed> {
        let is_usable = |kept: &Kept| kept.bytes < MAX_KEPT_BYTES && kept.with_text == with_text;
        let mut kept = self.kept.take().filter(is_usable).unwrap_or_else(|| Kept {
            objects: Objects::new(&self.device),
            handles: HashMap::new(),
            bytes: 0,
            with_text,
        });
        let replayed = self.replay_with(&mut kept, recording);
        self.kept = Some(kept);
        replayed
    }

    /// Makes the next pipeline compile its libraries again.
    pub fn forget_objects(&mut self) {
        self.kept = None;
    }

    fn replay_with(&self, kept: &mut Kept, recording: Recording) -> Result<Replayed> {
        let mut made = HashMap::new();
        for part in recording.dependencies {
            let key = part.object.key();
            let handle = match kept.handles.get(&part.identity) {
                Some(&handle) => handle,
                None => self.make_kept(part, &made, kept).map_err(|problem| problem.of(key))?.0,
            };
            made.insert(key, handle);
        }
        let (part, with_text) = (recording.pipeline, kept.with_text);
        let mut own = Objects::new(&self.device);
        let (handle, cpu_ns) = if recorded::is_library(&part.object.info) {
            self.make_kept(part, &made, kept)?
        } else {
            self.make(part, &made, &mut own, with_text)?
        };
        let executables = self.executables(vk::Pipeline::from_raw(handle), None, with_text)?;
        Ok(Replayed { executables, cpu_ns })
    }

    fn make_kept(
        &self,
        part: RecordedObject,
        made: &HashMap<Key, u64>,
        kept: &mut Kept,
    ) -> Result<(u64, u64)> {
        let identity = part.identity;
        kept.bytes += part.bytes;
        let (handle, cpu_ns) = self.make(part, made, &mut kept.objects, kept.with_text)?;
        kept.handles.insert(identity, handle);
        Ok((handle, cpu_ns))
    }
}
