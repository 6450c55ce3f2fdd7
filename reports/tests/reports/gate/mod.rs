//! The gate.

mod budgets;
mod coverage;
mod damage;
mod defaults;
mod doubts;
mod drivers;
mod policies;
mod properties;
mod repeats;
mod roles;
mod widths;

use crate::*;
use shaderstat_reports::Verdict::{self, CannotTell, Fail, Pass};

/// Checks the verdict under a policy, and gives its text.
#[track_caller]
fn judge(before: &str, after: &str, policy: &str, expected: Verdict) -> String {
    let report = gated(before, after, policy, |o| o.format = Some(Format::Verdict));
    assert_eq!(report.verdict(), Some(expected), "{}", report.text());
    report.text()
}

/// Checks that the gate passes with no warning.
#[track_caller]
fn passes_cleanly(before: &str, after: &str) -> String {
    let text = judge(before, after, "", Pass);
    assert_lacks(&text, "warning");
    text
}

/// A policy that waives one `check`.
fn waive(check: &str) -> String {
    format!("[[waiver]]\ncheck = '{check}'\nreason = 'It is known.'\n")
}

/// Fossilize's CSV. Each row is a pipeline's hash, an executable's name, and a cell for each metric.
fn fossil_csv<T: AsRef<str>>(metrics: &str, rows: impl IntoIterator<Item = T>) -> String {
    let rows = rows.into_iter().map(|row| format!("a.foz,GRAPHICS,{}\n", row.as_ref()));
    format!("Database,Pipeline type,Pipeline hash,Executable name,{metrics}\n")
        + &String::from_iter(rows)
}

/// A log of `count` equal shaders.
fn equal(count: usize) -> String {
    log(vec!["100 inst"; count])
}
