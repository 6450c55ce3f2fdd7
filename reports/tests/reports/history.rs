//! Results over many revisions.

use crate::hostile::NAMES;
use crate::*;
use proptest::prelude::*;
use serde_json::{Value, json};
use shaderstat_reports::{History, Provenance, Revision};

pub fn history(set: impl FnOnce(&mut Options)) -> History {
    let mut options = Options::default();
    set(&mut options);
    History::new(options, CATALOGUE.clone())
}

pub fn add(history: &mut History, id: &str, subject: &str, results: &str) {
    let mut revision = Revision::new(id);
    (revision.subject, revision.time) = (Some(subject.into()), Some(1_700_000_000));
    history.start_revision(revision).unwrap();
    history.add("gpu", read("results", results).unwrap()).unwrap();
}

fn document(history: &History) -> Value {
    serde_json::from_str(&history.text_in(Format::Json).unwrap()).unwrap()
}

fn row(shader: &str, instructions: u64, spills: u64, content: &str) -> String {
    let row = compiled(shader, instructions).replace("]]", &format!("],[\"spills\",{spills}]]"));
    format!("{row},\"content_hash\":\"{content}\"")
}

/// Two steps, a gap, a change of corpus and one of device.
pub fn sample(set: impl FnOnce(&mut Options)) -> History {
    let side = |device: &str, [a, b]: [u64; 2], spills: u64, more: &[String]| {
        let rows = [row("s/sky/a", a, spills, "1"), row("s/water/b", b, 0, "2")];
        native_file(&format!(r#""details":{{"device":"{device}"}}"#), &[&rows, more].concat())
    };
    let (mut history, more) = (history(set), [row("s/water/c", 9000, 0, "3")]);
    add(&mut history, "a0", "Start", &side("A", [100, 100], 0, &[]));
    add(&mut history, "a1", "Fold more", &side("A", [80, 100], 0, &[]));
    history.start_revision(Revision::new("a2")).unwrap();
    history.add_gap("gpu", "it does not build").unwrap();
    add(&mut history, "a3", "Unroll <b>more</b>", &side("A", [98, 100], 2, &[]));
    add(&mut history, "a4", "Tidy", &side("A", [98, 100], 2, &more));
    add(&mut history, "a5", "Tidy again", &side("B", [58, 50], 2, &more));
    history
}

#[test]
fn version_1_of_the_json_and_the_csv_are_as_in_the_samples() {
    let history = sample(|_| {});
    assert_eq!(history.text_in(Format::Json).unwrap(), include_str!("samples/history-1.json"));
    assert_eq!(history.text_in(Format::Csv).unwrap(), include_str!("samples/history.csv"));
    assert_eq!(history.notes(), ["gpu: no results for a2: it does not build"]);
}

#[test]
fn a_change_of_corpus_or_device_is_marked_and_is_no_step() {
    let points = document(&sample(|_| {}))["platforms"][0]["points"].take();
    assert_eq!(points[2]["step"]["since"], 1);
    assert_eq!(points[3]["totals"]["instructions"], 9198);
    assert_eq!(points[3]["corpus_change"], "1 row added");
    assert_eq!(points[3]["step"]["metrics"], json!([]));
    assert_eq!(points[4]["device_change"], "device: A → B");
    assert_eq!(points[4]["step"], Value::Null);
}

#[test]
fn an_edited_shader_is_no_step_but_its_neighbours_and_a_lost_one_are() {
    let mut history = history(|_| {});
    let before = [row("a", 10, 0, "1"), row("b", 10, 0, "2"), row("c", 10, 0, "3")];
    let after = [row("a", 90, 0, "9"), row("b", 9, 0, "2"), not_compiled("c", "crashed", "")];
    add(&mut history, "a0", "", &native_file("", &before));
    add(&mut history, "a1", "", &native_file("", &after));
    add(&mut history, "a2", "", &native_file("", &[row("z", 5, 0, "1")]));
    add(&mut history, "a3", "", &native_file(r#""details":{"env.A":"1"}"#, &[row("z", 9, 0, "1")]));
    let points = document(&history)["platforms"][0]["points"].take();
    let step = &points[1]["step"];
    assert_eq!(points[1]["corpus_change"], "1 row edited");
    assert_eq!([&step["metrics"][0]["before"], &step["metrics"][0]["after"]], [10, 9]);
    assert_eq!(step["lost"]["first"][0]["shader"], "c");
    assert!(points[2]["corpus_change"].is_string() && points[2]["step"].is_null());
    assert_eq!(points[3]["device_change"], "env.A: not set → 1");
}

#[test]
fn a_row_that_comes_back_is_compared_with_its_last_results_unless_it_was_edited() {
    let steps = |revisions: &[(&str, &[String])]| {
        let mut history = history(|_| {});
        for (provenance, rows) in revisions {
            add(&mut history, "r", "", &native_file(provenance, rows));
        }
        let points = document(&history)["platforms"][0]["points"].take();
        let step = &points[revisions.len() - 1]["step"];
        json!([step["metrics"][0]["before"], step["metrics"][0]["after"], step["gained"]["count"]])
    };
    let (a, b, c) = (row("a", 10, 0, "1"), row("b", 20, 0, "2"), row("c", 5, 0, "3"));
    let (worse, edited) = ([a.clone(), row("b", 23, 0, "2")], [a.clone(), row("b", 23, 0, "9")]);
    let (both, lost) = ([a.clone(), b.clone()], [a.clone(), not_compiled("b", "crashed", "")]);
    assert_eq!(steps(&[("", &both), ("", &lost), ("", &lost), ("", &worse)]), json!([30, 33, 1]));
    assert_eq!(steps(&[("", &both), ("", &[a, c.clone()]), ("", &worse)]), json!([30, 33, 0]));
    assert_eq!(steps(&[("", &both), ("", &[c]), ("", &worse)]), json!([30, 33, 0]));
    // It counts once, and never across an edit or a change of device.
    let unmoved = |gained: u64| json!([null, null, gained]);
    assert_eq!(
        steps(&[("", &both), ("", &lost), ("", &worse), ("", &lost), ("", &worse)]),
        unmoved(1)
    );
    assert_eq!(steps(&[("", &both), ("", &lost), ("", &edited)]), unmoved(1));
    let (x, y) = (r#""target":"x""#, r#""target":"y""#);
    assert_eq!(steps(&[(x, &both), (x, &lost), (y, &lost), (y, &worse)]), unmoved(1));
}

#[test]
fn options_choose_and_say_so_and_private_names_stay_out() {
    let chosen = sample(|options| {
        (options.applications, options.metrics) = (names(&["water"]), names(&["inst"]));
    });
    assert_eq!(
        document(&chosen)["platforms"][0]["points"][1]["totals"],
        json!({"instructions": 100})
    );
    let private = sample(|options| options.anonymise = Some(String::new()));
    for format in History::FORMATS {
        assert_has(&chosen.text_in(format).unwrap(), "the figures cover only water");
        for name in ["sky", "Unroll"] {
            assert_has(&sample(|_| {}).text_in(format).unwrap(), name);
            assert_lacks(&private.text_in(format).unwrap(), name);
        }
    }
    let mistyped = sample(|options| options.metrics = names(&["insts?"])).text_in(Format::Html);
    assert_has(
        &mistyped.unwrap_err().to_string(),
        "no revision has results: `insts?` is not a count",
    );
}

#[test]
fn names_stay_text() {
    let mut history = history(|_| {});
    for (count, name) in (1..).zip(NAMES) {
        add(&mut history, name, name, &native_file("", &NAMES.map(|name| compiled(name, count))));
    }
    let [page, table, json] = History::FORMATS.map(|format| history.text_in(format).unwrap());
    assert!(!page.contains("<img") && !page.contains("<script"));
    assert!(table.contains(",\"'=1+1") && !table.contains(",\"=1+1"));
    assert!(![page, table, json].concat().contains(['\x1b', '\u{202e}']));
}

#[test]
fn the_start_of_a_file_gives_its_provenance() {
    let folder = tempfile::tempdir().unwrap();
    let provenance = |text: &str| {
        std::fs::write(folder.path().join("file"), text).unwrap();
        Provenance::read(&folder.path().join("file")).map(|provenance| provenance.commit.time)
    };
    let native = native_file(r#""details":{"commit-time":"7"}"#, &[compiled("a", 1)]);
    assert_eq!(provenance(&format!("\u{feff}Title\r\n\r\n{native}")).unwrap(), Some(7));
    assert_eq!(provenance(&log(["1 inst"])).unwrap(), None);
    let newer = provenance(&native.replace(":1,", ":9,")).unwrap_err();
    assert_has(&newer.to_string(), "file:1: these results have format version 9");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(16),
        ..ProptestConfig::default()
    })]

    #[test]
    fn steps_add_up_to_the_change_of_the_total(
        revisions in prop::collection::vec(prop::collection::vec(0..4_u64, 3), 1..6)
    ) {
        let mut history = history(|_| {});
        for counts in &revisions {
            add(&mut history, "a", "", &applications([counts]));
        }
        let points = document(&history)["platforms"][0]["points"].take();
        let moved = points.as_array().unwrap().iter().map(|point| {
            let step = &point["step"]["metrics"][0];
            step["after"].as_i64().unwrap_or(0) - step["before"].as_i64().unwrap_or(0)
        });
        let total = |counts: &[u64]| counts.iter().sum::<u64>() as i64;
        prop_assert_eq!(moved.sum::<i64>(), total(&revisions[revisions.len() - 1]) - total(&revisions[0]));
        let page = history.text_in(Format::Html).unwrap();
        prop_assert!(!page.contains("NaN") && !page.contains("\"inf"));
    }
}
