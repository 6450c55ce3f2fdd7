//! The unit of work. The cache, time-outs, shards and lost work all go by job.

use std::borrow::Cow;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shaderstat_common::protocol::{self, JobKind};
use shaderstat_common::system::digest::{self, Digest, digest};
use shaderstat_common::system::process::Fault;
use shaderstat_common::worker::panic_message;
use shaderstat_corpora::{Module, Partner, Problem, ProblemKind, Shader};
use shaderstat_reports::{Outcome, Row};

/// Files with these extensions include no others.
const SELF_CONTAINED: [&str; 3] = ["shader_test", "spv", "foz"];

/// What a back end takes as one job, from the smallest to the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    /// One stage, as SPIR-V.
    Stage,
    /// One stage, and the stage that it is linked with if there is one.
    LinkedStage,
    /// All the stages of one OpenGL program, as source.
    Program,
    /// One pipeline of a fossil, or one stage of anything else.
    Pipeline,
    /// One of the corpus's own files, by its path.
    File,
}

/// Shaders that are compiled together. A job gives any number of rows.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    unit: Unit,
    pub shaders: &'a [&'a Shader],
    /// The input index of the job's first shader.
    pub place: usize,
}

/// A job that is loaded.
pub struct Input<'a> {
    pub job: Job<'a>,
    pub payload: Payload,
    /// Changes when the shaders do.
    pub content: Digest,
    /// Jobs with the same key get the same answer.
    pub key: Digest,
}

pub enum Payload {
    Module(Module, Option<Box<Partner>>),
    /// The bytes of a request for more than one stage.
    Whole(JobKind, Vec<u8>),
    /// An absolute path, which cannot be taken for an option.
    File(PathBuf),
}

/// Why a job has no answer.
#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    pub outcome: Outcome,
    pub reason: String,
}

impl Unit {
    /// The unit whose jobs back ends of both can take. One that does not link ignores the partner.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let larger = self.max(other);
        (self == other || larger == Self::LinkedStage).then_some(larger)
    }

    pub fn shared_by(units: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut units = units.into_iter();
        let first = units.next()?;
        units.try_fold(first, Self::shared_with)
    }

    /// The name of the job that holds this shader.
    pub fn job_name(self, shader: &Shader) -> Cow<'_, str> {
        match self {
            Self::File => shader.file_name().map_or(shader.name().into(), Cow::Owned),
            Self::Pipeline => shader.pipeline_name().unwrap_or(shader.name()).into(),
            Self::Stage | Self::LinkedStage | Self::Program => shader.name().into(),
        }
    }

    /// Divides shaders into jobs, and keeps their order.
    pub fn jobs<'a>(self, shaders: &'a [&'a Shader]) -> Result<Vec<Job<'a>>> {
        ensure!(
            self != Self::File || shaders.iter().all(|shader| shader.path().is_some()),
            "a command is given files, and the built-in corpus has none; name a folder of shaders"
        );
        let is_one_job = |a: &&Shader, b: &&Shader| match self {
            Self::Stage | Self::LinkedStage => false,
            Self::Pipeline => a.shares_pipeline(b),
            Self::Program | Self::File => self.job_name(a) == self.job_name(b),
        };
        let (mut jobs, mut place) = (Vec::new(), 0);
        for shaders in shaders.chunk_by(is_one_job) {
            // Only a replay makes a library on its own as well as for those that link it.
            if self >= Self::Pipeline || !shaders[0].is_linked_library() {
                jobs.push(Job { unit: self, shaders, place });
            }
            place += shaders.len();
        }
        Ok(jobs)
    }
}

