//! HLSL through the DirectX Shader Compiler.

use std::{process::Command, time::Duration};

use super::{
    Job, Output,
    job::FIRST_BINDINGS,
    program::{log, run},
};
use crate::{Problem, Stage, binary, files};

const OUTPUT: &str = "module.spv";

pub(super) fn flags(job: &Job) -> Vec<String> {
    let profile = match job.stage {
        Stage::Vertex => "vs_6_6",
        Stage::TessellationControl => "hs_6_6",
        Stage::TessellationEvaluation => "ds_6_6",
        Stage::Geometry => "gs_6_6",
        Stage::Fragment => "ps_6_6",
        Stage::Compute => "cs_6_6",
        Stage::Task => "as_6_6",
        Stage::Mesh => "ms_6_6",
        _ => "lib_6_6",
    };
    let mut flags = vec!["-spirv", "-fspv-target-env=vulkan1.2", "-T", profile];
    // A library has all the entry points that the source marks.
    if job.stage <= Stage::Mesh {
        flags.extend(["-E", job.hlsl_entry.as_deref().unwrap_or("main")]);
    }
    for (flag, first) in
        ["-fvk-t-shift", "-fvk-s-shift", "-fvk-u-shift"].into_iter().zip(FIRST_BINDINGS)
    {
        flags.extend([flag, first, "all"]);
    }
    flags.into_iter().map(str::to_owned).chain(job.flags.dxc.clone()).collect()
}

/// A refusal holds DXC's log.
pub(super) fn translate(
    job: &Job,
    command: &mut Command,
    time: Duration,
) -> Result<Output, Problem> {
    let (folder, units) = job.write_files()?;
    command.args(flags(job)).args(["-Fo", OUTPUT]).args(units).current_dir(&folder);
    // DXC's exit status for a mistake in the source differs between versions.
    let finished = run("DXC", command, &[], time, |_| true)?;
    if finished.status.as_ref().is_ok_and(|status| status.success()) {
        let module = files::read_bytes(&folder.path().join(OUTPUT), files::MAX_SPIRV_BYTES);
        return binary::normalize(module.map_err(|problem| problem.of("DXC's output"))?)
            .map(Output::Spirv);
    }
    match log(&finished) {
        log if log.contains("error: ") => Ok(Output::Refusal(log)),
        log => Err(Problem::failed(format!(
            "DXC failed: {}",
            log.lines().next().unwrap_or("it gave no reason")
        ))),
    }
}
