//! `command=`, and compilers that `shaderstat.toml` defines.

use std::collections::HashSet;

use shaderstat_reports::{Outcome, Value};

use crate::fixture::{Fixture, assert_contains, assert_totals, finish, with_self};
use crate::signals::{has_ended, wait_until};

crate::tests![
    files_go_in_batches_and_keep_the_corpus_s_names,
    a_bad_file_loses_only_its_own_rows,
    a_hang_loses_only_its_own_rows,
    a_command_s_children_end_with_it,
    any_file_name_is_one_path,
    mesa_s_variables_are_added_to_the_user_s,
    a_dummy_shader_is_warned_of,
    fossilize_s_csv_gives_a_fossil_db_report,
    a_command_that_cannot_work_is_given_up,
    a_defined_compiler_runs_from_any_folder_on_each_target,
    mistakes_in_the_configuration_are_named,
];

pub const RUNNER: &str = "--set 'command=SELF runner {}' --set env.LOG=log";

/// Makes `shaders/000.shader_test` and so on, with these texts.
pub fn files(texts: &[&str]) -> Fixture {
    let fixture = Fixture::new(&[]);
    for (index, text) in texts.iter().enumerate() {
        fixture.write(&format!("shaders/{index:03}.shader_test"), text);
    }
    fixture
}

fn files_go_in_batches_and_keep_the_corpus_s_names() {
    let fixture = files(&["ok"; 100]);
    let corpus = fixture.path("shaders");
    let (stdout, stderr) = fixture.run(&format!("run {} {RUNNER} -j2", corpus.display()), 0);
    let lines = |index| {
        let name = format!("shaders/{index:03}.shader_test");
        format!("{name} - VS shader: 2 inst, 0 loops\n{name} - FS shader: 1 inst, 0 loops\n")
    };
    assert!(stdout.starts_with(&(0..100).map(lines).collect::<String>()), "{stdout}");
    assert_eq!((&*stderr, fixture.logged().len()), ("", 100));
    assert!(HashSet::<u32>::from_iter(fixture.logged()).len() <= 4);
    let (report, _) = fixture.run(&format!("compare shaders {RUNNER} --after env.EXTRA=2"), 0);
    assert_totals(&report, "300 -> 500");
}

/// Runs these texts among sound files. Each must get one row, with this outcome and reason.
#[track_caller]
fn loses_only(flags: &str, cases: &[(&str, Outcome, &str)]) {
    let texts: Vec<_> = cases.iter().flat_map(|case| ["ok", case.0, "ok"]).collect();
    let fixture = files(&texts);
    fixture.run(&format!("run shaders {RUNNER} -o a.jsonl {flags}"), 0);
    let rows = fixture.rows("a.jsonl");
    assert_eq!(rows.len(), 5 * cases.len());
    for (index, (rows, &(_, outcome, reason))) in rows.chunks(5).zip(cases).enumerate() {
        let name = format!("shaders/{:03}.shader_test", 3 * index + 1);
        assert_eq!((&rows[2].shader, rows[2].outcome), (&name, outcome));
        assert_contains(&rows[2].reason, reason);
        for sound in [&rows[0], &rows[3]] {
            assert_eq!(sound.metrics[0].1, Value::Unsigned(2));
        }
    }
}

fn a_bad_file_loses_only_its_own_rows() {
    use Outcome::{Crashed, Failed, Unsupported};
    let cases = [
        ("skip", Unsupported, "requires GLSL 460"),
        ("error", Failed, "its source did not compile"),
        ("link-error", Failed, "printed no statistics"),
        ("crash", Crashed, "exited with status 3: assertion failed"),
        ("crash-and-tell", Crashed, "status 255: out of registers"),
        ("error-and-exit", Failed, "its source did not compile"),
        ("exit-quietly", Failed, "printed no statistics"),
        ("garbled", Failed, "cannot be read"),
    ];
    loses_only("-j1", &cases);
    loses_only("-j3", &cases);
    loses_only("-j1", &[("flood", Crashed, "printed more than 64 MiB")]);
}

fn a_hang_loses_only_its_own_rows() {
    loses_only("-j1 --timeout 1.5", &[("hang", Outcome::TimedOut, "within 1.5 s")]);
}

fn a_command_s_children_end_with_it() {
    let fixture = files(&["child", "ok"]);
    let (_, stderr) = fixture.run(&format!("run shaders {RUNNER} -j1"), 0);
    assert_eq!((&*stderr, fixture.logged().len()), ("", 3));
    wait_until(|| fixture.logged().into_iter().all(has_ended));
}

fn any_file_name_is_one_path() {
    let fixture = Fixture::new(&[]);
    let names = ["-j9", "a b", "it's \"so\"", "$(id);{csv}", "x - FS shader: 7 inst", "two\nlines"];
    let mut command = fixture.command(&format!("run {RUNNER} -j1 -o a.jsonl -- base"));
    fixture.write("base", "base-name");
    for name in names {
        fixture.write(name, "ok");
        command.arg(name);
    }
    assert_eq!(finish(command, 0).1, "");
    let found: Vec<_> = fixture.rows("a.jsonl").into_iter().map(|row| row.shader).collect();
    let twice = names.iter().flat_map(|name| [name; 2]).map(|name| name.replace('\n', "\\n"));
    assert_eq!(found, ["base".to_owned()].into_iter().chain(twice).collect::<Vec<_>>());
}

