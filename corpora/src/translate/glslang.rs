//! GLSL and HLSL through the glslang program.

use std::{process::Command, time::Duration};

use super::{
    Job, Output,
    job::FIRST_BINDINGS,
    program::{log, run},
};
use crate::{Problem, binary};

/// glslang's exit statuses for success, a failure to compile and a failure to link.
const STATUSES: [i32; 3] = [0, 2, 3];

/// Vulkan SPIR-V, with the bindings and locations that the source leaves out.
pub(super) fn flags(job: &Job) -> Vec<String> {
    let mut flags = vec!["-V", "--amb", "--aml", "--target-env", "vulkan1.2", "--quiet"];
    flags.extend(["-S", job.stage.glslang_extension()]);
    let [texture, sampler, uav] = FIRST_BINDINGS;
    match &job.hlsl_entry {
        // The relaxed rules allow OpenGL's loose uniforms.
        None => flags.extend(["-R", "-w"]),
        // glslang tells of a missing entry point only in a warning.
        Some(entry) => {
            flags.extend(["-D", "-e", entry, "--hlsl-iomap", "--shift-texture-binding", texture]);
            flags.extend(["--shift-sampler-binding", sampler, "--shift-UAV-binding", uav]);
        }
    }
    flags.into_iter().map(str::to_owned).chain(job.flags.glslang.clone()).collect()
}

/// A refusal holds glslang's log.
pub(super) fn translate(
    job: &Job,
    command: &mut Command,
    time: Duration,
) -> Result<Output, Problem> {
    let is_expected = |code| STATUSES.contains(&code);
    let (_folder, input) = if let ([unit], []) = (&job.units[..], &job.headers[..]) {
        command.arg("--stdin");
        (None, unit.as_bytes())
    } else {
        let (folder, units) = job.write_files()?;
        command.args(units).current_dir(&folder);
        (Some(folder), &[][..])
    };
    command.args(flags(job)).args(["-o", "/dev/stderr"]);
    let mut finished = run("glslang", command, input, time, is_expected)?;
    if !finished.status.as_ref().is_ok_and(|status| status.success()) {
        return Ok(Output::Refusal(log(&finished)));
    }
    // From version 16 on, its warnings come before the module.
    let magic = spirv::MAGIC_NUMBER.to_le_bytes();
    let start = finished.stderr.windows(magic.len()).position(|word| word == magic);
    binary::normalize(finished.stderr.split_off(start.unwrap_or(0))).map(Output::Spirv)
}
