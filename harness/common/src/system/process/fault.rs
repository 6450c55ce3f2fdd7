//! The ways in which a child process fails to answer.

use std::fmt;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::limits::Bytes;
use crate::row::Outcome;
use crate::text::FRAME_MARK;
use crate::text::{excerpt, shortened};

/// Why a process gave no answer. It cannot be used again.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("no answer within {} s (--timeout)", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("the compiler took more than {0} of memory (--memory-limit)")]
    OutOfMemory(Bytes),
    #[error("the compiler {0}")]
    Ended(Ending),
    #[error("the compiler broke the worker protocol: {0}")]
    Protocol(String),
    #[error("the compiler printed more than {0}")]
    Flood(Bytes),
    #[error("cannot talk to the compiler: {0}")]
    Pipe(#[from] io::Error),
}

impl Fault {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::TimedOut(_) => Outcome::TimedOut,
            _ => Outcome::Crashed,
        }
    }
}

/// How a process ended, and the last line that it printed.
#[derive(Debug)]
pub struct Ending {
    status: ExitStatus,
    last_line: Option<String>,
}

impl Ending {
    pub fn new(status: ExitStatus, stderr: &[u8]) -> Self {
        // Rust's runtime follows the cause with a backtrace, or a note on how to get one.
        let text = String::from_utf8_lossy(stderr);
        let lines = text.lines().take_while(|line| *line != "stack backtrace:").map(str::trim);
        let lines = Vec::from_iter(lines.filter(|line| {
            !line.is_empty() && !line.starts_with("note: ") && !line.starts_with(FRAME_MARK)
        }));
        // NIR's validation names the pass, then prints the whole shader with its errors in it.
        let last_line =
            match lines.iter().rposition(|line| line.starts_with("NIR validation failed")) {
                Some(start) => {
                    let error =
                        lines[start..].iter().find_map(|line| line.get(line.find("error: ")?..));
                    Some(format!(
                        "{}; {}",
                        excerpt(lines[start]),
                        excerpt(error.unwrap_or("no error is given"))
                    ))
                }
                None => lines.last().map(|line| {
                    shortened(line, if line.contains("Assertion `") { 500 } else { 200 })
                }),
            };
        Self { status, last_line }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.status.code(), self.status.signal()) {
            (Some(code), _) => write!(formatter, "exited with status {code}")?,
            // Whether a core is dumped depends on the machine, so it stays out of the results.
            (None, signal) => {
                let without_core = signal.map_or(self.status, ExitStatus::from_raw);
                write!(formatter, "was killed by {without_core}")?;
            }
        }
        match &self.last_line {
            Some(words) => write!(formatter, ": {words}"),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_nir_is_reported_with_its_pass_and_the_assertion() {
        let printed = b"NIR validation failed after fold\n1 errors:\n 32 %1 = fge %0 error: size == 1 (v.c:2)\n}\n";
        let ending = Ending::new(ExitStatus::default(), printed).to_string();
        assert!(ending.ends_with("failed after fold; error: size == 1 (v.c:2)"), "{ending}");
    }
}
