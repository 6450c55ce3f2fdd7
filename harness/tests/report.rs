//! `shaderstat report` and `gate` as a user runs them. The formats themselves are tested in the reports crate.

use std::fs;

use assert_cmd::Command;
use tempfile::TempDir;

/// A folder of files, in which the command runs.
struct Folder(TempDir);

fn log(instructions: u64) -> String {
    format!("shaders/game/1.glsl - FS shader: {instructions} inst, 3 luck\n")
}

fn csv(instructions: u64) -> String {
    let rows = ["sky", "sea"]
        .map(|app| format!("f/{app}.foz,GRAPHICS,00000000000000ab,vertex,{instructions}\n"));
    format!("Database,Pipeline type,Pipeline hash,Executable name,Instructions\n{}", rows.concat())
}

impl Folder {
    fn new(files: &[(&str, String)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    #[track_caller]
    fn report(&self, words: &str, status: i32) -> (String, String) {
        self.run("report", words, status)
    }

    /// Checks the exit status, and gives stdout and stderr. Standard input holds a log.
    #[track_caller]
    fn run(&self, name: &str, words: &str, status: i32) -> (String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
        command.current_dir(&self.0).arg(name).args(words.split(' ')).write_stdin(log(20));
        let output = command.assert().code(status).get_output().clone();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

const COMPACT: &str = "total instructions in shared programs: 40 -> 20 (-50.00%)\n\
    instructions in affected programs: 40 -> 20 (-50.00%)\nhelped: 1 / HURT: 0\n";

#[test]
fn a_side_can_come_from_standard_input_and_the_report_go_to_a_file() {
    let folder = Folder::new(&[("old", log(40))]);
    assert_eq!(folder.report("old - --style compact", 0), (COMPACT.into(), String::new()));
    assert_eq!(folder.report("old - --style compact -o out.txt", 0).0, "");
    assert_eq!(fs::read_to_string(folder.0.path().join("out.txt")).unwrap(), COMPACT);
}

#[test]
fn the_format_follows_the_content_unless_it_is_given() {
    let folder = Folder::new(&[("old.txt", csv(40)), ("new.txt", csv(20))]);
    for (flags, start) in [
        ("", "Totals:\nInstrs: 80 -> 40 (-50.00%)\n"),
        (" --apps sky --stats Instrs", "Totals:\nInstrs: 40 -> 20 (-50.00%)\n"),
        (
            " --format shader-db -s -c -S VS -m inst",
            "total Instructions in shared programs: 80 -> 40",
        ),
        (" --format nv", "total inst in shared programs : 80 -> 40"),
    ] {
        let (text, _) = folder.report(&format!("old.txt new.txt{flags}"), 0);
        assert!(text.starts_with(start), "{text}");
    }
}

#[test]
fn each_list_has_its_flag() {
    let folder = Folder::new(&[("old", csv(40)), ("new", csv(20))]);
    for (flag, heading) in [
        ("--rel-changes", "\n RELATIVE IMPROVEMENTS - Instrs"),
        ("--abs-changes", "\n ABSOLUTE IMPROVEMENTS - Instrs"),
        ("--rel-small-changes", "\n SMALL RELATIVE IMPROVEMENTS - Instrs"),
        ("--affected", "\n AFFECTED SHADERS\n sky/00000000000000ab/vs\n"),
        ("--affected-apps", "\n AFFECTED APPLICATIONS\n sea\n sky\n"),
        ("--worst", "\n WORST SHADERS - Instrs"),
        ("--best", "\n BEST SHADERS - Instrs"),
    ] {
        let (text, _) = folder.report(&format!("old new --hide-table {flag}"), 0);
        assert!(text.contains(heading) && !text.contains("DELTAS"), "{text}");
    }
    assert!(folder.report("old --worst Instrs", 0).0.starts_with(" WORST SHADERS - Instrs\n sky/"));
}

#[test]
fn two_folders_give_one_message_with_a_section_for_each_kind() {
    let folder = Folder::new(&[
        ("old/gfx10.3", log(40)),
        ("new/gfx10.3.txt", log(20)),
        ("old/gfx11.log", log(40)),
        ("new/gfx11.log", log(22)),
        ("old/gfx11.csv", csv(40)),
        ("new/gfx11.csv", csv(40)),
        ("old/gfx12.txt", log(40)),
    ]);
    let (text, notes) = folder.report("old new --style compact --hide-table", 0);
    assert_eq!(
        text,
        format!(
            "shader-db:\n\ngfx10.3 and gfx11 had similar results. (gfx10.3 shown)\n{COMPACT}\n\
             fossil-db:\n\ngfx11\nNo count changed, and this compiler's code cannot be seen.\n"
        )
    );
    assert!(notes.contains("old/gfx12.txt"), "{notes}");
}

#[test]
fn the_configuration_file_adds_metrics() {
    let folder = Folder::new(&[
        ("old", log(20).replace("3 luck", "2 luck")),
        ("shaderstat.toml", "version = 1\n[metrics.luck]\nbetter = 'higher'\n".into()),
    ]);
    assert!(folder.report("old - --style compact", 0).0.ends_with("helped: 1 / HURT: 0\n"));
    fs::write(folder.0.path().join("shaderstat.toml"), "[metrics.luck]\nbetter = 'up'\n").unwrap();
    let (_, message) = folder.report("old -", 2);
    assert!(message.contains("shaderstat.toml") && message.contains("line 2"), "{message}");
}

#[test]
fn what_cannot_be_judged_exits_with_2_and_its_cause() {
    let folder = Folder::new(&[
        ("old", log(40)),
        ("empty", String::new()),
        ("a/x", log(1)),
        ("b/y", log(1)),
    ]);
    for (words, cause) in [
        ("old", "<AFTER>"),
        ("old empty", "empty has no statistics"),
        ("old missing", "cannot read missing"),
        ("- -", "only one side"),
        ("a old", "a is a folder but old is not"),
        ("a b", "no file name in common"),
        ("old old -m isnt", "those are: inst, luck"),
        ("old old -o out.jsonl", "no report format goes with .jsonl"),
    ] {
        let (text, message) = folder.report(words, 2);
        assert!(text.is_empty() && message.contains(cause), "{words}: {message}");
    }
}

#[test]
fn each_output_has_the_format_of_its_extension() {
    let folder = Folder::new(&[("old", log(40))]);
    let files = [
        ("a.MD", "## Shader statistics"),
        ("a.html", "<!doctype html>"),
        ("a.txt", "total inst in shared"),
        ("a.csv", "platform,scope,"),
        ("a.json", "{\n  \"format\": \"shaderstat-report\""),
        ("a.xml", "<?xml"),
    ];
    let outputs = files.map(|(name, _)| format!(" -o {name}")).concat();
    assert_eq!(folder.report(&format!("old - --format nv{outputs}"), 0).0, "");
    for (name, start) in files {
        assert!(folder.text(name).starts_with(start), "{name}");
    }
    folder.report("old - --format junit -o a.csv", 0);
    assert!(folder.text("a.csv").starts_with("<?xml"));
}

#[test]
fn a_report_never_overwrites_its_results() {
    let folder = Folder::new(&[("old.csv", csv(40)), ("new.csv", csv(20))]);
    let (_, message) = folder.report("old.csv new.csv -o ./new.csv", 2);
    assert!(message.contains("would overwrite"), "{message}");
    assert_eq!(folder.text("new.csv"), csv(20));
}

#[test]
fn the_gate_exits_with_its_verdict_and_always_says_why() {
    let policy = "[[rule]]\nmetric = 'inst'\nlimit = '100%'".into();
    let folder = Folder::new(&[("10", log(10)), ("empty", String::new()), ("lax.toml", policy)]);
    for (words, status, verdict) in [
        ("- 10", 0, "gate: PASS"),
        ("10 -", 1, "FAIL: total instructions: 10 -> 20"),
        ("10 - --policy lax.toml", 0, "gate: PASS"),
        ("10 empty", 2, "cannot tell: empty has no statistics"),
    ] {
        assert!(folder.run("gate", words, status).0.contains(verdict), "{words}");
        let (text, log) = folder.run("gate", &format!("{words} -o a.md -o a.txt"), status);
        assert!(text.is_empty() && log.contains(verdict), "{log}");
        assert!(folder.text("a.txt").contains(verdict));
        assert!(folder.text("a.md").starts_with("## Shader gate"));
    }
    assert!(folder.run("gate", "10 10 --policy gone", 2).1.contains("cannot read gone"));
    let (text, log) = folder.run("gate", "10 - --anonymise --format json", 1);
    assert!(text.contains("shader-") && !(text + &log).contains("game"));
}

#[test]
fn the_gate_cannot_tell_when_a_platform_is_missing() {
    let folder = Folder::new(&[("old/a", log(9)), ("old/b", log(9)), ("new/a", log(9))]);
    for words in ["old new", "new old"] {
        let (text, _) = folder.run("gate", words, 2);
        assert!(text.contains("cannot tell: b: only one side has this file"), "{text}");
    }
}

#[test]
fn a_platform_in_a_sub_folder_is_judged() {
    let folder = Folder::new(&[
        ("old/v3d.txt", log(40)),
        ("new/v3d.txt", log(40)),
        ("old/intel/skl.txt", log(40)),
        ("new/intel/skl.txt", log(41)),
        ("new/.git/notes.txt", log(1)),
    ]);
    assert!(folder.run("gate", "old new", 1).0.contains("FAIL: intel/skl: total instructions"));
    fs::remove_file(folder.0.path().join("old/intel/skl.txt")).unwrap();
    assert!(folder.run("gate", "old new", 2).0.contains("intel/skl.txt: only one side has"));
}

#[test]
fn a_platform_that_is_empty_on_both_sides_is_named_and_left_out() {
    let folder = Folder::new(&[
        ("old/v3d.txt", log(40)),
        ("new/v3d.txt", log(20)),
        ("old/idle/a.txt", String::new()),
        ("new/idle/a.txt", String::new()),
    ]);
    let (text, notes) = folder.report("old new --style compact", 0);
    assert_eq!(text, format!("v3d\n{COMPACT}"));
    assert!(notes.contains("idle/a: left out this platform"), "{notes}");
    assert!(folder.run("gate", "old new", 0).0.contains("warning: idle/a: both sides are empty"));
    assert!(folder.report("old/idle new/idle", 2).1.contains("every file is empty"));
    fs::write(folder.0.path().join("old/idle/a.txt"), log(40)).unwrap();
    folder.run("gate", "old new", 2);
}
