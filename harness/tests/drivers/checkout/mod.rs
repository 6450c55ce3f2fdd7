//! Drivers that are built from a checkout, or that are in a prefix. Real Meson builds the small
//! project in `toy/`, and the real workers load what it makes.

mod builds;
mod code;
mod fresh;
mod manual;
mod prefixes;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;

use crate::fixture::{Fixture, Printed, program};

/// Compares the working tree with the first commit.
const COMPARE: &str = "compare ../shaders --target v3d:default --before rev=origin/main";

/// A fixture with the project under git in `mesa`, and a corpus in `shaders`.
struct Checkout(Fixture);

impl Checkout {
    fn new() -> Self {
        let checkout = Self(Fixture::with(&[("shaders/a.shader_test", &program("light"))]));
        let toy = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/drivers/checkout/toy");
        for file in fs::read_dir(toy).unwrap().map(Result::unwrap) {
            let name = format!("mesa/{}", file.file_name().display());
            checkout.write(&name, fs::read(file.path()).unwrap());
        }
        checkout.write(".gitconfig", "[user]\nname = test\nemail = test@example.invalid");
        checkout.shell("git init -q -b main; git add .; git commit -qm Start; git tag origin/main");
        checkout
    }

    /// Runs the program in the checkout.
    #[track_caller]
    fn inside(&self, line: &str, status: i32) -> Printed {
        self.run_in("mesa", line, status)
    }

    /// Runs a script in the checkout, and gives what it prints.
    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let mut shell = Command::new("bash");
        shell.args(["-ec", script]).current_dir(self.path("mesa")).env("HOME", self.path(""));
        let ended = shell.output().unwrap();
        assert!(ended.status.success(), "{script}: {ended:?}");
        String::from_utf8(ended.stdout).unwrap()
    }

    /// Edits the compiler, so that every shader has this many instructions.
    fn edit(&self, instructions: &str) {
        self.write(
            "mesa/compiler.c",
            format!("int instructions(void) {{ return {instructions}; }}"),
        );
    }

    fn commit(&self, instructions: &str, subject: &str) {
        self.edit(instructions);
        self.shell(&format!("git commit -q --allow-empty -am '{subject}'"));
    }

    fn workspaces(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.path("cache/builds-v1")).unwrap();
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
    }
}

impl Deref for Checkout {
    type Target = Fixture;

    fn deref(&self) -> &Fixture {
        &self.0
    }
}

fn builds_in(printed: &Printed) -> usize {
    printed.stderr.matches("building Mesa at").count()
}
