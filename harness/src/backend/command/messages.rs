//! Finds what a command said to its user, among the rows and the routine lines on standard error.

use super::paths::Paths;
use shaderstat_drivers::mesa;

/// The starts of lines that a row stands for, and of those that Fossilize prints in every run.
const ROUTINE: [&str; 2] = ["SKIP: <<", "Fossilize INFO: "];

/// `stderr` has tokens for paths, and the result has names. It is empty if the rows tell all.
pub fn of(stderr: &[u8], paths: &Paths) -> String {
    let is_statistics = |line: &str| line.contains(">>") && line.contains(" shader: ");
    let is_routine = |line: &str| {
        is_statistics(line)
            || mesa::is_routine(line)
            || ROUTINE.iter().any(|start| line.starts_with(start))
    };
    let text = String::from_utf8_lossy(stderr);
    let lines: Vec<_> = text.lines().filter(|line| !is_routine(line)).collect();
    // An `ERROR:` line makes a row too, and is kept only to head the log that follows it.
    match lines.iter().all(|line| line.trim().is_empty() || line.starts_with("ERROR: <<")) {
        true => String::new(),
        false => paths.restore(&lines.join("\n")),
    }
}
