//! Logs as people really save them, and logs of runs that went wrong.

use crate::*;
use std::io::Write;

const BEFORE: &str = include_str!("samples/before.txt");
const AFTER: &str = include_str!("samples/after.txt");

#[test]
fn the_way_a_log_was_saved_changes_nothing() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(AFTER.as_bytes()).unwrap();
    let variants: [Vec<u8>; 8] = [
        AFTER.replace('\n', "\r\n").into(),
        AFTER.replace('\n', "\r").into(),
        AFTER.replace('\n', "  \n\n").into(),
        AFTER.trim_end().into(),
        format!("\u{feff}{AFTER}").into(),
        AFTER.replace("shaders/", "\x1b[1;32mshaders/").replace(" inst", "\x1b[0m inst").into(),
        format!("\u{feff}{AFTER}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip.finish().unwrap(),
    ];
    for variant in variants {
        assert_eq!(report(BEFORE, variant, |_| {}), report(BEFORE, AFTER, |_| {}));
    }
}

#[test]
fn a_line_torn_anywhere_by_stderr_is_mended() {
    let whole = log(["12 inst, 0:0 spills:fills, 4 nops"; 3]);
    let length = whole.len() / 3;
    let rows = |text: &str| {
        let table = read("log", text).unwrap();
        table.rows().filter(|row| !row.metrics.is_empty()).collect::<Vec<_>>()
    };
    for message in [
        "SKIP: shaders/x.glsl requires GLSL 450\n",
        "ERROR: failed to link program:\nerror: too many\nsamplers\n\n",
    ] {
        for at in length..2 * length {
            let torn = [&whole[..at], message, &whole[at..]].concat();
            assert_eq!(rows(&torn), rows(&whole), "{torn}");
        }
    }
}

#[test]
fn unreadable_statistics_are_reported_with_their_line() {
    let good = "3 inst, 1 loops";
    for bad in [
        "3x inst, 1 loops",
        "abc inst, 1 loops",
        "3 inst, 1",
        "3 inst, nan loops",
        "3 inst, 1: spills:fills",
        "99999999999999999999 inst",
        "3 inlibEGL warning: x",
    ] {
        let found = report(log([good; 2]), log([good, bad]), |_| {});
        assert_has(&found.notes, "after:2: left out statistics that cannot be read");
        assert_has(&found.text, "LOST:   1");
    }
    let cut = log([good, "3 inst, 1 lo"]);
    assert_has(
        &report(log([good; 2]), cut.trim_end(), |_| {}).notes,
        "after:2: left out statistics",
    );
}

#[test]
fn line_numbers_hold_deep_in_a_large_file() {
    let table = read("log", log(vec!["3 inst"; 40_000]) + "a - FS shader: 3\n").unwrap();
    assert_eq!(table.len(), 40_000);
    assert_has(&table.warnings()[0], "log:40001: ");
}

#[test]
fn lost_rows_are_given_their_reasons() {
    let after = log(["1 inst"])
        + "SKIP: shaders/app/1.glsl requires GLSL 450\n\
           ERROR: shaders/app/2.glsl failed to compile:\n0:1(1): error: syntax\n\
           Using a dummy shader instead.\n\
           \n => CRASHED <= while processing these shaders:\n\n    shaders/app/3.glsl\n\n";
    let found = report(log(["1 inst"; 4]), after, |_| {});
    assert_has(&found.text, "LOST:   3\n");
    for note in [
        "after:7: the run crashed",
        "after:5: the driver replaced a shader",
        "1.glsl FS: unsupported: requires GLSL 450",
        "2.glsl FS: failed",
        "3.glsl FS: crashed",
    ] {
        assert_has(&found.notes, note);
    }
}

#[test]
fn sides_that_cannot_be_compared_give_the_likely_cause() {
    let some = log(["1 inst"]);
    assert_has(&error(&some, ""), "after has no statistics: it is empty");
    assert_has(&error("SKIP: a requires GLSL 450\n", &some), "the first is a, unsupported");
    assert_has(
        &error(&some, format!("/home/me/{some}")),
        "prefixes differ, `` against `/home/me/`",
    );
    assert_has(&error(&some, "other - FS shader: 1 inst"), "Are the corpus and driver the same?");
    assert_has(&error(&some, log(["1 dw"])), "before has inst; after has dw");
}

#[test]
fn input_past_a_limit_is_refused() {
    let metrics: Vec<_> = (0..251).map(|index| format!("1 m{index}")).collect();
    assert_has(
        &error(log([metrics.join(", ")]), ""),
        "before:1: there are over 250 different metrics",
    );
    let long = read("log", vec![b'x'; 5 << 20]).unwrap_err();
    assert_has(&format!("{long:?}"), "a line of over 4 MiB");
}

#[test]
fn no_break_spaces_do_not_hide_the_time() {
    let side = log(["1 inst"]) + "Thread\u{a0} 0\u{a0} took\u{a0} 2.50\u{a0} seconds\n";
    assert_has(&report(&side, &side, |_| {}).text, "2.50 -> 2.50");
}
