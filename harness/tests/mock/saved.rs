//! `results=`.

use crate::fixture::{Fixture, assert_contains, assert_totals};

crate::tests![
    a_saved_side_is_not_compiled,
    a_filter_applies_to_a_saved_side_and_keeps_its_warnings,
];

fn a_saved_side_is_not_compiled() {
    let fixture = Fixture::new(&["main", "widths", "panic"]);
    let (direct, _) = fixture.run("compare shaders --after extra=2 --save-before a.jsonl", 0);
    let arguments = "compare shaders --set extra=2 --set log=log --before results=a.jsonl";
    let (report, _) = fixture.run(&format!("{arguments} --save-after b.txt"), 0);
    assert_eq!((&report, fixture.take_logged()), (&direct, 3));
    let both = "compare --before results=a.jsonl --after results=b.txt --filter shaders/*";
    assert_eq!(fixture.run(both, 0).0, direct);
}

fn a_filter_applies_to_a_saved_side_and_keeps_its_warnings() {
    let fixture = Fixture::new(&["main"; 3]);
    fixture.run("run shaders -o a.jsonl", 0);
    let whole = fixture.read("a.jsonl");
    fixture.write("a.jsonl", &whole[..whole.find(r#"{"end""#).unwrap()]);
    let arguments = "compare shaders --before results=a.jsonl --after extra=1 --filter *1.spv";
    let (report, stderr) = fixture.run(arguments, 0);
    assert_totals(&report, "104 -> 105");
    assert_contains(&report, "LOST:   0\n");
    assert_contains(&stderr, "there is no end marker");
}
