//! Loads a shader, so that a bad file costs only its own row.

use std::panic::{self, AssertUnwindSafe};

use shaderstat_corpora::{Module, Problem, ProblemKind};
use shaderstat_reports::Outcome;

/// Why no compiler was given a shader.
#[derive(Debug, PartialEq, Eq)]
pub struct NotLoaded {
    pub outcome: Outcome,
    pub reason: String,
}

/// The readers run in this process, where no worker stands between them and the run.
pub fn guarded(load: impl FnOnce() -> Result<Module, Problem>) -> Result<Module, NotLoaded> {
    match panic::catch_unwind(AssertUnwindSafe(load)) {
        Ok(loaded) => loaded.map_err(|problem| NotLoaded {
            outcome: match problem.kind() {
                ProblemKind::Unsupported => Outcome::Unsupported,
                _ => Outcome::Failed,
            },
            reason: problem.to_string(),
        }),
        Err(payload) => {
            let message = (payload.downcast_ref::<String>().map(String::as_str))
                .or_else(|| payload.downcast_ref().copied())
                .unwrap_or("no message");
            Err(NotLoaded {
                outcome: Outcome::Failed,
                reason: format!("a panic while loading it: {message}"),
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_reason() {
        let expected = Err(NotLoaded {
            outcome: Outcome::Failed,
            reason: "a panic while loading it: no type 7".to_owned(),
        });
        assert_eq!(guarded(|| panic!("no type 7")), expected);
        assert_eq!(guarded(|| panic!("no type {}", "7".to_owned())), expected);
    }
}
