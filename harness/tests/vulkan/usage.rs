//! What a driver's developer does with it, from end to end.

use std::fs;

use shaderstat_corpora::Corpus;

use crate::fixture::{Folder, RADV};

const SUM: &str = "
@group(0) @binding(0) var<storage, read_write> data: array<f32, 256>;
@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
    data[i] = data[i * 2] + data[i * 3];
}";

fn folder_with_a_shader() -> Folder {
    let folder = Folder::new();
    folder.add("sum.wgsl", SUM);
    folder
}

#[test]
fn mistakes_are_named_before_any_driver_is_needed() {
    for (flags, expected) in [
        ("--set registers=32", "the options of compiler=vulkan are: device"),
        ("--set robustness=maybe", "`robustness` is on or off"),
        ("--verify", "--verify cannot run the code of a Vulkan driver"),
        ("--set rev=HEAD", "rev= needs a compiler that shaderstat can build"),
        ("--set env.VK_DRIVER_FILES=none --set env.VK_ICD_FILENAMES=none", "mesa-vulkan-drivers"),
    ] {
        let (stdout, stderr) = Folder::new().shaderstat(&format!("run {RADV} {flags}"), 2);
        assert_eq!(stdout, "");
        assert!(stderr.contains(expected), "{stderr}");
    }
}

#[test]
#[ignore = "needs RADV"]
fn turning_off_the_scheduler_gives_a_fossil_db_report() {
    let arguments = "compare --set compiler=vulkan --set env.RADV_FORCE_FAMILY=navi21 \
        --before env.ACO_DEBUG=nosched --format fossil-db";
    let (report, stderr) = Folder::new().shaderstat(arguments, 0);
    let shaders = Corpus::starter().shaders().len();
    assert!(report.contains(&format!(" of {shaders}) affected shaders:\n")), "{report}{stderr}");
    // Hiding latency is the scheduler's job.
    let latency = report.lines().find(|line| line.starts_with("Latency: ")).expect(&report);
    assert!(latency.contains(" (-"), "{latency}");
}

#[test]
#[ignore = "needs RADV"]
fn printed_lines_read_back_as_the_same_results() {
    let folder = folder_with_a_shader();
    folder.shaderstat(&format!("run shaders {RADV} -o before.txt"), 0);
    folder.shaderstat(&format!("run shaders {RADV} -o after.jsonl"), 0);
    let (report, stderr) = folder.shaderstat("report before.txt after.jsonl", 0);
    assert!(report.contains("total Pre-Sched VGPRs in shared programs: "), "{report}");
    assert!(report.contains("LOST:   0\nGAINED: 0"), "{report}");
    assert!(!stderr.contains("only"), "{stderr}");
}

#[test]
#[ignore = "needs RADV"]
fn the_drivers_own_cache_is_off() {
    let folder = folder_with_a_shader();
    let cache = folder.path("mesa");
    folder.run(&format!("--set env.MESA_SHADER_CACHE_DIR={}", cache.display()));
    assert!(!cache.exists());
}

#[test]
#[ignore = "needs RADV"]
fn results_are_cached_until_a_file_of_the_driver_changes() {
    let folder = folder_with_a_shader();
    // The loader is a library like the driver, and much smaller.
    let loader = fs::read_dir("/usr/lib").unwrap().flatten();
    let loader = loader.map(|entry| entry.path().join("libvulkan.so.1")).find(|path| path.exists());
    let mut bytes = fs::read(loader.expect("the loader is in a folder of /usr/lib")).unwrap();
    fs::write(folder.path("libvulkan.so.1"), &bytes).unwrap();
    let flags = format!("--set env.LD_LIBRARY_PATH={}", folder.path("").display());
    let is_cached = || folder.run(&flags).1.contains("from the cache");
    assert_eq!([is_cached(), is_cached()], [false, true]);
    bytes.push(0);
    fs::write(folder.path("libvulkan.so.1"), &bytes).unwrap();
    assert!(!is_cached());
    fs::write(folder.path(".drirc"), "<driconf></driconf>").unwrap();
    assert!(!is_cached());
}

#[test]
#[ignore = "needs RADV and glslang"]
fn robustness_is_off_unless_it_is_asked_for() {
    let folder = Folder::new();
    // To check bounds, RADV gives each attribute a descriptor of its own.
    folder.add_glsl(
        "two.vert",
        "layout(location=0) in vec4 a; layout(location=1) in vec4 b;
        void main() { gl_Position = a * b; }",
    );
    let hash = |flags| folder.run(flags).0.metric("two.vert", "Hash");
    let usual = hash("");
    assert_eq!(usual, hash("--set robustness=off"));
    assert_ne!(usual, hash("--set robustness=on"));
}

#[test]
#[ignore = "needs RADV"]
fn diff_shows_the_drivers_text() {
    let arguments = format!("diff shaders/sum.wgsl {RADV} --before target=radv:polaris10");
    let folder = folder_with_a_shader();
    let (text, _) = folder.shaderstat(&format!("{arguments} --full"), 0);
    assert!(text.contains("\nThe sides first differ after `NIR"), "{text}");
    assert!(text.contains("\n  Code size  "), "{text}");
    assert!(text.contains("\n     s_endpgm\n"), "{text}");
    let (text, _) = folder.shaderstat(&format!("{arguments} --first"), 0);
    assert!(text.contains("\n+++ after, NIR") && !text.contains("s_endpgm"), "{text}");
}

#[test]
#[ignore = "needs RADV and glslang"]
fn sound_modules_are_compiled_or_unsupported_but_never_called_damaged() {
    let folder = Folder::new();
    let with_length = |length| {
        format!(
            "layout(constant_id=0) const int N = 7; layout(location=0) out float c;
             layout(push_constant) uniform P {{ float a[{length}]; }}; void main() {{ c = a[1]; }}"
        )
    };
    folder.add_glsl("modulo.frag", &with_length("N % 4"));
    folder.add_glsl("choice.frag", &with_length("N > 2 ? 3 : 4"));
    folder.add_glsl(
        "groups.comp",
        "#extension GL_AMD_shader_ballot : require
         layout(binding=0) buffer B { float x; }; void main() { x = addInvocationsNonUniformAMD(x); }",
    );
    let rows = folder.run("").0;
    assert!(
        rows.metric("modulo.frag", "Instructions") * rows.metric("groups.comp", "Instructions") > 0
    );
    assert_eq!(rows.of("choice.frag").reason, "push constants of unknown length");
}
