//! The way to one stage of a pipeline, and to the whole of that pipeline.

use std::sync::Arc;

use shaderstat_common::pipeline::{ApplicationNames, describe, tag};

use super::{
    bundle,
    folder::{Folder, Located},
    payload,
    stage::PipelineStage,
};
use crate::{Module, Problem, Stage, binary, files};

#[derive(Clone, Debug)]
pub(crate) struct Code {
    pub(super) pipeline: Arc<Pipeline>,
    pub(super) stage: Arc<StageRecord>,
}

#[derive(Debug)]
pub(super) struct Pipeline {
    pub folder: Arc<Folder>,
    pub located: Located,
    /// Whether this is a library that another pipeline links.
    pub is_linked: bool,
}

/// A stage, which the pipelines that link its library share.
#[derive(Debug)]
pub(super) struct StageRecord {
    pub stage: Stage,
    archive: usize,
    /// The stage as it was recorded, less its specialisation.
    record: PipelineStage,
    specialization: Result<Vec<(u32, u64)>, Problem>,
}

impl StageRecord {
    pub fn new(mut record: PipelineStage, archive: usize) -> Result<Self, Problem> {
        let specialization = record.take_specialization();
        Ok(Self { stage: record.known_stage()?, archive, record, specialization })
    }
}

impl Code {
    pub fn read(&self) -> Result<Module, Problem> {
        let (folder, StageRecord { stage, archive, record, specialization }) =
            (&self.pipeline.folder, &*self.stage);
        if record.module.0 == 0 {
            record.check_module(None)?;
        }
        let module = folder.find((tag::MODULE, record.module.0), *archive)?;
        let read = || {
            let code = binary::normalize(payload::spirv(&self.payload(module)?, record.module.0)?)?;
            Ok((binary::entry_points(&code)?.0, code))
        };
        let (entry_points, code) =
            read().map_err(|problem: Problem| problem.of(describe(module.entry.key())))?;
        record.check_module(Some(&entry_points))?;
        let module = Module::new(*stage, &record.name, code);
        Ok(module.specialized(specialization.clone()?).of_application(self.application()?))
    }

    pub fn module_size(&self) -> Option<u64> {
        let key = (tag::MODULE, self.stage.record.module.0);
        Some(self.pipeline.folder.find(key, self.stage.archive).ok()?.entry.size.into())
    }

    fn application(&self) -> Result<Option<ApplicationNames>, Problem> {
        let Pipeline { folder, located, .. } = &*self.pipeline;
        let Some(found) = folder.archives[located.archive].application else { return Ok(None) };
        let names = self.payload(found).and_then(|payload| payload::application_names(&payload));
        names.map(Some).map_err(|problem| problem.of(describe(found.entry.key())))
    }

    fn payload(&self, Located { archive, entry }: Located) -> Result<Vec<u8>, Problem> {
        entry.read(files::open(&self.pipeline.folder.archives[archive].path)?)
    }

    pub fn read_pipeline(&self) -> Result<Vec<u8>, Problem> {
        bundle::gather(&self.pipeline.folder, self.pipeline.located)
    }

    pub fn is_in_pipeline_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.pipeline, &other.pipeline)
    }

    pub fn is_linked_library(&self) -> bool {
        self.pipeline.is_linked
    }
}
