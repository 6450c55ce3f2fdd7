//! Tests of the runner itself: that it tells a right value from a wrong one.

use std::fs;

use shaderstat_compiler::Options;

use crate::{Outcome, Stop, run};

const DRAW: &str = "[vertex shader]
varying float across;
void main() { gl_Position = gl_Vertex; across = gl_Vertex.x * 0.5 + 0.5; }
[fragment shader]
uniform mat2 m;
varying float across;
void main() { gl_FragColor = vec4(across, m[0][1], m[1][0], 1.0); }
[test]
uniform mat2 m 0 0.25 0.75 0
draw rect -1 -1 2 1
";

const COMPUTE: &str = "[require]
GLSL >= 4.30
[compute shader]
layout(local_size_x = 10) in;
layout(binding = 0) buffer Words { uint words[]; };
void main() { words[gl_GlobalInvocationID.x] += gl_LocalInvocationIndex; }
[test]
ssbo 0 subdata int 76 100
compute 2 1 1
";

fn outcome(test: &str, probe: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.shader_test");
    fs::write(&path, format!("{test}{probe}")).unwrap();
    run(&path, &[Options::default()]).remove(0)
}

#[test]
#[ignore = "needs glslangValidator"]
fn passes_only_the_right_value() {
    for (test, probe) in [
        (DRAW, "relative probe rgb (0.3, 0.2) (0.3, 0.25, 0.75)"),
        (DRAW, "probe rect rgba (0, 125, 250, 125) (0, 0, 0, 0)"),
        (COMPUTE, "probe ssbo uint 0 72 == 8 109 0"),
    ] {
        assert_eq!(outcome(test, probe), Ok(()), "{probe}");
    }
    for (test, probe) in [
        (DRAW, "relative probe rgb (0.3, 0.2) (0.3, 0.75, 0.25)"),
        (DRAW, "relative probe rgb (0.33, 0.2) (0.3, 0.25, 0.75)"),
        (DRAW, "probe rect rgba (0, 124, 250, 125) (0, 0, 0, 0)"),
        (COMPUTE, "probe ssbo uint 0 72 == 8 108"),
    ] {
        assert!(matches!(outcome(test, probe), Err(Stop::Failed(_))), "{probe}");
    }
    for probe in ["", "uniform int absent 1\nprobe rgb 0 200 0 0 0"] {
        assert!(matches!(outcome(DRAW, probe), Err(Stop::Skipped(_))), "{probe}");
    }
}
