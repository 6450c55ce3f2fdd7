//! No output replaces what it must not, and no part of a corpus is lost unseen.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::fixture::{Fixture, assert_contains};

crate::tests![
    no_output_replaces_an_input_or_results,
    a_part_that_is_not_read_lowers_the_coverage_and_is_named
];

fn no_output_replaces_an_input_or_results() {
    let fixture = Fixture::new(&["ok"]);
    fixture.run("run shaders -o saved.txt", 0);
    fixture.write("policy.txt", "[[rule]]\nmetric = 'inst'\nlimit = 5");
    fixture.write("locked.md", "mine");
    fs::set_permissions(fixture.path("locked.md"), PermissionsExt::from_mode(0o444)).unwrap();
    for (flags, file) in [
        ("", "shaders/00.spv"),
        ("", "saved.txt"),
        ("--policy policy.txt", "policy.txt"),
        ("", "locked.md"),
    ] {
        let bytes = fs::read(fixture.path(file)).unwrap();
        let (_, stderr) =
            fixture.run(&format!("compare shaders --after extra=1 {flags} -o {file}"), 2);
        assert_contains(&stderr, file);
        assert_eq!(fs::read(fixture.path(file)).unwrap(), bytes, "{file}");
    }
}

/// A file, what is in it, and the name by which the verdict must know it.
const UNREADABLE: [(&str, &str, &str); 5] = [
    (
        "pointer.foz",
        "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n",
        "pointer.foz",
    ),
    ("cut.foz", "\u{1}FOSS", "cut.foz"),
    (".hidden/a.wgsl", "@compute @workgroup_size(1) fn main() {}", ".hidden"),
    ("bgfx/fs_a.sc", "$input v_color0\nvoid main() {}", "fs_a.sc"),
    ("stageless.glsl", "#version 450\nvoid main() {}", "stageless.glsl"),
];

fn a_part_that_is_not_read_lowers_the_coverage_and_is_named() {
    for seed in 0..3 {
        let (fixture, mut parts, mut share) = (Fixture::new(&["ok"; 12]), UNREADABLE, 1.0);
        fastrand::Rng::with_seed(seed).shuffle(&mut parts);
        for (file, text, name) in parts {
            fixture.write(&format!("shaders/{file}"), text);
            let report = fixture.run("compare shaders --before extra=1 --gate --format json", 0).0;
            let coverage = &serde_json::from_str::<Value>(&report).unwrap()["gate"]["coverage"][0];
            let now = coverage["compared"].as_f64().unwrap() / coverage["rows"].as_f64().unwrap();
            assert!(now < std::mem::replace(&mut share, now), "{file}: {coverage}");
            assert_contains(&coverage["unread"].to_string(), name);
        }
    }
}
