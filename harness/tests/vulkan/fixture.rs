//! A folder of shaders, and what RADV makes of them.

use std::fs;
use std::path::PathBuf;

use assert_cmd::cargo::cargo_bin_cmd;
use shaderstat_reports::{Catalogue, Outcome, Row, Table, Value};

pub const RADV: &str = "--target radv:navi21 --set pipelines=stages";

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("shaders")).unwrap();
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn add(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path("shaders").join(name), contents).unwrap();
    }

    pub fn add_glsl(&self, name: &str, text: &str) {
        self.add(name, format!("#version 460\n{text}"));
    }

    /// Runs the program, checks its exit status, and gives its stdout and stderr.
    #[track_caller]
    pub fn shaderstat(&self, arguments: &str, status: i32) -> (String, String) {
        let ended = cargo_bin_cmd!("shaderstat")
            .current_dir(self.0.path())
            .env("SHADERSTAT_CACHE", self.path("cache"))
            .env("HOME", self.0.path())
            .env_remove("XDG_CACHE_HOME")
            .env_remove("RADV_FORCE_FAMILY")
            .args(arguments.split_whitespace())
            .assert()
            .code(status);
        let output = ended.get_output();
        let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
        (text(&output.stdout), text(&output.stderr))
    }

    /// Compiles the shaders, and gives their rows and the program's stderr.
    #[track_caller]
    pub fn run(&self, flags: &str) -> (Rows, String) {
        self.run_on(RADV, flags)
    }

    #[track_caller]
    pub fn run_on(&self, target: &str, flags: &str) -> (Rows, String) {
        let (_, stderr) = self.shaderstat(&format!("run shaders {target} -o a.jsonl {flags}"), 0);
        let table = Table::read(&self.path("a.jsonl"), &Catalogue::builtin()).unwrap();
        (Rows(table.rows().collect()), stderr)
    }

    /// Compiles the shaders under Khronos's validation layer, which must have nothing to say.
    #[track_caller]
    pub fn run_validated(&self) -> Rows {
        // The loader passes over a layer that is not installed, so this one is made to speak.
        // A layer that is older than the driver does not know all of the device's features.
        let settings = "khronos_validation.report_flags = error,info\n\
            khronos_validation.message_id_filter = VUID-VkDeviceCreateInfo-pNext-pNext\n";
        fs::write(self.path("vk_layer_settings.txt"), settings).unwrap();
        let layer = "--set env.VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";
        let (rows, stderr) = self.run(&format!("{layer} --no-cache"));
        assert!(stderr.contains("Validation Layer Active"), "{stderr}");
        assert!(!stderr.contains("Validation Error"), "{stderr}");
        rows
    }
}

pub struct Rows(pub Vec<Row>);

impl Rows {
    #[track_caller]
    pub fn of(&self, file: &str) -> &Row {
        let name = format!("shaders/{file}");
        self.0.iter().find(|row| row.shader == name).expect(file)
    }

    #[track_caller]
    pub fn metric(&self, file: &str, name: &str) -> u64 {
        let row = self.of(file);
        assert_eq!(row.outcome, Outcome::Compiled, "{file}: {}", row.reason);
        match row.metrics.iter().find(|(found, _)| found == name) {
            Some((_, Value::Unsigned(value))) => *value,
            other => panic!("{file} has {other:?} for {name}"),
        }
    }
}
