//! GLSL through the glslang program.

use std::{fs, io, path::Path, process::Command};

use super::{Output, program::run};
use crate::{ContentHash, Problem, binary};

/// Vulkan SPIR-V under relaxed rules, with the bindings and locations that OpenGL leaves out.
const FLAGS: [&str; 8] =
    ["-V", "-R", "--amb", "--aml", "--target-env", "vulkan1.2", "--quiet", "-w"];

/// Its exit statuses for success, a failure to compile and a failure to link.
const STATUSES: [i32; 3] = [0, 2, 3];
const MAX_LOG_BYTES: usize = 4096;

/// What glslang is given. It holds no path or line offset, so equal sources share a translation.
pub(crate) struct Job {
    pub stage: &'static str,
    pub units: Vec<String>,
    /// Each is included by the name that [`Job::header_file`] gives it.
    pub headers: Vec<String>,
}

impl Job {
    pub fn header_file(index: usize) -> String {
        format!("{index}.h")
    }

    pub(super) fn key(&self, version: &[u8]) -> ContentHash {
        let command = format!("{FLAGS:?} {} {}", self.stage, self.units.len());
        let mut fields = vec![version, command.as_bytes()];
        fields.extend(self.units.iter().chain(&self.headers).map(String::as_bytes));
        ContentHash::of(&fields)
    }

    /// A refusal holds glslang's log.
    pub(super) fn run(&self, program: &Path) -> Result<Output, Problem> {
        let mut command = Command::new(program);
        command.args(FLAGS).args(["-o", "/dev/stderr"]);
        let mut finished = if let ([unit], []) = (&self.units[..], &self.headers[..]) {
            run("glslang", command.args(["--stdin", "-S", self.stage]), unit.as_bytes(), &STATUSES)?
        } else {
            let folder = self.write_files(&mut command).map_err(|cause| {
                Problem::failed(format!("cannot write glslang's input: {cause}"))
            })?;
            run("glslang", command.current_dir(&folder), &[], &STATUSES)?
        };
        if finished.status.is_ok_and(|status| status.success()) {
            return binary::normalize(finished.stderr).map(Output::Spirv);
        }
        finished.stdout.truncate(MAX_LOG_BYTES);
        Ok(Output::Refusal(String::from_utf8_lossy(&finished.stdout).into_owned()))
    }

    fn write_files(&self, command: &mut Command) -> io::Result<tempfile::TempDir> {
        let folder = tempfile::tempdir()?;
        for (index, unit) in self.units.iter().enumerate() {
            let name = format!("{index}.{}", self.stage);
            fs::write(folder.path().join(&name), unit)?;
            command.arg(name);
        }
        for (index, header) in self.headers.iter().enumerate() {
            fs::write(folder.path().join(Self::header_file(index)), header)?;
        }
        Ok(folder)
    }
}

pub(super) fn version(program: &Path) -> io::Result<Vec<u8>> {
    let output = Command::new(program).arg("--version").output()?;
    if !output.status.success() {
        return Err(io::Error::other(output.status.to_string()));
    }
    Ok(output.stdout)
}
