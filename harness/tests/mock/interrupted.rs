//! Builds that are killed or fail while they write a file.

use std::process::Stdio;

use crate::fixture::{Fixture, assert_contains};
use crate::repository::repository;
use crate::signals::{has_ended, wait_until};

crate::tests![
    a_half_written_product_is_made_again,
    the_folders_of_ninja_and_cargo_are_kept,
    make_keeps_nothing_of_a_command_that_failed,
];

const RUN: &str = "run shaders --set compiler=built";

/// Like `make`, it takes a product that exists for built. It stalls with `1` of `100` written.
const BUILD: &str = r#"set -e
mkdir -p "$(dirname "PRODUCT")"
test -e "PRODUCT" || {
    printf 1
    test -e go || { echo $$ build >> log; sleep 600; }
    printf 00
} > "PRODUCT"
cp "PRODUCT" "$3/extra"
"#;

/// Commits a build script, and kills the harness while the script stalls.
fn killed_during(script: &str) -> Fixture {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/build.sh", script);
    fixture.write("compiler/.gitignore", "out/\n*.o\n");
    fixture.commit("0", "Stall");
    let mut harness = fixture.command(RUN).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| fixture.logged().len() == 1);
    harness.kill().unwrap();
    harness.wait().unwrap();
    wait_until(|| has_ended(fixture.logged()[0]));
    fixture.write("go", "");
    fixture
}

fn a_half_written_product_is_made_again() {
    for product in ["$2/deep/table", "$1/out/table", "$1/table.o"] {
        assert_contains(
            &killed_during(&BUILD.replace("PRODUCT", product)).run(RUN, 0).0,
            " 102 inst",
        );
    }
}

fn the_folders_of_ninja_and_cargo_are_kept() {
    // Each start of the build adds a line to a file in the tool's folder.
    let script = |folder: &str, sign: &str| {
        format!("mkdir -p {folder}; echo >> {folder}/{sign}; cp {folder}/{sign} starts\n")
    };
    for (folder, sign) in
        [("$2/mesa", ".ninja_log"), ("$2/release", ".cargo-lock"), ("$1/out", ".ninja_log")]
    {
        let fixture =
            killed_during(&(script(folder, sign) + &BUILD.replace("PRODUCT", "$2/table")));
        assert_contains(&fixture.run(RUN, 0).0, " 102 inst");
        assert_eq!(fixture.read("starts"), "\n\n", "{folder}");
    }
    // As in Mesa: one folder for Ninja, and Python's caches beside the sources.
    let python = "mkdir -p $1/out/__pycache__; touch $1/out/__pycache__/a.pyc\n";
    let fixture = killed_during(
        &(script("$2", ".ninja_log") + python + &BUILD.replace("PRODUCT", "$2/table")),
    );
    fixture.run(RUN, 0);
    assert_eq!(fixture.read("starts"), "\n\n");
}

fn make_keeps_nothing_of_a_command_that_failed() {
    let fixture = repository(&["ok"]);
    fixture.write("compiler/Makefile", "$(B)/table:\n\t(printf 1; test -e go && printf 00) > $@\n");
    fixture
        .write("compiler/build.sh", r#"make -f "$1/Makefile" B="$2" && cp "$2/table" "$3/extra""#);
    assert_contains(&fixture.run(RUN, 2).1, "does not build");
    fixture.write("go", "");
    assert_contains(&fixture.run(RUN, 0).0, " 102 inst");
}
