//! `reduce`, with the built-in compiler and with commands.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderstat");

/// Only the two products of `uv` make `cse` matter.
const WGSL: &str = "@group(0) @binding(0) var<uniform> tint: vec4f;
fn wave(x: f32) -> f32 { return sin(x) * cos(x + 2.0) + exp(x); }
@vertex fn other() -> @builtin(position) vec4f { return tint; }
@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    var colour = tint;
    for (var i = 0; i < 3; i++) { colour.z = wave(colour.z); }
    if uv.x > 0.5 { colour.w = wave(uv.y); }
    colour.x = uv.x * uv.y;
    colour.y = floor(uv.x * uv.y);
    return colour;
}";

const PROGRAM_SOURCE: &str =
    "[fragment shader]\nvoid main() {\n  a = 1;\n  slow();\n  b = 2;\n  crash();\n  c = 3;\n}\n";

/// `MODE=worse` counts one more instruction for `slow`, and `MODE=crash` crashes in one way on `crash`
/// and in another if `a` is not set.
const COMPILER: &str = r#"
grep -q 'main *()' "$1" || exit 1
if [ "$MODE" = crash ]; then
    grep -q 'a =' "$1" || { echo "a is not set" >&2; kill -SEGV $$; }
    grep -q crash "$1" && { echo "bad value $$" >&2; kill -SEGV $$; }
