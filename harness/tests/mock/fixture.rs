//! A folder with a corpus in it, and the program to run there.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use assert_cmd::assert::Assert;
use shaderstat_reports::{Catalogue, Row, Table};
use tempfile::TempDir;

/// Long enough that only a fault in the harness reaches it.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The folder, and another for the cache.
pub struct Fixture(TempDir, TempDir);

impl Fixture {
    /// Makes `shaders/00.spv` and so on, with these entry points. The first has 100 bytes, which
    /// the mock takes for 100 instructions, and each has 4 more than the last.
    pub fn new(entries: &[&str]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        fs::create_dir(fixture.path("shaders")).unwrap();
        for (index, entry) in entries.iter().enumerate() {
            fixture.add(&format!("{index:02}"), entry, 100 + 4 * index);
        }
        fixture
    }

    /// Adds a fragment shader of `size` bytes.
    pub fn add(&self, name: &str, entry: &str, size: usize) {
        let bytes = crate::spirv::module(entry, size);
        fs::write(self.path(&format!("shaders/{name}.spv")), bytes).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn cache(&self) -> &Path {
        self.1.path()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// The arguments are split as by a shell, and `SELF` in them is this program.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.env(crate::AS_PROGRAM, "1").current_dir(&self.0);
        command.env("SHADERSTAT_CACHE", self.cache());
        command.args(shell_words::split(&with_self(arguments)).unwrap());
        command
    }

    /// Runs the program with no cached result, checks its exit status, and gives its stdout and
    /// stderr.
    #[track_caller]
    pub fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let _ = fs::remove_dir_all(self.cache().join("results-v1"));
        self.run_again(arguments, status)
    }

    /// Runs the program with the cache as earlier runs left it.
    #[track_caller]
    pub fn run_again(&self, arguments: &str, status: i32) -> (String, String) {
        finish(self.command(arguments), status)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn table(&self, name: &str) -> Table {
        Table::read(&self.path(name), &Catalogue::builtin()).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        self.table(name).rows().collect()
    }

    /// The process id of each line that `--set log=log` has written.
    pub fn logged(&self) -> Vec<u32> {
        let log = fs::read_to_string(self.path("log")).unwrap_or_default();
        let id = |line: &str| line.split_once(' ')?.0.parse().ok();
        log.lines().filter_map(id).collect()
    }

    /// How many lines the log has gained since the last call.
    pub fn take_logged(&self) -> usize {
        let count = self.logged().len();
        let _ = fs::remove_file(self.path("log"));
        count
    }

    /// What is in the folder, beside the corpus and the log.
    pub fn outputs(&self) -> Vec<String> {
        let mut names: Vec<_> = fs::read_dir(&self.0)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .filter(|name| name != "shaders" && name != "log")
            .collect();
        names.sort();
        names
    }
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn finish(command: Command, status: i32) -> (String, String) {
    let mut command = assert_cmd::Command::from_std(command);
    let ended: Assert = command.timeout(PATIENCE).assert().code(status);
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    (text(&ended.get_output().stdout), text(&ended.get_output().stderr))
}

pub fn with_self(text: &str) -> String {
    text.replace("SELF", std::env::current_exe().unwrap().to_str().unwrap())
}

#[track_caller]
pub fn assert_totals(report: &str, totals: &str) {
    assert_contains(report, &format!("total instructions in shared programs: {totals} "));
}
