//! `run` and `compare` from end to end, with the built-in compiler and corpus.

#[path = "../benches/agreement/ranks.rs"]
mod ranks;

use std::fs;
use std::path::Path;

use assert_cmd::cargo::cargo_bin_cmd;
use shaderstat_corpora::Corpus;
use shaderstat_reports::{Catalogue, Outcome, Row, Table};

const GRADIENT: &str = "
@group(0) @binding(0) var<uniform> tint: vec4f;
@vertex fn place(@location(0) position: vec4f) -> @builtin(position) vec4f {
    return position * tint;
}
@fragment fn shade(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(uv, uv.x * uv.y, 1.0) * tint;
}";

/// Runs the program in `folder`, checks its exit status, and gives its stdout and stderr.
#[track_caller]
fn shaderstat(folder: &Path, arguments: &str, status: i32) -> (String, String) {
    let mut command = cargo_bin_cmd!("shaderstat");
    command.current_dir(folder).env("SHADERSTAT_CACHE", folder.join("cache"));
    let ended = command.args(arguments.split(' ')).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    (text(&ended.get_output().stdout), text(&ended.get_output().stderr))
}

fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shaders")).unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join("shaders").join(name), bytes).unwrap();
    }
    folder
}

fn rows(path: &Path) -> Vec<Row> {
    Table::read(path, &Catalogue::builtin()).unwrap().rows().collect()
}

#[test]
fn the_main_job_needs_no_file_and_is_the_same_for_any_number_of_jobs() {
    let folder = folder_with(&[]);
    let [one, three] = ["-j1", "-j3"].map(|jobs| {
        let arguments =
            format!("compare --before sink-uniforms=off --save-after a.jsonl --no-cache {jobs}");
        let (stdout, stderr) = shaderstat(folder.path(), &arguments, 0);
        let (report, _timing) = stdout.split_once("Total CPU time (seconds): ").unwrap();
        let mut rows = rows(&folder.path().join("a.jsonl"));
        rows.iter_mut().for_each(|row| row.cpu_ns = None);
        (report.to_owned(), stderr, rows)
    });
    assert_eq!(one, three);

    let (report, _, rows) = one;
    assert_eq!(rows.len(), Corpus::starter().shaders().len());
    assert!(rows.iter().all(|row| row.outcome == Outcome::Compiled));
    let spills = |row: &Row| {
        row.metrics.iter().any(|(name, value)| name == "spills" && *value != 0_u64.into())
    };
    assert!(rows.iter().any(spills), "some starter shaders must spill");
    assert!(report.contains("95% mean confidence interval for max-temps value: "));
    assert!(report.contains("Max-temps are helped.\n"), "{report}");
}

#[test]
fn verify_checks_each_entry_point() {
    let folder = folder_with(&[("gradient.wgsl", GRADIENT.as_bytes())]);
    let (stdout, stderr) = shaderstat(folder.path(), "run shaders --verify --target v3d", 0);
    assert!(stdout.contains("shaders/gradient.wgsl:place - MESA_SHADER_VERTEX shader: "));
    assert!(stdout.contains("shaders/gradient.wgsl:shade - MESA_SHADER_FRAGMENT shader: "));
    assert_eq!(
        stderr,
        "verify: 2 checked, 0 not checked, 0 miscompiled; 100% of blocks executed\n"
    );
}

#[test]
fn each_odd_file_gets_the_right_row() {
    let module = Corpus::starter().shaders()[0].load().unwrap();
    let whole = module.spirv();
    let swapped: Vec<u8> = whole.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let folder = folder_with(&[
        ("a-whole.spv", whole),
        ("b-swapped.spv", &swapped),
        ("c-truncated.spv", &whole[..whole.len() - 4]),
        ("d-text.spv", b"#version 450"),
    ]);
    let (_, stderr) = shaderstat(folder.path(), "run shaders -o a.jsonl", 0);
    let [whole, swapped, truncated, text] = &rows(&folder.path().join("a.jsonl"))[..] else {
        panic!("each file has one row");
    };
    assert_eq!((whole.outcome, swapped.outcome), (Outcome::Compiled, Outcome::Compiled));
    assert_eq!((&swapped.metrics, swapped.code_hash), (&whole.metrics, whole.code_hash));
    assert_eq!((truncated.outcome, &truncated.stage), (Outcome::Failed, &whole.stage));
    assert!(truncated.reason.starts_with("truncated SPIR-V"));
    assert!(text.reason.starts_with("not SPIR-V"));
    assert!(stderr.ends_with("compiled 2 of 4 shaders: 2 failed\n"));
}

#[test]
fn a_bad_setting_is_refused_with_the_good_ones() {
    let folder = folder_with(&[]);
    for (arguments, bad, good) in [
        ("run --set colour=red", "colour", "sink-uniforms"),
        ("compare --after sink-uniforms=maybe", "maybe", "off"),
        ("compare --target v3d --target abacus", "abacus", "v3d"),
    ] {
        let (stdout, stderr) = shaderstat(folder.path(), arguments, 2);
        assert_eq!(stdout, "");
        assert!(stderr.contains(bad) && stderr.contains(good), "{stderr}");
    }
}

