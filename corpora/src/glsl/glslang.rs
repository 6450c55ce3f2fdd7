//! Runs the glslang program once, within limits of time and memory.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, Write},
    path::Path,
    process::{Child, Command, ExitStatus},
    thread,
    time::{Duration, Instant},
};

use super::{Job, Output, includes::header_file};
use crate::{Problem, files::MAX_SPIRV_BYTES, formats::spirv};

/// Vulkan SPIR-V under relaxed rules, with the bindings and locations that OpenGL leaves out.
pub(super) const FLAGS: [&str; 8] = [
    "-V",
    "-R",
    "--amb",
    "--aml",
    "--target-env",
    "vulkan1.2",
    "--quiet",
    "-w",
];

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MEMORY_LIMIT: u64 = 2 << 30;
const MAX_LOG_BYTES: u64 = 4096;

pub(super) fn version(program: &Path) -> io::Result<Vec<u8>> {
    let output = Command::new(program).arg("--version").output()?;
    if !output.status.success() {
        return Err(io::Error::other(output.status.to_string()));
    }
    Ok(output.stdout)
}

/// A problem here is one of this run, not of the shader, so it is not to be cached.
pub(super) fn run(program: &Path, job: &Job) -> Result<Output, Problem> {
    let cannot_run = |cause| Problem::failed(format!("cannot run {}: {cause}", program.display()));
    let (status, log, spirv) = execute(program, job).map_err(cannot_run)?;
    match status.map(|status| status.code()) {
        Some(Some(0)) => spirv::normalize(spirv).map(Output::Spirv),
        // Its statuses for a failure to compile and a failure to link.
        Some(Some(2 | 3)) => Ok(Output::Refusal(String::from_utf8_lossy(&log).into_owned())),
        Some(_) => Err(Problem::failed(format!(
            "glslang crashed, or needed more than {} GiB",
            MEMORY_LIMIT >> 30
        ))),
        None => Err(Problem::failed(format!(
            "glslang took more than {} s",
            TIME_LIMIT.as_secs()
        ))),
    }
}

/// The status, unless time ran out, the log and the SPIR-V.
fn execute(program: &Path, job: &Job) -> io::Result<(Option<ExitStatus>, Vec<u8>, Vec<u8>)> {
    // Files without names cannot fill up as pipes do, and an interrupted run leaves none behind.
    let (mut input, log, spirv) = (
        tempfile::tempfile()?,
        tempfile::tempfile()?,
        tempfile::tempfile()?,
    );
    let mut command = Command::new(program);
    command.args(FLAGS).args(["-o", "/dev/stderr"]);
    let _folder = if let ([unit], []) = (&job.units[..], &job.headers[..]) {
        input.write_all(unit.as_bytes())?;
        input.rewind()?;
        command.args(["--stdin", "-S", job.stage]);
        None
    } else {
        let folder = tempfile::tempdir()?;
        for (index, unit) in job.units.iter().enumerate() {
            let name = format!("{index}.{}", job.stage);
            fs::write(folder.path().join(&name), unit)?;
            command.arg(name);
        }
        for (index, header) in job.headers.iter().enumerate() {
            fs::write(folder.path().join(header_file(index)), header)?;
        }
        command.current_dir(&folder);
        Some(folder)
    };
    let child = command
        .stdin(input)
        .stdout(log.try_clone()?)
        .stderr(spirv.try_clone()?)
        .spawn()?;
    #[cfg(target_os = "linux")]
    restrain(&child);
    Ok((
        wait(child)?,
        contents(log, MAX_LOG_BYTES)?,
        contents(spirv, MAX_SPIRV_BYTES)?,
    ))
}

/// A few lines of macros can expand without bound. The limit on CPU time outlasts this process.
#[cfg(target_os = "linux")]
fn restrain(child: &Child) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    let limits = [
        (Resource::As, MEMORY_LIMIT),
        (Resource::Cpu, 2 * TIME_LIMIT.as_secs()),
        (Resource::Core, 0),
    ];
    for (resource, limit) in limits {
        // It fails if the child has ended or the user's own limit is lower, and both are fine.
        _ = prlimit(
            Some(Pid::from_child(child)),
            resource,
            Rlimit {
                current: Some(limit),
                maximum: Some(limit),
            },
        );
    }
}

fn wait(mut child: Child) -> io::Result<Option<ExitStatus>> {
    let start = Instant::now();
    while start.elapsed() < TIME_LIMIT {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill()?;
    child.wait().map(|_| None)
}

fn contents(mut file: File, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
