//! A git repository with a compiler whose only source is the number of instructions that it adds.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::commands::files;
use crate::fixture::{Fixture, finish, with_self};

/// It adds up `extra` and any `more`, and logs the time of a file that never changes.
const BUILD: &str = r#"set -e
cd "$1"
grep -q '^[0-9]' extra || { seq 100; echo "extra:1: not a number" >&2; exit 1; }
echo $(($(cat extra) + $(cat more || echo 0))) > "$3/extra"
stat -c %y same.c >> "$OLDPWD/times"
"#;

/// The compiler is in `compiler/`. Each shader has 3 instructions, less what the compiler adds.
pub fn repository(shaders: &[&str]) -> Fixture {
    let fixture = files(shaders);
    fixture.write("shaderstat.toml", &with_self(include_str!("samples/shaderstat-v1.toml")));
    fixture.write("compiler/build.sh", BUILD);
    fixture.write("compiler/same.c", "");
    fixture.git("init -q -b main");
    fixture.commit("0", "Start");
    fixture
}

impl Fixture {
    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        git.current_dir(self.path("compiler"));
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.org"]);
        git.args(shell_words::split(arguments).unwrap());
        finish(git, 0).0.trim_end().to_owned()
    }

    /// Gives the commit's short id.
    pub fn commit(&self, extra: &str, subject: &str) -> String {
        self.write("compiler/extra", extra);
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m '{subject}'"));
        self.git("rev-parse --short=12 HEAD")
    }

    /// A line for each build that has finished.
    pub fn builds(&self) -> Vec<String> {
        self.read("times").lines().map(str::to_owned).collect()
    }

    /// Every file of the checkout and of `.git`. Git touches objects that it finds it has.
    pub fn checkout(&self) -> BTreeMap<PathBuf, (Vec<u8>, Option<SystemTime>)> {
        let paths = WalkDir::new(self.path("compiler")).into_iter();
        let paths = paths.map(|entry| entry.unwrap().path().to_owned());
        let describe = |path: PathBuf| {
            let time = fs::metadata(&path).unwrap().modified().ok();
            let is_object = path.starts_with(self.path("compiler/.git/objects"));
            let bytes = fs::read(&path).unwrap();
            (path, (bytes, time.filter(|_| !is_object)))
        };
        paths.filter(|path| path.is_file()).map(describe).collect()
    }
}
