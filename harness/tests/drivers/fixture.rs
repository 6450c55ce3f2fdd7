//! A folder of shaders, and the program to run there.

use std::fs;
use std::path::PathBuf;

use shaderstat_reports::{Catalogue, Row, Table, Value};

pub const COMPUTE: &str = "@group(0) @binding(0) var<storage, read_write> data: array<f32>;
    @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
        data[id.x] = sin(data[id.x]) * data[id.y];
    }";

const VERTEX: &str = "attribute vec4 place; attribute vec4 tint; varying vec4 colour;
    void main() { gl_Position = place; colour = tint * place.w; }";

/// A GLSL 1.20 program whose fragment shader writes this expression.
pub fn program(expression: &str) -> String {
    format!(
        "[require]\nGLSL >= 1.20\n\n[vertex shader]\n{VERTEX}\n\n[fragment shader]\n\
         varying vec4 colour; uniform vec4 light;\nvoid main() {{ gl_FragColor = {expression}; }}\n"
    )
}

/// It is also the home folder, and holds the cache.
pub struct Fixture(tempfile::TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Fixture {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let fixture = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| fixture.write(name, text));
        fixture
    }

    /// One program for GL drivers in `gl`, and one shader for the others in `spirv`.
    pub fn new() -> Self {
        Self::with(&[
            ("gl/a.shader_test", &program("sin(colour) * light")),
            ("spirv/a.wgsl", COMPUTE),
        ])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Words of the form `NAME=VALUE` before the command are its environment, as in a shell.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Printed {
        self.run_in("", line, status)
    }

    #[track_caller]
    pub fn run_in(&self, folder: &str, line: &str, status: i32) -> Printed {
        let words = shell_words::split(line).unwrap();
        let variables: Vec<_> = words.iter().map_while(|word| word.split_once('=')).collect();
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("shaderstat");
        command
            .current_dir(self.path(folder))
            .env("HOME", self.0.path())
            .env("SHADERSTAT_CACHE", self.path("cache"));
        let ended = command.args(&words[variables.len()..]).envs(variables).assert().code(status);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Printed {
            stdout: text(&ended.get_output().stdout),
            stderr: text(&ended.get_output().stderr),
        }
    }

    pub fn table(&self, name: &str) -> Table {
        Table::read(&self.path(name), &Catalogue::builtin()).unwrap()
    }

    /// Runs `run` with these arguments.
    #[track_caller]
    pub fn results(&self, arguments: &str) -> Table {
        self.run(&format!("run {arguments} -o results.jsonl"), 0);
        self.table("results.jsonl")
    }
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}

#[track_caller]
pub fn count(row: &Row, metric: &str) -> u64 {
    match row.metrics.iter().find(|(name, _)| name == metric) {
        Some((_, Value::Unsigned(count))) => *count,
        _ => panic!("no count of {metric} in {row:?}"),
    }
}
