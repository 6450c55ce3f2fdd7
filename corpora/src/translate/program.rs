//! Runs a translator as a child process.

use std::{process::Command, time::Duration};

use shaderstat_common::system::process::{Bytes, Fault, Finished, Limits, Process};

use crate::Problem;

/// A few lines of macros or constants can expand without bound.
const LIMITS: Limits = Limits { time: Duration::from_secs(60), memory: Bytes(2 << 30) };

/// Any exit status outside `expected` is a crash of the program that messages call `name`.
pub(super) fn run(
    name: &str,
    command: &mut Command,
    input: &[u8],
    expected: &[i32],
) -> Result<Finished, Problem> {
    let process = Process::spawn(command)
        .map_err(|cause| Problem::failed(format!("cannot run {name}: {cause}")))?;
    let finished = process.finish(input, LIMITS, |_| false);
    match finished.status {
        Ok(status) if status.code().is_some_and(|code| expected.contains(&code)) => Ok(finished),
        Err(Fault::TimedOut(limit)) => Err(Problem::failed(format!(
            "{name} took more than the limit of {} s",
            limit.as_secs()
        ))),
        _ => Err(Problem::failed(format!(
            "{name} crashed; the source may nest too deeply, or need more than {} GiB",
            LIMITS.memory.0 >> 30
        ))),
    }
}
