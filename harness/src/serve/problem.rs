//! Why a shader has no statistics.

use ash::vk;
use shaderstat_common::pipeline::{Key, describe};
use shaderstat_reports::Outcome;

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    pub outcome: Outcome,
    pub reason: String,
}

impl Problem {
    pub fn unsupported(reason: impl Into<String>) -> Self {
        Self { outcome: Outcome::Unsupported, reason: reason.into() }
    }

    pub fn failed(reason: impl ToString) -> Self {
        Self { outcome: Outcome::Failed, reason: reason.to_string() }
    }

    /// Says which part of the job has the problem.
    pub fn about(self, part: impl std::fmt::Display) -> Self {
        Self { reason: format!("{part}: {}", self.reason), ..self }
    }

    pub fn of(self, object: Key) -> Self {
        self.about(describe(object))
    }

    pub fn damaged(what: impl std::fmt::Display) -> Self {
        Self::failed(format!("damaged SPIR-V: {what}"))
    }
}

impl From<vk::Result> for Problem {
    fn from(error: vk::Result) -> Self {
        Self::failed(format!("the driver gave VK_{error:?}"))
    }
}
