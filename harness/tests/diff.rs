//! `diff` from end to end, with the built-in compiler.

use std::fs;

use assert_cmd::cargo::cargo_bin_cmd;

/// The loop is all that `unroll` can change, and only the fragment shader has it.
const SHADERS: &str = "
@group(0) @binding(0) var<uniform> weights: array<vec4f, 4>;
@vertex fn place(@location(0) position: vec4f) -> @builtin(position) vec4f {
    return position * weights[0];
}
@fragment fn shade(@location(0) uv: vec4f) -> @location(0) vec4f {
    var sum = uv;
    for (var i = 0; i < 4; i++) { sum = sum * uv + weights[i]; }
    return sum;
}";

/// Two workers that know nothing of `inspect`, as in an old revision. One ends at its first shader.
const COMPILERS: &str = r#"version = 1
compilers.old.worker = ["sh", "-c", """
    read -r hello; echo '{"protocol":1}'; read -r request
    size=${request#*size??}; head -c "${size%%,*}" >/dev/null
    echo '{"rows":[{"stage":"FS","outcome":"compiled","metrics":[["inst",1000]]}]}'; read -r end"""]
compilers.broken.worker = ["sh", "-c", """
    read -r hello; echo '{"protocol":1}'; read -r request; exit 3"""]
"#;

/// Checks the exit status, and gives stdout if that is 0 and stderr otherwise.
#[track_caller]
fn shaderstat(arguments: &str, status: i32) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("shaders")).unwrap();
    fs::write(folder.path().join("shaders/sum.wgsl"), SHADERS).unwrap();
    fs::write(folder.path().join("shaderstat.toml"), COMPILERS).unwrap();
    let ended = cargo_bin_cmd!("shaderstat")
        .current_dir(folder.path())
        .env("SHADERSTAT_CACHE", folder.path().join("cache"))
        .args(arguments.split(' '))
        .assert()
        .code(status);
    let output = ended.get_output();
    let text = [&output.stdout, &output.stderr][usize::from(status != 0)];
    String::from_utf8_lossy(text).into_owned()
}

#[test]
fn it_names_the_pass_and_agrees_with_the_report() {
    let text = shaderstat("diff sum.wgsl:shade shaders --before unroll=off", 0);
    let start = "shaders/sum.wgsl:shade, fragment shader\nThe sides first differ after `unroll`.\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.lines().any(|line| line.starts_with('-') && line.contains(" loop")), "{text}");

    let moved = text.lines().find_map(|line| line.strip_prefix("  inst ")).expect(&text);
    let report = shaderstat("compare shaders --before unroll=off --ignore-loops", 0);
    let (counts, _) = moved.trim().split_once(" (").unwrap();
    let listed = report.lines().find(|line| line.starts_with("instructions "));
    assert!(listed.expect(&report).contains(&format!(" {counts} (")), "{moved}\n{report}");
}

#[test]
fn a_file_is_its_own_corpus_and_stands_for_each_entry_point() {
    let text = shaderstat("diff shaders/sum.wgsl --after unroll=off", 0);
    let (vertex, fragment) = text.split_once("shaders/sum.wgsl:shade, fragment").expect(&text);
    assert!(vertex.contains("no statistic moved\n\nThe code is the same.\n"), "{vertex}");
    assert!(!vertex.contains("first differ") && fragment.contains("\n@@ -"), "{text}");
}

#[test]
fn the_code_can_be_shown_as_a_pass_left_it() {
    let diff =
        |flag| shaderstat(&format!("diff shaders/sum.wgsl:shade --before unroll=off {flag}"), 0);
    let first = diff("--first");
    assert!(first.contains("--- before, unroll\n+++ after, unroll\n@@"), "{first}");
    assert!(diff("--pass read").ends_with("\nThe code is the same.\n"));
    assert!(diff("--pass read --full").contains("\n fragment\n"));
}

#[test]
fn other_registers_alone_change_the_allocation() {
    let text = shaderstat("diff shaders/sum.wgsl:shade --set schedule=off --after registers=8", 0);
    assert!(text.contains("first differ after `allocate`"), "{text}");
}

#[test]
fn a_side_that_gives_no_code_is_named() {
    let diff = |flags| shaderstat(&format!("diff shaders/sum.wgsl:shade {flags}"), 0);
    let old = diff("--before compiler=old");
    assert!(old.contains("  1000 -> "), "{old}");
    assert!(old.ends_with("The compiler of the before side does not give its code.\n"), "{old}");
    let broken = diff("--after compiler=broken");
    assert!(broken.contains("\nafter: crashed: the compiler exited with status 3\n"), "{broken}");
    assert!(broken.ends_with("MESA_SHADER_FRAGMENT: only before\n"), "{broken}");
}

#[test]
fn a_stage_with_nothing_to_show_does_not_hide_the_others() {
    let text = shaderstat("diff shaders/sum.wgsl --before unroll=off --first", 0);
    assert!(text.starts_with("shaders/sum.wgsl:shade, fragment shader\n"), "{text}");
}

#[test]
fn what_cannot_be_shown_is_refused() {
    for (arguments, expected) in [
        (
            "sum shaders",
            "no shader is named 'sum'; the corpus has, for example:\n  shaders/sum.wgsl",
        ),
        ("shaders/sum.wgsl --pass polish", "the before side runs no `polish`; it runs: read, "),
        ("shaders/sum.wgsl --first", "there is no pass after which the sides differ"),
        ("shaders/sum.wgsl --before results=a.txt", "diff needs the code"),
        ("shaders/sum.wgsl --set compiler=broken", "neither side compiles it; before: crashed"),
        ("shaders/sum.wgsl --shard 1/2", "unexpected argument"),
    ] {
        let error = shaderstat(&format!("diff {arguments}"), 2);
        assert!(error.contains(expected), "{error}");
    }
}

