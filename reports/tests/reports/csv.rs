//! Fossilize's CSV, as it writes it and as spreadsheets save it again.

use crate::*;
use shaderstat_reports::Row;

const BEFORE: &str = include_str!("samples/before.csv");
const AFTER: &str = include_str!("samples/after.csv");
const HEADER: &str = "Database,Pipeline type,Pipeline hash,Executable name,Instructions";

fn each_cell(text: &str, delimiter: &str, change: fn(&str) -> String) -> String {
    let line =
        |line: &str| line.split(',').map(change).collect::<Vec<_>>().join(delimiter) + "\r\n";
    text.lines().map(line).collect()
}

#[test]
fn a_file_saved_by_a_spreadsheet_gives_the_same_report() {
    let variants = [
        each_cell(AFTER, ",", |cell| format!("\"{cell}\"")),
        each_cell(AFTER, ";", str::to_owned),
        each_cell(AFTER, "\t", |cell| format!(" {cell} ")),
        format!("\u{feff}My results,,,\n,,,\n{AFTER}"),
        AFTER.replace('\n', ",,\n"),
        AFTER.replace("Database", "DATABASE").replace("Code size", "Code Size"),
        AFTER.replace(",00", ","),
        AFTER.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(report(BEFORE, &variant, |_| {}), report(BEFORE, AFTER, |_| {}), "{variant}");
    }
}

#[test]
fn commas_in_a_path_do_not_shift_the_numbers() {
    for header in [HEADER.to_owned(), HEADER.replace("Pipeline type", "Kind")] {
        let table =
            read("csv", format!("{header}\nf/a, b,c.foz,GRAPHICS,00000000000000ab,vertex,7\n"));
        let row = table.unwrap().rows().next().unwrap();
        assert_eq!(row.shader, "f/a, b,c.foz:00000000000000ab");
        assert_eq!(row.metrics.last(), Some(&("Instructions".into(), 7.into())));
    }
}

#[test]
fn a_header_that_changes_far_into_a_file_is_followed() {
    let rows = |first: u64, cells: &str| -> String {
        (first..first + 20_000)
            .map(|hash| format!("a.foz,COMPUTE,{hash:016x},compute,{cells}\n"))
            .collect()
    };
    let swapped = HEADER.replace("Instructions", "VGPRs,Instructions");
    let text = format!("{HEADER},VGPRs\n{}{swapped}\n{}", rows(0, "3,1"), rows(20_000, "1,3"));
    let found = report(&text, &text, |o| o.format = Some(shaderstat_reports::Format::ShaderDb));
    assert_has(&found.text, "total Instructions in shared programs: 120000 -> 120000");
}

#[test]
fn values_at_the_edges_of_each_width_are_kept() {
    let values =
        [0, u64::from(u32::MAX) - 1, u32::MAX.into(), 1 << 32, 0x0123_4567_89ab_cdef, u64::MAX];
    for value in values {
        let text =
            format!("{HEADER},Source hash\na,COMPUTE,00000000000000ab,CS,{value},{value:#018x}\n");
        let row = read("csv", text).unwrap().rows().next().unwrap();
        assert_eq!(
            row.metrics,
            [("Instructions".into(), value.into()), ("Source hash".into(), value.into())]
        );
    }
}

#[test]
fn old_and_new_executable_names_pair_and_stay_distinct() {
    let side = |names: [&str; 4]| -> String {
        let rows =
            (1..).zip(names).map(|(count, name)| format!("a.foz,GRAPHICS,ab,{name},{count}\n"));
        format!("{HEADER}\n{}", rows.collect::<String>())
    };
    let before =
        side(["VS", "TCS", "Tessellation Evaluation + Geometry Shaders", "GS Copy Shader"]);
    let after = side([
        "vertex",
        "tessellation control",
        "tessellation evaluation + geometry",
        "geometry copy",
    ]);
    assert_has(&report(before, after, |_| {}).text, "Totals from 0 (0.00% of 4) affected shaders");
}

#[test]
fn what_a_spreadsheet_destroyed_is_said() {
    let side = |hash, pipeline| {
        format!("{HEADER},Hash\na,COMPUTE,ab,CS,1,{hash}\na,COMPUTE,{pipeline},CS,1,1\n")
    };
    let found = report(
        side("123456789012345678", "1234567890123e45"),
        side("1.23457E+17", "1.23457E+57"),
        |_| {},
    );
    assert_has(&found.notes, "after:2: a spreadsheet has destroyed this row's Hash");
    assert_has(
        &found.notes,
        "after:3: left out a row whose pipeline hash a spreadsheet has destroyed",
    );
    assert_has(&found.text, "Totals from 0 (0.00% of 1)");
}

#[test]
fn decimal_commas_are_read_and_ambiguous_numbers_are_not() {
    let table = |cell| {
        read("csv", format!("{}\na;COMPUTE;ab;CS;{cell}\n", HEADER.replace(',', ";"))).unwrap()
    };
    assert_eq!(table("1,125").rows().next().unwrap().metrics[0].1, 1.125.into());
    assert_has(
        &table("1.125").warnings()[0],
        "csv:2: left out statistics that cannot be read: `1.125` under Instructions may have a thousands separator",
    );
}

#[test]
fn damaged_rows_and_headers_name_their_line() {
    for row in [
        "a.foz,COMPUTE,ab,CS",
        "a.foz,COMPUTE,ab,CS,1,2",
        "a.foz,COMPUTE,ab,CS,many",
        "a.foz,COMPUTE,xyz,CS,1",
    ] {
        let table = read("csv", format!("{HEADER}\n{row}\n")).unwrap();
        assert!(table.is_empty());
        assert_has(&table.warnings()[0], "csv:2: left out statistics");
    }
    assert_has(
        &error(HEADER.replace("Pipeline hash,", ""), ""),
        "before:1: the header has no `Pipeline hash` column",
    );
    assert_has(&error(HEADER, AFTER), "it has a header but no rows");
}

#[test]
fn a_name_is_never_a_formula() {
    let mut row = Row::new("=cmd(),\"x\"", "FS");
    row.metrics.push(("@inst".into(), 3.into()));
    let mut table = Table::new();
    table.push(&row).unwrap();
    let text = saved(&table, ResultFormat::Csv);
    assert_has(&text, ",'@inst\n\"'=cmd(),\"\"x\"\"\",GRAPHICS,");
    assert_eq!(read("csv", text).unwrap().rows().collect::<Vec<_>>(), [row]);
}
