//! One result as callers build and see it. Its JSON form is a line of the native format.

use serde::{Deserialize, Serialize};
use shaderstat_common::row::hexadecimal;

pub use shaderstat_common::row::{Outcome, Value};

/// What a compiler made of one stage of one shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The shader's name.
    pub shader: String,
    /// The stage as the driver prints it. Empty when it is not known.
    #[serde(default)]
    pub stage: String,
    /// Tells apart several rows of one stage, as `SIMD16` does. Usually empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub variant: String,
    /// Only rows that compiled count towards totals.
    pub outcome: Outcome,
    /// Why the row did not compile.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// Names and values in the order of the driver's line.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub metrics: Vec<(String, Value)>,
    /// Changes when the code does.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "hexadecimal")]
    pub code_hash: Option<u64>,
    /// Changes when the shader itself does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_hash: Option<String>,
    /// The compiler's CPU time. Reports add it up, so one row of each compile carries it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_ns: Option<u64>,
}

impl Row {
    /// A row that compiled and has no metrics yet.
    pub fn new(shader: impl Into<String>, stage: impl Into<String>) -> Self {
        Self {
            shader: shader.into(),
            stage: stage.into(),
            variant: String::new(),
            outcome: Outcome::Compiled,
            reason: String::new(),
            metrics: Vec::new(),
            code_hash: None,
            content_hash: None,
            cpu_ns: None,
        }
    }
}