#[test]
fn each_target_prints_its_drivers_line() {
    let folder = folder_with(&[("gradient.wgsl", GRADIENT.as_bytes())]);
    let cases: [(&str, &[&str]); 4] = [
        (
            "v3d",
            &[
                ":shade - MESA_SHADER_FRAGMENT shader: # inst, # threads, # loops, # uniforms, # max-temps, #:# spills:fills, # sfu-stalls, # cycles\n",
            ],
        ),
        (
            "bifrost",
            &[
                ":place - MESA_SHADER_POSITION shader: # inst, # tuples, # clauses, #.# cycles, #.# arith, #.# texture, #.# ldst, # quadwords, # threads, # loops, #:# spills:fills\n",
            ],
        ),
        (
            "xe",
            &[
                ":place - VS SIMD# shader: # inst, # loops, # cycles, #:# spills:fills, # sends\n",
                ":shade - FS SIMD# shader",
            ],
        ),
        (
            "maxwell",
            &[":shade - type: #, local: #, shared: #, gpr: #, inst: #, bytes: #, cycles: #\n"],
        ),
    ];
    for (target, lines) in cases {
        let (stdout, _) = shaderstat(folder.path(), &format!("run shaders --target {target}"), 0);
        let mut shape: Vec<char> =
            stdout.replace(|c: char| c.is_ascii_digit(), "#").chars().collect();
        shape.dedup_by(|a, b| (*a, *b) == ('#', '#'));
        let shape = String::from_iter(shape);
        assert!(lines.iter().all(|line| shape.contains(line)), "{stdout}");
    }
}

#[test]
fn a_width_that_no_longer_fits_is_lost_and_each_fallback_is_explained() {
    let arguments =
        "compare --target xe --after registers=12 --after explain-strategy=on --filter *deferred*";
    let (stdout, stderr) = shaderstat(folder_with(&[]).path(), arguments, 0);
    let is_lost = |line: &str| line.starts_with("LOST:") && line.ends_with("FS SIMD32");
    assert!(stdout.lines().any(is_lost), "{stdout}");
    assert!(
        stderr.contains(" FS SIMD8 (after): strategy 0 (default, 7 threads, 12 registers) has "),
        "{stderr}"
    );
    assert!(stderr.contains(" FS SIMD8 (after): chose strategy "), "{stderr}");
}

#[test]
fn the_binning_shader_has_a_row_only_on_request() {
    let folder = folder_with(&[("gradient.wgsl", GRADIENT.as_bytes())]);
    let (usual, _) = shaderstat(folder.path(), "run shaders", 0);
    let (more, _) = shaderstat(folder.path(), "run shaders --set binning-shader=on --verify", 0);
    let [usual, more] = [usual, more].map(|text| text.split("Thread 0").next().unwrap().to_owned());
    let (added, kept): (Vec<_>, Vec<_>) =
        more.lines().partition(|line| line.contains("VERTEX_BIN"));
    assert_eq!((added.len(), kept), (1, usual.lines().collect()));
}

#[test]
#[ignore = "needs glslangValidator"]
fn one_vertex_shader_is_linked_with_each_of_its_fragment_shaders() {
    let program = |requirement: &str, colour: &str| {
        format!(
            "[require]\nGLSL >= 1.20\n{requirement}\n[vertex shader]\nvarying vec4 costly, cheap;
            void main() {{ gl_Position = gl_Vertex; costly = exp2(gl_Color); cheap = gl_Vertex; }}
            [fragment shader]\nvarying vec4 cheap, costly;
            void main() {{ gl_FragColor = {colour}; }}"
        )
    };
    let folder = folder_with(&[
        ("a.shader_test", program("", "cheap").as_bytes()),
        ("b.shader_test", program("", "costly").as_bytes()),
        ("c.shader_test", program("SSO ENABLED", "cheap").as_bytes()),
    ]);
    let vertex_instructions = |settings: &str| -> Vec<u32> {
        let (stdout, _) =
            shaderstat(folder.path(), &format!("run shaders --target xe{settings}"), 0);
        let rows = stdout.lines().filter_map(|line| line.split_once("VS SIMD8 shader: "));
        rows.map(|(_, counts)| counts.split(' ').next().unwrap().parse().unwrap()).collect()
    };
    // Four inputs, four outputs and the end; then four outputs for each varying, and for the
    // costly one four more inputs and four powers. The second run is from the cache.
    for settings in ["", "", " --verify"] {
        assert_eq!(vertex_instructions(settings), [13, 21, 25]);
    }
    assert_eq!(vertex_instructions(" --set link-stages=off"), [25; 3]);
}

#[test]
fn the_benchmark_of_agreement_correlates_ranks_with_ties() {
    assert_eq!(ranks::ranks(&[5.0, 1.0, 5.0, 9.0]), [1.5, 0.0, 1.5, 3.0]);
    assert_eq!(ranks::correlation(&[1.0, 2.0, 3.0], &[90.0, 8.0, 7.0]), Some(-1.0));
    // The centred ranks are -1.5, -0.5, 0.5, 1.5 and -1, -1, 1.5, 0.5.
    let tied = ranks::correlation(&[1.0, 2.0, 3.0, 4.0], &[0.0, 0.0, 7.0, 2.0]);
    assert_eq!(tied, Some(3.5 / 22.5_f64.sqrt()));
    assert_eq!(ranks::correlation(&[1.0, 2.0], &[4.0, 4.0]), None);
}