impl<'a> Job<'a> {
    pub fn name(&self) -> Cow<'a, str> {
        self.unit.job_name(self.shaders[0])
    }

    pub fn is_pipeline(&self) -> bool {
        self.unit == Unit::Pipeline && self.shaders[0].pipeline_name().is_some()
    }

    /// Empty for the built-in corpus.
    pub fn path(&self) -> &'a Path {
        self.shaders[0].path().unwrap_or(Path::new(""))
    }

    /// The names of its shaders: the job's own, or one for each entry point or pipeline in it.
    pub fn parts(&self) -> impl Iterator<Item = &'a str> {
        self.shaders.chunk_by(|a, b| a.name() == b.name()).map(|same| same[0].name())
    }

    pub fn load(self) -> Result<Input<'a>, Failure> {
        let (payload, content, key) = match self.unit {
            Unit::Pipeline if self.is_pipeline() => {
                let bytes = catching_panics(|| self.shaders[0].load_pipeline())?;
                let content = digest([&bytes]);
                (Payload::Whole(JobKind::Pipeline, bytes), content, content)
            }
            Unit::Stage | Unit::LinkedStage | Unit::Pipeline => {
                let module = catching_panics(|| self.shaders[0].load())?;
                let content = Digest::from_bytes(*module.content_hash().as_bytes());
                // A partner that cannot be loaded fails in its own row, and this stage goes unlinked.
                let load_partner = || catching_panics(|| self.shaders[0].load_partner()).ok()?;
                let partner = (self.unit == Unit::LinkedStage).then(load_partner).flatten();
                let mut key = content;
                // A driver may go by the application's names.
                if let Some(names) = module.application() {
                    key = digest([key.as_bytes(), &protocol::line(names)[..]]);
                }
                if let Some(Partner { module, by_name }) = &partner {
                    let by_name = &[(*by_name).into()][..];
                    key = digest([key.as_bytes(), module.content_hash().as_bytes(), by_name]);
                }
                (Payload::Module(module, partner.map(Box::new)), content, key)
            }
            Unit::Program => {
                let program = catching_panics(|| self.shaders[0].load_gl_program())?;
                let bytes = serde_json::to_vec(&program).map_err(Failure::failed)?;
                let content = digest([&bytes]);
                (Payload::Whole(JobKind::Program, bytes), content, content)
            }
            Unit::File => {
                let unreadable = |cause| Failure::failed(format!("cannot be read: {cause}"));
                if !self.path().metadata().map_err(unreadable)?.is_file() {
                    return Err(Failure::failed("not a regular file"));
                }
                let content = self.with_includes(digest::of_file(self.path()).map_err(unreadable)?);
                // A command may go by a file's name, as it does by the extension.
                let key =
                    digest([&*self.name(), &content.to_hex()].into_iter().chain(self.parts()));
                (Payload::File(std::path::absolute(self.path()).map_err(unreadable)?), content, key)
            }
        };
        Ok(Input { job: self, payload, content, key })
    }

    fn with_includes(&self, file: Digest) -> Digest {
        let extension = self.path().extension().unwrap_or_default();
        if SELF_CONTAINED.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            return file;
        }
        let sources = self.shaders.iter().flat_map(|shader| shader.fingerprint());
        digest(sources.map(|source| *source.hash.as_bytes()).chain([*file.as_bytes()]))
    }
}

impl Input<'_> {
    /// Empty unless the job is a file.
    pub fn path(&self) -> &Path {
        if let Payload::File(path) = &self.payload { path } else { Path::new("") }
    }

    /// A measure of the shaders' size, by which the smallest example is chosen.
    pub fn size(&self) -> usize {
        match &self.payload {
            Payload::Module(module, _) => module.spirv().len(),
            Payload::Whole(_, bytes) => bytes.len(),
            Payload::File(_) => 0,
        }
    }

    /// A compiler that reads the file itself may have seen a later version than this.
    pub fn is_outdated(&self) -> bool {
        matches!(self.payload, Payload::File(_))
            && !self.job.load().is_ok_and(|now| now.key == self.key)
    }
}

impl Failure {
    pub fn failed(reason: impl ToString) -> Self {
        Self { outcome: Outcome::Failed, reason: reason.to_string() }
    }

    pub fn row(&self, name: &str, stage: &str) -> Row {
        let mut row = Row::new(name, stage);
        (row.outcome, row.reason) = (self.outcome, self.reason.clone());
        row
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self { outcome: fault.outcome(), reason: fault.to_string() }
    }
}

/// The readers of shaders run in this process, so a panic in one would otherwise end the run.
fn catching_panics<T>(load: impl FnOnce() -> Result<T, Problem>) -> Result<T, Failure> {
    match panic::catch_unwind(AssertUnwindSafe(load)) {
        Ok(Err(problem)) if problem.kind() == ProblemKind::Unsupported => {
            Err(Failure { outcome: Outcome::Unsupported, reason: problem.to_string() })
        }
        Ok(Err(problem)) if problem.kind() == ProblemKind::TimedOut => {
            Err(Failure { outcome: Outcome::TimedOut, reason: format!("{problem} (--timeout)") })
        }
        Ok(Err(problem)) if problem.kind() == ProblemKind::Crashed => {
            Err(Failure { outcome: Outcome::Crashed, reason: problem.to_string() })
        }
        Ok(loaded) => loaded.map_err(Failure::failed),
        Err(panic) => {
            Err(Failure::failed(format!("a panic while loading it: {}", panic_message(&*panic))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_linked_and_unlinked_stages_share_jobs_with_another_unit() {
        use Unit::*;
        assert_eq!(Stage.shared_with(LinkedStage), Some(LinkedStage));
        assert_eq!(LinkedStage.shared_with(Stage), Some(LinkedStage));
        assert_eq!(Program.shared_with(Program), Some(Program));
        assert_eq!(LinkedStage.shared_with(Program), None);
        assert_eq!(Stage.shared_with(Pipeline), None);
    }

    #[test]
    fn a_panic_becomes_a_reason() {
        let expected: Result<(), _> = Err(Failure::failed("a panic while loading it: no type 7"));
        assert_eq!(catching_panics(|| panic!("no type 7")), expected);
        assert_eq!(catching_panics(|| panic!("no type {}", "7".to_owned())), expected);
    }
}
