//! `history`, and the same formats from `series`.

use serde_json::Value;

use crate::fixture::{Fixture, assert_contains};
use crate::repository::repository;

crate::tests![
    series_writes_a_page_a_table_and_data,
    saved_results_are_put_in_the_order_of_their_commits,
    platforms_are_apart_unless_one_follows_another,
    mistakes_are_named_and_no_result_is_overwritten,
];

fn history(fixture: &Fixture, arguments: &str) -> Value {
    serde_json::from_str(&fixture.run(&format!("history --format json {arguments}"), 0).0).unwrap()
}

fn totals(platform: &Value) -> Vec<u64> {
    let points = platform["points"].as_array().unwrap().iter();
    points.map(|point| point["totals"]["instructions"].as_u64().unwrap()).collect()
}

fn series_writes_a_page_a_table_and_data() {
    let fixture = repository(&["ok"]);
    fixture.git("tag start");
    for (extra, subject) in [("5", "Add five"), ("oops", "Break it"), ("1", "Take four")] {
        fixture.commit(extra, subject);
    }
    let series = "series --set compiler=built start.. shaders";
    let (stdout, stderr) = fixture.run(&format!("{series} -o a.html -o a.csv -o a.json"), 2);
    assert!(stdout.is_empty() && stderr.ends_with("does not build\n"), "{stderr}");
    let document: Value = serde_json::from_str(&fixture.read("a.json")).unwrap();
    assert_eq!(totals(&document["platforms"][0]), [3, 8, 4]);
    assert_eq!(document["platforms"][0]["gaps"][0]["revision"], 2);
    assert_contains(&fixture.read("a.csv"), ",Take four,step,instructions,,2,8,4,-50.0,1,0,");
    assert_contains(&fixture.read("a.html"), "3 -&gt; 8 (+166.67%)");
    assert_eq!(fixture.run(&format!("{series} --format csv"), 2).0, fixture.read("a.csv"));
}

fn saved_results_are_put_in_the_order_of_their_commits() {
    let fixture = repository(&["ok"]);
    let run =
        |file: &str| fixture.run(&format!("run shaders --set compiler=built -o {file}.jsonl"), 0);
    // The second is older than its parent, and the third is of the same second.
    for (file, extra, date) in [("b", "1", 2000), ("c", "2", 1000), ("a", "3", 1000)] {
        fixture.write("compiler/extra", extra);
        fixture.git(&format!("-c alias.then='!GIT_COMMITTER_DATE=\"@170000{date} +0000\" git commit -qam Add-{extra}' then"));
        run(file);
    }
    fixture.write("compiler/extra", "4");
    run("dirty");
    let files = "dirty.jsonl a.jsonl c.jsonl b.jsonl";
    let recorded = history(&fixture, files);
    assert_eq!(totals(&recorded["platforms"][0]), [4, 5, 6, 7]);
    assert_eq!(recorded["revisions"][1]["subject"], "Add-2");
    assert_eq!(recorded["notes"], serde_json::json!([]));

    // The first release recorded only the commit's id.
    for file in files.split(' ') {
        fixture.write(file, &fixture.read(file).replace("\"commit-", "\"other-"));
    }
    assert_eq!(history(&fixture, &format!("{files} --repository compiler")), recorded);
    let unordered = history(&fixture, files);
    assert_eq!(totals(&unordered["platforms"][0]), [7, 6, 5, 4]);
    assert_contains(
        unordered["notes"][0].as_str().unwrap(),
        "in the order in which they were given",
    );
}

fn platforms_are_apart_unless_one_follows_another() {
    let fixture = Fixture::new(&["ok"]);
    for extra in [1, 2] {
        fixture.write(&format!("{extra}/.keep"), "");
        for target in ["small", "large"] {
            fixture.run(
                &format!(
                    "run shaders --target {target} --set extra={extra} -o {extra}/{target}.jsonl"
                ),
                0,
            );
        }
    }
    let folders = history(&fixture, "1 2")["platforms"].take();
    assert_eq!([totals(&folders[0]), totals(&folders[1])], [[999, 998], [101, 102]]);
    let mixed = history(&fixture, "1/small.jsonl 1/large.jsonl 2/small.jsonl")["platforms"].take();
    assert_eq!([&mixed[0]["name"], &mixed[1]["name"]], ["small", "large"]);

    let swapped =
        history(&fixture, "1/small.jsonl 2/small.jsonl 2/large.jsonl")["platforms"][0].take();
    assert_eq!(swapped["name"], "small → large");
    assert_eq!(swapped["points"][2]["device_change"], "target: small → large");
    assert!(swapped["points"][1]["step"].is_object() && swapped["points"][2]["step"].is_null());
}

fn mistakes_are_named_and_no_result_is_overwritten() {
    let fixture = Fixture::new(&["ok"]);
    fixture.run("run shaders -o a.csv", 0);
    fixture.write("empty.txt", "");
    for (arguments, message) in [
        ("a.csv -o a.csv", "would overwrite the results"),
        ("a.csv", "html, csv or json"),
        ("a.csv -o a.md", "html, csv or json"),
        ("a.csv b.csv -o a.html", "cannot read b.csv"),
        ("- -o a.html", "is no regular file"),
        ("empty.txt -o a.html", "no revision has results: empty.txt has no statistics"),
        ("a.csv -o a.html --repository shaders", "cannot find the git repository"),
        ("a.csv -o a.html --worst", "unexpected argument"),
    ] {
        assert_contains(&fixture.run(&format!("history {arguments}"), 2).1, message);
    }
    assert_eq!(fixture.outputs(), ["a.csv", "empty.txt"]);
}
