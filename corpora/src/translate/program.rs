//! Runs a translator as a child process.

use std::{process::Command, time::Duration};

use shaderstat_common::system::process::{Bytes, Fault, Finished, Limits, Process};

use crate::Problem;

const MAX_LOG_BYTES: usize = 4096;
/// A few lines of macros or constants can expand without bound.
const MEMORY_LIMIT: Bytes = Bytes(2 << 30);

/// An exit status that is not expected is a crash of the program that messages call `name`.
pub(super) fn run(
    name: &str,
    command: &mut Command,
    input: &[u8],
    time: Duration,
    is_expected: impl Fn(i32) -> bool,
) -> Result<Finished, Problem> {
    let process = Process::spawn(command)
        .map_err(|cause| Problem::failed(format!("cannot run {name}: {cause}")))?;
    let finished = process.finish(input, Limits { time, memory: MEMORY_LIMIT }, |_| false);
    match finished.status {
        Ok(status) if status.code().is_some_and(is_expected) => Ok(finished),
        Err(Fault::TimedOut(limit)) => Err(Problem::timed_out(format!(
            "{name} took more than the limit of {} s",
            limit.as_secs_f64()
        ))),
        _ => Err(Problem::failed(format!(
            "{name} crashed; the source may nest too deeply, or need more than {} GiB",
            MEMORY_LIMIT.0 >> 30
        ))),
    }
}

/// The start of what a translator printed when it refused a shader. Which of the two outputs has
/// the errors depends on its version.
pub(super) fn log(finished: &Finished) -> String {
    let mut log = [&finished.stderr[..], &finished.stdout].concat();
    // Warnings may come first, and must not push the first error out.
    let lower = log.to_ascii_lowercase();
    let error = lower.windows(b"error: ".len()).position(|word| word == b"error: ").unwrap_or(0);
    log.drain(..log[..error].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    log.truncate(MAX_LOG_BYTES);
    String::from_utf8_lossy(&log).into_owned()
}
