//! When a translator is started, shown by one that keeps a log.

use std::{fs, time::Duration};

use rayon::prelude::*;
use shaderstat_corpora::ProblemKind;

use crate::fixture::*;

/// Stands in for glslang: it refuses source that has `oops` in it, crashes on `boom` and hangs
/// on `hang`. For `late` and `warn` it prints on standard error, as version 16 does.
fn install(fixture: &mut Fixture, version: &str) {
    let (log, spirv) =
        (fixture.path("../log"), fixture.write("../answer", module(&[(FRAGMENT, "main")])));
    let body = format!(
        "[ $1 = --version ] && {{ echo version >> {log:?}; echo {version}; exit; }}
         echo run >> {log:?}
         case $(cat) in *oops*) echo 'ERROR: stdin:1: oops'; exit 2;; *boom*) exit 9;;
         *hang*) exec sleep 600;; *warn*) echo 'WARNING: old' >&2;;
         *late*) yes 'WARNING: old' | head -999 >&2; echo 'ERROR: stdin:2: late' >&2; echo no SPIR-V; exit 2;; esac
         cat {spirv:?} >&2"
    );
    fixture.options.glslang = Some(fixture.script("glslang", &body));
}

/// Loads the corpus in parallel, and gives the processes that this started.
fn started(fixture: &Fixture) -> Vec<String> {
    let log = fixture.write("../log", "");
    fixture.open().shaders().par_iter().for_each(|shader| _ = shader.load());
    fs::read_to_string(log).unwrap().lines().map(str::to_owned).collect()
}

fn fixture_with(source: &str) -> Fixture {
    let mut fixture = Fixture::with("a.frag", source);
    install(&mut fixture, "12");
    fixture
}

#[test]
fn copies_share_one_process_and_a_second_run_starts_none() {
    let fixture = fixture_with("void main() {}");
    fixture.write("b.frag", "void main() {}");
    fixture.write("c.frag", "oops");
    assert_eq!(started(&fixture), ["version", "run", "run"]);
    assert_eq!(started(&fixture), [""; 0]);
}

#[test]
fn a_kept_refusal_names_the_file_that_asks() {
    let fixture = fixture_with("oops");
    assert_eq!(fixture.problem().reason(), "shaders/a.frag:1: oops");
    fs::rename(fixture.path("a.frag"), fixture.path("b.frag")).unwrap();
    assert_eq!(started(&fixture), [""; 0]);
    assert_eq!(fixture.problem().reason(), "shaders/b.frag:1: oops");
}

#[test]
fn new_source_a_new_header_a_new_stage_or_a_new_tool_misses() {
    let mut fixture = fixture_with("void main() {}");
    fixture.write("a.h", "");
    started(&fixture);
    for (name, text) in
        [("a.frag", "#include \"a.h\""), ("a.h", "int a;"), ("a.vert", "#include \"a.h\"")]
    {
        fixture.write(name, text);
        assert_eq!(started(&fixture), ["run"], "{name}");
    }
    install(&mut fixture, "13.1");
    assert_eq!(started(&fixture), ["version", "run", "run"]);
}

#[test]
fn a_crash_is_not_kept() {
    let fixture = fixture_with("boom");
    assert_says(fixture.problem(), "glslang crashed");
    assert_eq!(started(&fixture), ["run"]);
}

#[test]
fn a_hang_ends_at_the_time_limit() {
    let mut fixture = fixture_with("hang");
    fixture.options.time_limit = Duration::from_millis(200);
    let problem = fixture.problem();
    assert_eq!(problem.kind(), ProblemKind::TimedOut);
    assert_eq!(problem.reason(), "glslang took more than the limit of 0.2 s");
}

#[test]
fn messages_on_standard_error_are_told_from_the_module() {
    assert_eq!(fixture_with("late").problem().reason(), "shaders/a.frag:2: late");
    assert_eq!(fixture_with("warn").modules(), fixture_with("").modules());
}

#[test]
fn a_damaged_entry_is_made_again() {
    let fixture = fixture_with("void main() {}");
    let clean = fixture.modules();
    for entry in walkdir::WalkDir::new(fixture.path("../cache"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let mut bytes = fs::read(entry.path()).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(entry.path(), bytes).unwrap();
    }
    assert_eq!(started(&fixture), ["version", "run"]);
    assert_eq!(fixture.modules(), clean);
}

#[test]
fn a_cache_that_is_off_or_unwritable_only_costs_time() {
    let mut fixture = fixture_with("void main() {}");
    started(&fixture);
    fixture.options.cache_translations = false;
    assert_eq!(started(&fixture), ["version", "run"]);
    fixture.options.cache_translations = true;
    fixture.options.cache_folder = Some(fixture.path("a.frag"));
    let corpus = fixture.open();
    corpus.shaders()[0].load().unwrap();
    assert_says(&corpus.notes()[0], "translations cannot be kept");
}

#[test]
fn wgsl_is_kept_too() {
    let mut fixture = Fixture::with("a.wgsl", "@compute @workgroup_size(1) fn main() {}");
    let first = fixture.modules();
    fixture.options.helper = vec!["false".into()];
    assert_eq!(fixture.modules(), first);
    fixture.write("a.wgsl", "@compute @workgroup_size(2) fn main() {}");
    assert_says(fixture.problem(), "naga crashed");
}