fi
[ "$MODE" = stall ] && ! grep -q 'c = 3' "$1" && touch stalled && sleep 4
count=9
[ -n "$MODE" ] && grep -q slow "$1" && count=10
echo "$1 - FS shader: $count inst, 0 loops"
"#;
const COMMAND: &str = "--set 'command=sh compiler.sh {}'";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in
            [("a.wgsl", WGSL), ("a.shader_test", PROGRAM_SOURCE), ("compiler.sh", COMPILER)]
        {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self(folder)
    }

    /// A shell's background jobs, such as these tests may be, start with SIGINT ignored.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new("env");
        command
            .args(["--default-signal=INT", PROGRAM])
            .args(shell_words::split(arguments).unwrap());
        command.current_dir(&self.0).env("SHADERSTAT_CACHE", self.0.path().join("cache"));
        command
    }

    /// Gives standard output, then standard error.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        let ended = self.command(arguments).output().unwrap();
        let text = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert_eq!(ended.status.code(), Some(status), "{text}");
        text
    }

    /// Reduces, then gives what the suggested command prints.
    #[track_caller]
    fn reduce_and_show(&self, arguments: &str, status: i32) -> String {
        let text = self.run(&format!("reduce {arguments}"), 0);
        self.run(text.lines().find_map(|line| line.strip_prefix("  shaderstat ")).unwrap(), status)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn words(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn source_shrinks_to_what_makes_a_metric_worse() {
    let folder = Folder::new();
    let shown = folder.reduce_and_show(
        &format!("a.shader_test {COMMAND} --after env.MODE=worse -m instructions -o b.shader_test"),
        0,
    );
    assert!(shown.contains("9 -> 10"), "{shown}");
    assert_eq!(folder.words("b.shader_test"), "[fragment shader] void main() { slow(); }");
}

#[test]
fn a_crash_is_kept_and_not_traded_for_another() {
    let folder = Folder::new();
    let shown = folder.reduce_and_show(
        &format!("a.shader_test {COMMAND} --after env.MODE=crash -o b.shader_test"),
        2,
    );
    assert!(shown.contains("bad value"), "{shown}");
    assert_eq!(folder.words("b.shader_test"), "[fragment shader] void main() { a = 1; crash(); }");
}

#[test]
#[ignore = "needs spirv-tools"]
fn spirv_shrinks_stays_valid_and_still_shows_the_regression() {
    let folder = Folder::new();
    let shown =
        folder.reduce_and_show("a.wgsl:main --target bifrost --after cse=off -m inst -o b.spv", 0);
    assert!(shown.lines().any(|line| line.starts_with("  inst") && line.contains('+')), "{shown}");
    assert!(folder.read("b.spv").len() < 700, "{}", folder.read("b.spv").len());
    let mut validate = Command::new("spirv-val");
    assert!(
        validate
            .args(["--target-env", "vulkan1.3", "b.spv"])
            .current_dir(&folder.0)
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn the_budget_and_ctrl_c_keep_the_best_so_far() {
    let arguments =
        format!("reduce a.shader_test {COMMAND} --after env.MODE=stall -m inst -o b.shader_test");
    let folder = Folder::new();
    assert!(folder.run(&format!("{arguments} --budget 3"), 0).contains("the budget ran out"));
    assert!(folder.words("b.shader_test").contains("c = 3"));

    let folder = Folder::new();
    let child =
        folder.command(&arguments).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while !folder.0.path().join("stalled").exists() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(Signal::INT.as_raw()));
    let stdout = String::from_utf8(ended.stdout).unwrap();
    assert!(
        stdout.contains("interrupted") && stdout.contains("shaderstat compare b.shader_test"),
        "{stdout}"
    );
    assert!(folder.words("b.shader_test").contains("slow();"));
}

#[test]
fn what_cannot_be_reduced_is_explained_and_writes_nothing() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("broken.wgsl"), "@fragment fn main() { nonsense }").unwrap();
    for (arguments, message) in [
        (
            "a.wgsl --target bifrost --after cse=off -o b.wgsl",
            "give -m one of the metrics that are worse: instructions",
        ),
        (
            "a.wgsl --target bifrost --after cse=off -m spills -o b.wgsl",
            "spills is not worse in it; give -m",
        ),
        (
            "a.wgsl --target bifrost --after cse=off -m instrs? -o b.wgsl",
            "is not a count that both sides have",
        ),
        ("a.wgsl -m inst -o b.wgsl", "no count is worse; to keep a miscompile, add --verify"),
        ("a.wgsl -o b.frag", "give -o a .wgsl file"),
        ("a.wgsl -o ./a.wgsl", "would overwrite a file of the corpus"),
        ("a.wgsl --before results=a.txt -o b.wgsl", "cannot use results="),
        ("broken.wgsl -o b.wgsl", "neither side compiles it"),
        ("blur-gaussian-5.wgsl -o b.wgsl", "a built-in shader has no file"),
    ] {
        let text = folder.run(&format!("reduce {arguments}"), 2);
        assert!(text.contains(message), "{arguments}: {text}");
    }
    assert!(!folder.0.path().join("b.wgsl").exists());
}

#[test]
#[ignore = "needs glslang-tools"]
fn source_keeps_the_stage_and_defines_that_its_corpus_gives_it() {
    let folder = Folder::new();
    let corpus = folder.0.path().join("shaders");
    let rules = "version = 1\n[[shaders]]\nfiles = '*.glsl'\n\
        entries = [{ stage = 'fragment', defines = ['WAVE=sin(v * v.x)'] }, { stage = 'vertex', defines = ['WAVE=v'] }]";
    let code = "#version 450\nlayout(location = 0) in vec4 v;\nlayout(location = 0) out vec4 o;\n\
        void main() { o = WAVE + cos(v.y) * WAVE; }\n";
    fs::create_dir(&corpus).unwrap();
    fs::write(corpus.join("shaderstat-corpus.toml"), rules).unwrap();
    fs::write(corpus.join("blur.glsl"), code).unwrap();
    let shown = folder.reduce_and_show(
        "blur.glsl shaders --target bifrost --after cse=off -m inst -o b.glsl --budget 5",
        0,
    );
    assert!(shown.lines().any(|line| line.starts_with("  inst") && line.contains('+')), "{shown}");
    assert!(folder.words("b.glsl").contains("stage = \"fragment\""));
}
