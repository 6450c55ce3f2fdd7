//! `capture`, on scripts that write what Mesa and Fossilize would, and on real programs.

use std::collections::BTreeMap;
use std::fs;

use shaderstat_reports::Outcome;

use crate::fixture::{Fixture, assert_says, program};

const FOSSILS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vulkan/fossils");

fn files(fixture: &Fixture) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(fixture.path("out")).unwrap().flatten();
    entries
        .map(|it| (it.file_name().into_string().unwrap(), fs::read(it.path()).unwrap()))
        .collect()
}

fn capture(fixture: &Fixture, script: &str) -> String {
    fixture.run(&format!("capture -o out -- sh -c {}", shell_words::quote(script)), 0).stdout
}

#[test]
fn a_second_run_adds_only_what_is_new_however_the_program_ends() {
    let fixture =
        Fixture::with(&[("a", &program("light")), ("b", &program("colour")), ("cut", "[req")]);
    let first = capture(&fixture, "cp a cut $MESA_SHADER_CAPTURE_PATH; kill -SEGV $$");
    assert_says(&first, "through Mesa's capture: 1, of which 1 new");
    let edited = files(&fixture).pop_first().unwrap().0;
    fixture.write(&format!("out/{edited}"), "edited");
    let second = capture(&fixture, "cp a b $MESA_SHADER_CAPTURE_PATH; kill -INT $PPID $$");
    assert_says(&second, ": 2, of which 1 new");
    assert_eq!((files(&fixture).len(), &*files(&fixture)[&edited]), (2, &b"edited"[..]));
    let third = capture(&fixture, "cp b $MESA_SHADER_CAPTURE_PATH; kill $PPID; exec sleep 60");
    assert_says(&third, ": 1, of which 0 new");
}

#[test]
fn an_archive_is_kept_as_far_as_it_is_whole_and_only_for_new_pipelines() {
    let fixture = Fixture::with(&[]);
    let record = |bytes| {
        capture(
            &fixture,
            &format!("head -c {bytes} '{FOSSILS}/state.foz' > $FOSSILIZE_DUMP_PATH.1.foz"),
        )
    };
    let length = fs::metadata(format!("{FOSSILS}/state.foz")).unwrap().len();
    assert_says(&record(length * 3 / 4), "through Fossilize's layer");
    assert!(!record(length).contains(" 0 new"));
    assert_says(&record(length), " 0 new");
    assert_eq!(files(&fixture).len(), 2);
    let [captured, original] = ["out".to_owned(), format!("'{FOSSILS}/state.foz'")].map(|path| {
        fixture.run(&format!("run {path} -o a.jsonl"), 0);
        fixture.table("a.jsonl").len()
    });
    assert_eq!(captured, original);
}

#[test]
fn capturing_nothing_is_an_error_with_its_likely_causes() {
    let fixture = Fixture::with(&[]);
    assert_says(&fixture.run("capture -o out -- true", 2).stderr, "is not one of Mesa's");
    assert_says(&fixture.run("capture -o out -- ./absent", 2).stderr, "cannot start ./absent");
}

#[test]
#[ignore = "needs Mesa 26, Xvfb, glmark2 and vkcube"]
fn mesa_26_captures_a_program_of_each_api_despite_a_warm_cache() {
    let scene = "-s 64x64 -b shading:duration=0.1";
    for (command, target) in [
        (format!("glmark2 {scene}"), "radeonsi:navi31"),
        (format!("glmark2-es2 {scene}"), "radeonsi:navi31"),
        ("vkcube --c 2".to_owned(), "radv:navi31"),
    ] {
        let fixture = Fixture::with(&[]);
        let uncaptured =
            "env -u MESA_SHADER_CACHE_DISABLE -u MESA_SHADER_CAPTURE_PATH -u MESA_SPIRV_DUMP_PATH";
        let script = format!("{uncaptured} {command}; {command}");
        fixture.run(&format!("capture -o out -- xvfb-run -a sh -c '{script}'"), 0);
        let table = fixture.results(&format!("out --target {target}"));
        assert!(
            table.len() >= 2 && table.rows().all(|row| row.outcome == Outcome::Compiled),
            "{command}"
        );
    }
}
