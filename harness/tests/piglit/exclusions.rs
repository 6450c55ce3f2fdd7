//! The tests that are out of reach, and why.

use std::path::Path;

use crate::{Outcome, Stop, skip};

/// Text that marks a test, and the reason to skip it.
const MARKS: &[(&[&str], &str)] = &[
    (&["[geometry shader", "[tessellation "], "compiler: geometry and tessellation shaders"),
    (&["_fp64", "_attrib_64bit", "dvec", "dmat", "double "], "compiler: 64-bit floats"),
    (&[" program]", " shader spirv]"], "runner: shaders that are not GLSL"),
    (&["link error"], "runner: tests of OpenGL's linker"),
    (&["sampler1", "sampler2", "sampler3", "samplerC", "samplerB"], "runner: sampled textures"),
    (&["origin_upper_left", "pixel_center_integer"], "runner: other pixel conventions"),
    (&["gl_CullDistance", "derivative_group_quads"], "runner: other OpenGL commands and state"),
];

/// Tests that run and give another value than piglit's, for a reason that is known.
const DIFFERENCES: &[(&[&str], &str)] = &[
    (
        &[
            "fs-isnan-vec2",
            "fs-isnan-vec3",
            "fs-isnan-vec4",
            "vs-isnan-vec2",
            "vs-isnan-vec3",
            "vs-isnan-vec4",
            "precise/fs-fract-of-NaN",
            "precise/fs-ge-nan-tautology",
            "precise/fs-lt-nan-tautology",
        ],
        "differs: expects 0.0 / 0.0 to be NaN",
    ),
    (
        &[
            "built-in-functions/fs-ldexp",
            "built-in-functions/vs-ldexp",
            "fs-underflow-mul-compare-zero",
            "fs-underflow-pow-compare-zero",
        ],
        "differs: expects subnormal numbers to become zero",
    ),
    (
        &[
            "fs-do-while-scope",
            "glsl-const-builtin-degrees",
            "glsl-const-builtin-normalize",
            "layout-location-struct-mixed-with-implicitly-assigned-varying",
        ],
        "differs: glslang's SPIR-V already has the other value",
    ),
    (&["layout-location-struct"], "differs: the runner links stages by name before location"),
];

/// Skips a test before it is translated.
pub fn check(text: &str) -> Outcome {
    for (marks, reason) in MARKS {
        if marks.iter().any(|mark| text.contains(mark)) {
            return skip(*reason);
        }
    }
    if text.lines().any(initialises_uniform) {
        return skip("glslang: drops the initial values of uniforms");
    }
    Ok(())
}

fn initialises_uniform(line: &str) -> bool {
    let declaration = line.split_once("uniform ").map(|(_, rest)| rest.split([';', '{']).next());
    declaration.flatten().is_some_and(|declaration| declaration.contains('='))
}

/// Excuses a listed test for a wrong pixel, but not for a panic or a fault in its code.
pub fn excuse(path: &Path, stop: Stop) -> Stop {
    let name = path.with_extension("");
    let listed = DIFFERENCES.iter().find(|(names, _)| names.iter().any(|it| name.ends_with(it)));
    match (&stop, listed) {
        (Stop::Failed(problem), Some(&(_, reason))) if problem.contains(": found [") => {
            Stop::Skipped(reason.into())
        }
        _ => stop,
    }
}
