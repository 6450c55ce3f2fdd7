//! A user with a folder and a cache of their own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub struct User {
    home: TempDir,
}

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl User {
    pub fn new() -> Self {
        Self { home: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// The clients see no setting but those in this user's folder.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split(' ')).current_dir(&self.home).env_clear();
        command.envs(
            ["PATH", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"]
                .into_iter()
                .filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        command.env("HOME", self.home.path()).env("APT_CONFIG", self.path("apt.conf"));
        command
    }

    pub fn shaderstat(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_shaderstat"), arguments)
    }

    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> Printed {
        let output = self.shaderstat(arguments).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{stdout}{stderr}");
        Printed { stdout, stderr }
    }
}

pub fn fragment(level: f32) -> String {
    format!("@fragment fn main() -> @location(0) f32 {{ return {level:?}; }}")
}

#[track_caller]
pub fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{text}` lacks `{expected}`");
}
