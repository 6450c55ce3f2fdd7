//! The line of each family of drivers.

use crate::*;
use shaderstat_reports::Value;

/// Each message, then the stage, variant and metrics that it holds.
const LINES: &[(&str, &str)] = &[
    (
        "CS SIMD32 shader: 90 inst, 1:4 spills:fills, scheduled with mode non-lifo, Promoted 2 constants, compacted 1440 to 1104 bytes.",
        "CS|SIMD32|inst=90|spills=1|fills=4|scheduled=non-lifo|promoted constants=2|compacted bytes=1104",
    ),
    ("GS vec4 shader: 17 inst, compacted 272 to 256 bytes.", "GS|vec4|inst=17|compacted bytes=256"),
    ("MESA_SHADER_VARYING shader: 0.625000 v, 2 threads", "MESA_SHADER_VARYING||v=0.625|threads=2"),
    ("BVERT shader: 3 (ss), 11 preamble inst", "BVERT||(ss)=3|preamble inst=11"),
    (
        "FS shader: 7 non ssa regs after nir, lifo scheduler mode",
        "FS||non ssa regs after nir=7|scheduler mode=lifo",
    ),
    (
        "vertex + geometry shader: 18000000000000000001 Driver pipeline hash, 1e+06 Latency, -2 Bias",
        "vertex + geometry||Driver pipeline hash=18000000000000000001|Latency=1000000.0|Bias=-2",
    ),
    ("type: 4, gpr: 6, inst: 21", "FS||gpr=6|inst=21"),
    ("Shader Stats: SGPRS: 40 Code Size: 96", "||SGPRS=40|Code Size=96"),
    (
        "Shader Stats: Max Waves: 9 DivergentLoop: 1, ParamExports: 3, (VS, W64)",
        "VS||Max Waves=9|DivergentLoop=1|ParamExports=3|wave size=64",
    ),
    (
        "Shader Stats: PrivMem VGPRs: 0 DivergentLoop: 0 (PS, W32)",
        "PS||PrivMem VGPRs=0|DivergentLoop=0|wave size=32",
    ),
];

#[test]
fn every_layout_is_read_under_a_path_with_spaces_and_a_dash() {
    for (message, expected) in LINES {
        let table = read("log", format!("my games/a - b.glsl - {message}\n")).unwrap();
        let row = table.rows().next().expect(message);
        assert_eq!(row.shader, "my games/a - b.glsl");
        let metrics = row.metrics.iter().map(|(name, value)| match value {
            Value::Label(label) => format!("{name}={label}"),
            number => format!("{name}={}", serde_json::to_string(number).unwrap()),
        });
        let found: Vec<_> =
            [row.stage.clone(), row.variant.clone()].into_iter().chain(metrics).collect();
        assert_eq!(found.join("|"), *expected);
    }
}

#[test]
fn other_messages_are_not_statistics() {
    let text = "### Overriding driver for r300 ###\n\
        s/a - FRAG shader: 5 inst\n\
        s/a - FRAG shader: recompiling at draw time: global 0x00000004, vfsamples 0/0\n\
        s/a - Falling back to strategy 'lower thread count' for MESA_SHADER_FRAGMENT prog 3/1\n\
        SHADER-DB: a - FRAG shader: 5 inst\nSHADER-DB: FRAG shader: 5 inst\n";
    let table = read("log", text).unwrap();
    assert_eq!(table.len(), 1);
    assert_eq!(
        table.warnings(),
        ["log:5: left out a driver's debug copy of a line (and 1 more line like it)"]
    );
}

#[test]
fn intels_prose_shows_only_on_request_and_its_modes_always() {
    let side = |count, mode, bytes| {
        log([format!(
            "{count} inst, scheduled with mode {mode}, Promoted 1 constants, compacted 99 to {bytes} bytes."
        )])
    };
    let (before, after) = (side(8, "top-down", 80), side(9, "lifo", 64));
    let usual = report(&before, &after, |_| {}).text;
    assert_has(&usual, "8 -> 9 (12.50%) (scheduled: top-down -> lifo)\n");
    assert_lacks(&usual, "bytes");
    let asked = report(&before, &after, |o| o.metrics = names(&["bytes", "promoted"])).text;
    assert_has(&asked, "total bytes in shared programs: 80 -> 64");
    assert_has(&asked, "total promoted in shared programs: 1 -> 1");
}

#[test]
fn stages_and_metrics_pair_across_releases() {
    let pairs = [
        ("a - MESA_SHADER_FRAGMENT shader: 9 inst, 5 regs", "a - FS shader: 8 instrs, 5 gprs"),
        ("a - Shader Stats: Instructions: 9", "a - Shader Stats: Instructions: 8 (PS, W64)"),
        (
            "a - Shader Stats: Instructions: 9 (PS, W64)",
            "a - Shader Stats: Instructions: 8 (PS, W32)",
        ),
        (
            "a - MESA_SHADER_POSITION shader: 4 inst\na - MESA_SHADER_VARYING shader: 5 inst",
            "a - MESA_SHADER_POSITION shader: 4 instrs\na - MESA_SHADER_VERTEX shader: 4 instrs",
        ),
    ];
    for (before, after) in pairs {
        let found = report(before, after, |_| {});
        assert_has(&found.text, "in shared programs: 9 -> 8");
        assert_eq!(found.notes, "");
    }
}

#[test]
fn a_drivers_debug_dump_is_no_damage() {
    let dump = "NIR (final form) for fragment shader:\nshader: MESA_SHADER_FRAGMENT\n\
        Native code for unnamed fragment shader GLSL3\n\
        SIMD8 shader: 14 instructions. 0 loops. 126 cycles. 0:0 spills:fills, 2 sends\n\
        MESA: warning: vertex shader: 3 outputs are never read: 1, 2, 5\n";
    let table = read("log", format!("{dump}MESA: info: s/a - FS shader: 5 inst\n{dump}")).unwrap();
    assert_eq!(Vec::from_iter(table.rows().map(|row| row.shader)), ["s/a"]);
    assert_eq!(table.warnings(), [""; 0]);

    let table = read("log", "FS shader: 5 inst\ns/a - FS shader: 5 inst\n").unwrap();
    assert_eq!(table.warnings(), ["log:1: left out statistics with no `PATH - ` in front"]);
    assert!(!table.is_incomplete());
    assert!(read("log", "s/a - FS shader:\n").unwrap().is_incomplete());
}

#[test]
fn debug_lines_are_the_statistics_only_of_a_log_that_has_no_others() {
    for prefix in ["SHADER-DB-", "MESA: info: SHADER-DB-", "SHADER-DB: "] {
        // Enough lines for several blocks.
        let debug = format!("{prefix}GLSL3 - MESA_SHADER_VERTEX shader: 46 inst\n").repeat(9000);
        let table = read("log", &debug).unwrap();
        assert_eq!((table.len(), table.warnings()), (9000, &[][..]));
        assert_eq!(table.rows().next().unwrap().shader, "GLSL3");
        for merged in [debug.clone() + &log(["46 inst"]), log(["46 inst"]) + &debug] {
            let table = read("log", merged).unwrap();
            assert_eq!(table.len(), 1);
            assert_has(&table.warnings()[0], "debug copy of a line (and 8999 more");
        }
    }
}