/// The number in the margin of each line that is marked as a peak, and the highest of all.
fn peaks(listing: &str) -> (Vec<u32>, u32) {
    let margins = listing.lines().filter_map(|line| line.split_whitespace().next());
    let marked = margins.clone().filter_map(|margin| margin.strip_suffix('*')?.parse().ok());
    let plain = margins.filter_map(|margin| margin.trim_end_matches('*').parse().ok());
    (marked.collect(), plain.max().expect(listing))
}

#[test]
fn a_listing_marks_the_peak_of_live_registers() {
    let text = shaderstat("show shaders/sum.wgsl:shade --target maxwell", 0);
    let (marked, most) = peaks(&text);
    assert!(!marked.is_empty() && marked.iter().all(|&live| live == most), "{text}");
    assert!(text.contains(&format!("\nLive registers: at most {most} (*).\n")), "{text}");
    // This target uses as few registers as it can.
    assert!(text.contains(&format!(" {most} gpr, ")), "{text}");
    assert!(text.ends_with("\n       return\n"), "{text}");
    let error = shaderstat("show shaders/sum.wgsl --set results=a.txt", 2);
    assert!(error.contains("show needs the code"), "{error}");
}

#[test]
fn a_diff_shows_live_registers_only_on_request() {
    let diff =
        |flag| shaderstat(&format!("diff shaders/sum.wgsl:shade --before unroll=off{flag}"), 0);
    let live = diff(" --live --full");
    assert!(live.contains("\nLive registers before: at most "), "{live}");
    assert!(live.contains("\nLive registers after: at most ") && live.contains("* "), "{live}");
    assert!(!diff("").contains("Live registers"));
}

#[test]
#[ignore = "needs glslangValidator"]
fn a_listing_names_source_lines() {
    const SOURCE: &str = "#version 450
        layout(location = 0) in float x;
        layout(location = 0) out float y;
        void main() {
            float root = inversesqrt(x);
            y = exp2(root);
        }";
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("root.frag"), SOURCE).unwrap();
    let listing = |debug_flags: &[&str]| {
        let mut glslang = assert_cmd::Command::new("glslangValidator");
        glslang.current_dir(&folder).args(["-V", "root.frag", "-o", "root.spv"]);
        glslang.args(debug_flags).assert().success();
        shaderstat(&format!("show {}", folder.path().join("root.spv").display()), 0)
    };
    let plain = listing(&[]);
    for flag in ["-g", "-gV"] {
        let text = listing(&[flag]);
        for (op, place) in [("frsq", "; root.frag:5"), ("fexp2", "; root.frag:6")] {
            assert!(text.lines().any(|line| line.contains(op) && line.ends_with(place)), "{text}");
        }
        let code = |text: &str| -> Vec<String> {
            let lines = text.lines().skip(4);
            lines.map(|line| line.split(';').next().unwrap().trim_end().to_owned()).collect()
        };
        assert_eq!(code(&text), code(&plain));
    }
}

#[test]
fn a_change_is_explained_by_causes_whose_shares_add_up() {
    let compare = "compare --filter *post/b* --before unroll=off --before sink-uniforms=off --explain --format";
    let report: serde_json::Value =
        serde_json::from_str(&shaderstat(&format!("{compare} json"), 0)).unwrap();
    let (platform, causes) =
        (&report["platforms"][0], report["platforms"][0]["causes"].as_array().unwrap());
    let passes =
        std::collections::BTreeSet::from_iter(causes.iter().map(|it| it["pass"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(passes), ["sink-uniforms", "unroll"]);
    for metric in platform["metrics"].as_array().unwrap() {
        let shares = causes
            .iter()
            .flat_map(|it| it["changes"].as_array().unwrap())
            .filter(|it| it["metric"] == metric["name"]);
        let [before, after] =
            ["before", "after"].map(|side| metric["total"][side].as_i64().unwrap());
        assert_eq!(
            shares.map(|it| it["change"].as_i64().unwrap()).sum::<i64>(),
            after - before,
            "{metric}"
        );
    }
    let command = causes[0]["examples"][0]["command"].as_str().unwrap().replace('\'', "");
    let shown = shaderstat(command.strip_prefix("shaderstat ").unwrap(), 0);
    assert!(
        shown.contains(&format!("first differ after `{}`", causes[0]["pass"].as_str().unwrap())),
        "{shown}"
    );
}

#[test]
fn every_format_has_the_causes_and_an_anonymous_one_no_code() {
    let compare = "compare shaders --before unroll=off --explain --format";
    for (format, part) in [
        ("shader-db", "\n1. unroll: 1 shader"),
        ("markdown", "```diff\n# after unroll"),
        ("html", "<b>1. unroll</b>"),
        ("csv", ",cause,"),
        ("junit", "1. unroll"),
    ] {
        let text = shaderstat(&format!("{compare} {format}"), 0);
        assert!(text.contains(part), "{text}");
        let anonymous = shaderstat(&format!("{compare} {format} --anonymise"), 0);
        assert!(!anonymous.contains("sum.wgsl") && !anonymous.contains("# after"), "{anonymous}");
    }
    assert!(
        shaderstat(&format!("{compare} shader-db --explain-time 0"), 0)
            .contains("0 causes, in 0 changed shaders; 1 more not explained")
    );
}
