//! The messages of `docs/worker-protocol.md`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::pipeline::ApplicationNames;
use crate::row::{Outcome, Value, hexadecimal};
use crate::text::excerpt;

/// The newest version. The harness speaks every earlier one too.
pub const VERSION: u32 = 1;

/// The first message to a worker.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Hello {
    pub protocol: u32,
    pub settings: Vec<(String, String)>,
    pub verify: bool,
    /// Asks a driver's worker for the code of every job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listing: Option<ListingPatterns>,
    /// Asks it to print [`JOB_MARK`] before each job, since the driver prints its passes.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub marks_jobs: bool,
}

/// The line of a driver's output at which a job starts.
pub const JOB_MARK: &str = "=== shaderstat: job ===";

/// Regular expressions that find machine code in what a driver prints. `docs/configuration.md` has them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ListingPatterns {
    pub start: Option<String>,
    pub end: Option<String>,
    pub ignore: Option<String>,
    pub hide: Option<String>,
    pub stage: Option<String>,
    /// Print the code that nouveau hands to its shader cache, since the driver itself prints none.
    pub nouveau_cache: bool,
}

/// One piece of machine code that an OpenGL driver printed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Listing {
    /// How many of the job's messages came before it.
    pub after_messages: usize,
    /// The driver's word for its stage, if the preset finds one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stage: Option<String>,
    pub hash: u64,
    pub lines: usize,
    /// When inspecting, its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

/// A worker's answer to a [`Hello`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Greeting {
    pub protocol: u32,
    /// Why the worker refuses its settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What the machine lacks, if that and not a setting is the cause of the error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Missing>,
    pub compiler: Option<String>,
    pub version: Option<String>,
    pub target: Option<String>,
    /// The name that the driver gives its GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub device: Option<String>,
    /// The largest kind of job that it takes.
    #[serde(skip_serializing_if = "JobKind::is_stage")]
    pub jobs: JobKind,
    /// Whether it takes a [`Partner`] with a stage.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub links: bool,
    /// Whether it may be sent a request before it has answered the last.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub queues: bool,
    pub options: BTreeMap<String, String>,
    /// The target's name for each of the protocol's stages.
    pub stages: BTreeMap<String, String>,
    /// Files that its results depend on, such as a driver that it has loaded.
    pub files: Vec<PathBuf>,
    /// The variables that it has read so far, of those that are set, if it can tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variables: Option<Vec<String>>,
    /// False if there may be other such files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cacheable: Option<bool>,
}

/// What keeps a driver's worker from starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "lowercase")]
pub enum Missing {
    #[error("the drm-shim in LD_PRELOAD was not found")]
    Shim,
    #[error("the driver does not start")]
    Driver,
}

/// Why a worker will not start, in its own words.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Refusal {
    pub reason: String,
    pub missing: Option<Missing>,
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self { reason, missing: None }
    }
}

/// What the bytes after a [`Request`] are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobKind {
    /// A SPIR-V module.
    #[default]
    Stage,
    /// A [`GlProgram`](crate::gl_program::GlProgram) as JSON.
    Program,
    /// A Vulkan pipeline as Fossilize recorded it.
    Pipeline,
}

impl JobKind {
    fn is_stage(&self) -> bool {
        *self == Self::Stage
    }
}

/// The line before the bytes of a job. Only a stage has an entry point, a stage and constants.
#[derive(Default, Serialize, Deserialize)]
pub struct Request {
    #[serde(default, skip_serializing_if = "JobKind::is_stage")]
    pub kind: JobKind,
    pub entry: String,
    pub stage: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub specialization: Vec<(u32, u64)>,
    /// The application that a stage from a fossil was recorded in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub application: Option<ApplicationNames>,
    pub size: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inspect: Option<Inspect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partner: Option<Partner>,
}

/// The other stage of a program of a vertex and a fragment shader.
#[derive(Serialize, Deserialize)]
pub struct Partner {
    pub entry: String,
    pub stage: String,
    #[serde(default)]
    pub specialization: Vec<(u32, u64)>,
    /// How many of the request's bytes, at their end, are its module.
    pub size: usize,
    /// Whether varyings match by name, as in OpenGL, and not by location.
    #[serde(default)]
    pub by_name: bool,
}

/// Asks for the code as text, and for the steps that led to it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Inspect {
    /// The step whose text is wanted, counted from zero.
    pub step: Option<usize>,
}

/// A worker's answer to a [`Request`].
#[derive(Default, Serialize, Deserialize)]
pub struct Reply {
    pub cpu_ns: Option<u64>,
    pub rows: Vec<ReplyRow>,
    /// In place of rows, the debug messages of an OpenGL driver: shader-db's lines, less the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Listing>,
    /// The variables that it has read since its greeting, of those that are set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    /// The job has no rows, because its code counts under others, as a library's may.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_code: bool,
    /// When inspecting, the name of each step and a hash of the code after it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_text: Option<String>,
    /// When inspecting, the code of the whole job, if it cannot be divided among the rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct ReplyRow {
    pub stage: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    pub outcome: Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<(String, Value)>,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "hexadecimal")]
    pub code_hash: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verification: Option<Verification>,
    /// When inspecting, the final code as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// When inspecting, one for each line of the code.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_notes: Vec<LineNote>,
    /// Lines for the user.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// What a compiler knows about one line of its code.
#[derive(Serialize, Deserialize)]
pub struct LineNote {
    /// How many registers hold a value after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<u32>,
    /// Its place in the source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Verification {
    pub checked: bool,
    /// Why the row is not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub blocks: u32,
    pub blocks_executed: u32,
}

impl Greeting {
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        match parse::<Self>(line)? {
            greeting if (1..=VERSION).contains(&greeting.protocol) => Ok(greeting),
            Self { protocol, .. } => {
                Err(format!("it speaks version {protocol}, and the newest known here is {VERSION}"))
            }
        }
    }
}

impl Reply {
    pub fn parse(line: &[u8]) -> Result<Self, String> {
        let reply: Self = parse(line)?;
        let is_empty = reply.rows.is_empty() && !reply.no_code && reply.messages.is_none();
        if is_empty { Err("a reply with no row".to_owned()) } else { Ok(reply) }
    }

    /// The reply for a shader that did not compile.
    pub fn failure(stage: &str, outcome: Outcome, reason: impl ToString) -> Self {
        let row = ReplyRow::compiled(stage, Vec::new());
        let rows = vec![ReplyRow { outcome, reason: Some(reason.to_string()), ..row }];
        Self { rows, ..Self::default() }
    }
}

impl ReplyRow {
    pub fn compiled(stage: &str, metrics: Vec<(String, Value)>) -> Self {
        let (stage, outcome, notes) = (stage.to_owned(), Outcome::Compiled, Vec::new());
        let (variant, reason, code_hash, verification, code, line_notes) = Default::default();
        Self {
            stage,
            variant,
            outcome,
            reason,
            metrics,
            code_hash,
            verification,
            code,
            line_notes,
            notes,
        }
    }
}

/// A message as it is sent.
pub fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("a message has only text for keys and paths");
    line.push(b'\n');
    line
}

fn parse<Message: DeserializeOwned>(line: &[u8]) -> Result<Message, String> {
    serde_json::from_slice(line).map_err(|cause| {
        format!("{}, in `{}`", excerpt(&cause.to_string()), excerpt(&String::from_utf8_lossy(line)))
    })
}
