//! Runs a translator as a child process, within limits of time and memory.

use std::{
    fs::File,
    io::{self, Read, Seek, Write},
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use crate::{Problem, files::MAX_SPIRV_BYTES};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MEMORY_LIMIT: u64 = 2 << 30;

pub(super) struct Finished {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
}

/// Any exit status outside `expected` is a crash of the program that messages call `name`.
pub(super) fn run(
    name: &str,
    command: &mut Command,
    input: &[u8],
    expected: &[i32],
) -> Result<Finished, Problem> {
    let (status, stdout, stderr) = execute(command, input)
        .map_err(|cause| Problem::failed(format!("cannot run {name}: {cause}")))?;
    match status.map(|status| status.code()) {
        Some(Some(status)) if expected.contains(&status) => Ok(Finished { status, stdout, stderr }),
        Some(_) => Err(Problem::failed(format!(
            "{name} crashed; the source may nest too deeply, or need more than {} GiB",
            MEMORY_LIMIT >> 30
        ))),
        None => Err(Problem::failed(format!(
            "{name} took more than the limit of {} s",
            TIME_LIMIT.as_secs()
        ))),
    }
}

/// The status, unless time ran out, and the two outputs.
fn execute(
    command: &mut Command,
    input: &[u8],
) -> io::Result<(Option<ExitStatus>, Vec<u8>, Vec<u8>)> {
    // Files without names cannot fill up as pipes do, and an interrupted run leaves none behind.
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input)?;
    stdin.rewind()?;
    let child =
        command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()?;
    #[cfg(target_os = "linux")]
    restrain(&child);
    Ok((wait(child)?, contents(stdout)?, contents(stderr)?))
}

/// A few lines of macros or constants can expand without bound. The limit on CPU time holds even
/// if this process is killed.
#[cfg(target_os = "linux")]
fn restrain(child: &Child) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let limits = [
        (Resource::As, MEMORY_LIMIT),
        (Resource::Cpu, TIME_LIMIT.as_secs() + 1),
        (Resource::Fsize, MAX_SPIRV_BYTES),
        (Resource::Core, 0),
    ];
    for (resource, limit) in limits {
        // It fails if the child has ended or the user's own limit is lower, and both are fine.
        _ = prlimit(
            Some(Pid::from_child(child)),
            resource,
            Rlimit { current: Some(limit), maximum: Some(limit) },
        );
    }
}

/// Counts naps, not the clock, so that Ctrl-Z and `fg` do not time a shader out.
fn wait(mut child: Child) -> io::Result<Option<ExitStatus>> {
    const NAP: Duration = Duration::from_millis(1);
    let mut waited = Duration::ZERO;
    while waited < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        let start = Instant::now();
        thread::sleep(NAP);
        waited += start.elapsed().min(100 * NAP);
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_SPIRV_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
