//! A folder with all that the manual's commands name: shaders, results and a compiler's history.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderstat");

const SHADER: &str = "@group(0) @binding(0) var<uniform> tint: vec4f;
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return uv.xyxy * tint; }";

/// A compiler that Cargo builds in a moment. It runs the script that its revision has.
const MANIFEST: &str = r#"[package]
name = "shaderstat-worker"
edition = "2024"
[workspace]"#;

const MAIN: &str = r#"use std::os::unix::process::CommandExt;
fn main() {
    panic!("{}", std::process::Command::new("sh").args(["-c", include_str!("../worker")]).exec());
}"#;

/// The compiler as it was committed has one pass off, so that the working tree's is better.
const OLD_WORKER: &str = r#"#!/bin/sh
read -r greeting
{ echo "$greeting" | sed 's/\[\]/[["merge-instructions","off"]]/'; cat; } | shaderstat worker
"#;

const COMPILER: &str = r#"build = [["install", "{worktree}/compiler/worker", "{install}"]]
worker = ["{install}/worker"]"#;

const SET_UP: &str = r#"
mkdir -p before after .local/share/man/man1 .local/share/bash-completion/completions
shaderstat run shaders -o main.jsonl
cp main.jsonl branch.jsonl
mkdir -p nightly; cp main.jsonl branch.jsonl nightly
for side in before after; do
    shaderstat run shaders -o $side.txt
    shaderstat run shaders -o $side.csv
    cp $side.txt $side/v3d.txt
done
gzip -k after.csv
for part in 1 2; do shaderstat run shaders --shard $part/2 -o shard-$part.jsonl; done
cargo generate-lockfile -q --offline --manifest-path compiler/Cargo.toml
git init -q -b main
git add compiler
for name in origin/main MERGE_BASE; do git commit -q --allow-empty -m $name; git tag $name; done
printf '#!/bin/sh\nexec shaderstat worker\n' >compiler/worker
"#;

pub struct Desk(TempDir);

impl Desk {
    pub fn new(files: &[(&str, String)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let config = format!("version = 1\n[compilers.mine]\n{COMPILER}");
        for (name, text) in [
            ("shaders/sky/clouds.wgsl", SHADER),
            ("shaders/post/blur.wgsl", SHADER),
            ("compiler/Cargo.toml", MANIFEST),
            ("compiler/src/main.rs", MAIN),
            ("compiler/worker", OLD_WORKER),
            ("shaderstat.toml", &config),
            ("policy.toml", "version = 1"),
            (".gitconfig", "[user]\nname = test\nemail = test@example.invalid"),
            (".gitignore", "/*\n!/compiler"),
            ("run", "#!/bin/sh\ncat after.txt"),
        ] {
            desk.write(name, text);
        }
        files.iter().for_each(|(name, text)| desk.write(name, text));
        let (status, stderr) = desk.shell(SET_UP);
        assert_eq!(status, 0, "{stderr}");
        desk
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        fs::set_permissions(path, Permissions::from_mode(0o755)).unwrap();
    }

    /// The exit status and standard error of a script.
    pub fn shell(&self, script: &str) -> (i32, String) {
        let (home, built) = (self.0.path(), Path::new(PROGRAM).parent().unwrap());
        let inherited = std::env::var_os("PATH").unwrap();
        // Rustup's proxies would look for their toolchain in the home folder.
        let toolchain = Path::new(env!("CARGO")).parent().unwrap();
        let folders = [built.into(), toolchain.into()].into_iter();
        let path = std::env::join_paths(folders.chain(std::env::split_paths(&inherited))).unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-ec", script]).current_dir(home).env_clear();
        let ended = shell.env("HOME", home).env("PATH", path).output().unwrap();
        (ended.status.code().unwrap(), String::from_utf8_lossy(&ended.stderr).into_owned())
    }
}
