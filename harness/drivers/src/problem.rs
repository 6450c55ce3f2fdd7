//! Why a shader has no statistics, or a worker does not start.

use ash::vk;
use shaderstat_common::pipeline::{Key, describe};
use shaderstat_common::protocol::Refusal;
use shaderstat_common::row::Outcome;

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

/// Keeps any [`Missing`](shaderstat_common::protocol::Missing) that is among an error's causes.
pub fn refusal(error: anyhow::Error) -> Refusal {
    Refusal { reason: format!("{error:#}"), missing: error.downcast_ref().copied() }
}