fn mesa_s_variables_are_added_to_the_user_s() {
    let fixture = files(&["environment", "ok"]);
    for (settings, seen) in [
        ("", "nir,precompile true"),
        ("--set env.V3D_DEBUG=qpu", "qpu,precompile true"),
        ("--set env.MESA_SHADER_CACHE_DISABLE=0", "nir,precompile 0"),
    ] {
        let mut command = fixture.command(&format!("run shaders {RUNNER} {settings}"));
        command.envs([("V3D_DEBUG", "nir"), ("MESA_SHADER_CACHE_DISABLE", "false")]);
        assert_contains(&finish(command, 0).1, &format!("requires {seen}\n"));
    }
}

fn a_dummy_shader_is_warned_of() {
    let fixture = files(&["dummy", "ok"]);
    for arguments in [
        format!("compare shaders {RUNNER} --after env.EXTRA=1"),
        format!("run shaders {RUNNER} --shard 1/1 -o 1.jsonl"),
    ] {
        let (_, stderr) = fixture.run(&arguments, 0);
        assert_contains(&stderr, "with a dummy, which looks helped");
    }
    fixture.run("merge 1.jsonl -o a.jsonl", 0);
    assert_contains(&fixture.run("gate a.jsonl a.jsonl", 0).0, "looks helped");
}

fn fossilize_s_csv_gives_a_fossil_db_report() {
    let fixture = Fixture::new(&[]);
    fixture.write("shaders/a,b.foz", "four");
    fixture.write("shaders/c.foz", "sixsix");
    let replay = "--set 'command=SELF runner --csv={csv} {}' --set env.LOG=log -j1";
    let arguments = format!("compare shaders {replay} --before env.EXTRA=5 --save-after a.jsonl");
    let (report, _) = fixture.run(&arguments, 0);
    assert_contains(&report, "Instrs: 22 -> 12 ");
    assert_eq!(fixture.rows("a.jsonl")[0].shader, "shaders/a,b.foz:00000000000000a1");
    assert_eq!(HashSet::<u32>::from_iter(fixture.logged()).len(), 4);
}

fn a_command_that_cannot_work_is_given_up() {
    let fixture = files(&["ok"; 150]);
    for (arguments, message) in [
        ("shaders --set 'command=false {}'", "no statistics for any of 100 files"),
        ("shaders --set 'command=./none {}'", "cannot start "),
        ("shaders --set 'command=true {}' --verify", "--verify needs a compiler"),
        ("shaders --set 'command=true {}' --target a", "takes no target"),
        ("--set 'command=true {}'", "the built-in corpus has none"),
    ] {
        assert_contains(&fixture.run(&format!("run {arguments}"), 2).1, message);
    }
}

fn a_defined_compiler_runs_from_any_folder_on_each_target() {
    let fixture = files(&["ok"]);
    fixture.write("shaderstat.toml", &with_self(include_str!("samples/shaderstat-v1.toml")));
    fixture.write("ten", "10");
    let arguments = "compare . --set compiler=lines --target 100 --target 0 --before env.EXTRA=50";
    let mut command = fixture.command(arguments);
    command.current_dir(fixture.path("shaders"));
    let (report, _) = finish(command, 0);
    assert_totals(&report, "63 -> 113");
    assert_totals(&report, "63 -> 13");

    let fixture = Fixture::new(&["main"]);
    fixture.write("shaderstat.toml", &with_self(include_str!("samples/shaderstat-v1.toml")));
    let (report, _) = fixture.run("compare shaders --after compiler=served --set extra=1", 0);
    assert_totals(&report, "101 -> 108");
}

fn mistakes_in_the_configuration_are_named() {
    let fixture = files(&["ok"]);
    let defined = |text: &str| format!("version = 1\n[compilers.x]\n{text}");
    for (text, message) in [
        ("[compilers.x]".to_owned(), "must start with `version = 1`"),
        ("version = 2\ncompilers = 3".to_owned(), "version 2"),
        ("version = 1\n[compilers.y]".to_owned(), ", y\n"),
        (defined("comand = []"), "line 3"),
        (defined("command = 'run {}'"), "line 3"),
        (defined(""), "either `command` or `worker`"),
        (defined("command = ['{build}/run', '{}']"), "all revisions share {build}"),
        (defined("command = ['run', '{}']\nbuild = [['make']]"), "nothing uses what is built"),
        (defined("command = ['run', '{target}', '{}']"), "needs --target"),
    ] {
        fixture.write("shaderstat.toml", &text);
        assert_contains(&fixture.run("run shaders --set compiler=x", 2).1, message);
    }
}
