//! The native format. The sample of each version must stay readable for ever.

use crate::*;
use shaderstat_reports::{Outcome, Row};

const VERSION_1: &str = include_str!("samples/version-1.jsonl");

#[test]
fn version_1_is_read_and_written() {
    let table = read("v1", VERSION_1).unwrap();
    assert_eq!(table.provenance().target.as_deref(), Some("v3d"));
    assert_eq!(table.warnings(), [""; 0]);
    let rows: Vec<_> = table.rows().collect();
    assert_eq!(
        (rows[0].code_hash, rows[0].cpu_ns),
        (Some(0x0f3c_1a5e_0b7d_2c48), Some(1_500_000_000))
    );
    assert_eq!(rows[2].outcome, Outcome::TimedOut);
    assert_eq!(saved(&table, ResultFormat::Native), VERSION_1);
}

#[test]
fn shader_db_lines_hold_the_rows_that_compiled() {
    assert_eq!(
        saved(&read("v1", VERSION_1).unwrap(), ResultFormat::ShaderDb),
        "s/a.spv - FS SIMD16 shader: 41 inst, 1:2 spills:fills, 0.750000 cycles\n\
         s/b.spv - VS shader: 7 inst\nThread 0 took 1.500000 seconds and compiled 2 shaders\n"
    );
}

#[test]
fn a_row_that_stops_compiling_is_lost_with_its_reason() {
    for outcome in ["unsupported", "failed", "crashed", "timed-out", "miscompiled"] {
        let after =
            VERSION_1.replacen("\"compiled\"", &format!("\"{outcome}\",\"reason\":\"why\""), 1);
        let found = report(VERSION_1, after, |o| o.style = shaderstat_reports::Style::Compact);
        assert_eq!(found.text, "LOST:   1\nGAINED: 0\n");
        assert_has(
            &found.notes,
            &format!("LOST s/a.spv FS SIMD16: {}: why", outcome.replace('-', " ")),
        );
    }
}

#[test]
fn a_file_that_is_not_whole_says_so_even_when_saved_again() {
    let lines: Vec<_> = VERSION_1.split_inclusive('\n').collect();
    let cut = read("v1", lines[..3].concat()).unwrap();
    assert_has(&cut.warnings()[0], "v1:3: there is no end marker");
    assert_has(
        &read("v1", saved(&cut, ResultFormat::Native)).unwrap().warnings()[0],
        "had lost rows",
    );
    let gap = read("v1", [lines[0], lines[1], lines[4]].concat()).unwrap();
    assert_has(&gap.warnings()[0], "counts 3 rows, but there are 1");
    assert_has(&error(VERSION_1.repeat(2), ""), "before:6: there is more after the end marker");
    assert_has(&error(lines[1..].concat(), ""), "before:1: the header line");
}

#[test]
fn unknown_fields_are_ignored_and_a_later_version_is_refused() {
    assert_eq!(read("v1", VERSION_1.replace("}\n", ",\"later\":[1]}\n")).unwrap().len(), 3);
    assert_has(&error(VERSION_1.replace("\"version\":1", "\"version\":2"), ""), "format version 2");
}

#[test]
fn differing_targets_and_shaders_are_noted() {
    let notes =
        report(VERSION_1, VERSION_1.replace("v3d", "agx").replace("c0ffee", "decade"), |_| {})
            .notes;
    assert_has(&notes, "the targets differ: v3d before, agx after");
    assert_has(&notes, "the shader itself differs between the sides in 1 row: s/a.spv");
}

#[test]
fn control_characters_in_a_name_stay_text() {
    let named = VERSION_1.replace("s/a.spv", "s/\\u001b[2J\\nx");
    let found = report(&named, named.replace("41", "42"), |_| {});
    assert_has(&found.text, "s/\\u{1b}[2J\\nx FS SIMD16");
}

#[test]
fn a_value_that_is_not_finite_is_refused() {
    let mut row = Row::new("a", "FS");
    row.metrics.push(("cycles".into(), f64::NAN.into()));
    let mut table = Table::new();
    assert!(table.push(&row).is_err() && table.is_empty());
}

#[test]
fn text_around_results_is_passed_over_and_a_damaged_header_is_named() {
    let clean = include_str!("samples/version-1.jsonl");
    let fenced = format!("Results of Monday\n```json\n{clean}```\n");
    assert_eq!(report(clean, fenced, |_| {}).text, report(clean, clean, |_| {}).text);
    for (damaged, cause) in [
        (clean.replace(":1,", ":NaN,"), "after:1: each line must be"),
        (format!("[\n{clean}]"), "after:1: each line must be"),
        (clean.replace("-results", "-r\u{e9}sults"), "after:1: the header"),
    ] {
        assert_has(&error(clean, damaged), cause);
    }
}

#[test]
fn names_that_text_formats_escape_or_trim_pair_across_all_formats() {
    let mut table = Table::new();
    for odd in ["\u{2028}", "\u{202e}", "\u{fffe}", "\t", "\u{85}", " ", "\\n"] {
        for (shader, stage) in [(format!("s/a{odd}b"), "FS"), (format!("s/c{odd}"), "V\u{2028}S")] {
            let mut row = Row::new(shader, stage);
            row.metrics = vec![("inst".into(), 3.into()), ("n\u{202e}ops".into(), 2.into())];
            table.push(&row).unwrap();
        }
    }
    let formats = [ResultFormat::Native, ResultFormat::ShaderDb, ResultFormat::Csv];
    let files = formats.map(|format| saved(&table, format));
    for (before, after) in files.iter().flat_map(|one| files.iter().map(move |other| (one, other)))
    {
        let found = report(before, after, |o| o.format = Some(Format::ShaderDb));
        assert_has(&found.text, "total instructions in shared programs: 42 -> 42");
        assert_has(&found.text, "ops in shared programs: 28 -> 28");
        assert_eq!(found.notes, "no count changed, and this compiler's code cannot be seen");
    }
}

#[test]
fn a_short_cpu_time_has_the_digits_that_its_percentage_needs() {
    let side = |ns: u64| native_file("", &[compiled("a", 9) + &format!(r#","cpu_ns":{ns}"#)]);
    for (before, after, expected) in [
        (4_000_000, 5_300_000, "0.00400 -> 0.00530 (32.50%)"),
        (11_000_000, 14_000_000, "0.0110 -> 0.0140 (27.27%)"),
        (1_001_000_000, 1_004_000_000, "1.001 -> 1.004 (0.30%)"),
        (0, 7, "0.00000000000 -> 0.00000000700"),
        (250_000_000, 500_000_000, "0.25 -> 0.50 (100.00%)"),
        (2_504_000_000, 2_754_400_000, "2.50 -> 2.75 (10.00%)"),
    ] {
        let text = report(side(before), side(after), |_| {}).text;
        assert_has(&text, &format!("Total CPU time (seconds): {expected}\n"));
    }
}
