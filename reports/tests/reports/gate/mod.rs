//! The gate.

mod defaults;
mod doubts;
mod drivers;
mod policies;
mod properties;

use crate::*;
use shaderstat_reports::Verdict::{self, CannotTell, Fail, Pass};

/// Checks the verdict under a policy, and gives its text.
#[track_caller]
fn judge(before: &str, after: &str, policy: &str, expected: Verdict) -> String {
    let report = gated(before, after, policy, |o| o.format = Some(Format::Verdict));
    assert_eq!(report.verdict(), Some(expected), "{}", report.text());
    report.text()
}

/// A log of `count` equal shaders.
fn equal(count: usize) -> String {
    log(vec!["100 inst"; count])
}
