//! What a compiler prints on standard error is shown, and under no other shader than its own.

use crate::commands::{RUNNER, files};
use crate::fixture::{Fixture, assert_contains, with_self};

crate::tests![
    a_file_with_no_row_gets_its_own_messages,
    a_batch_s_messages_are_shown_once,
    a_worker_s_first_words_are_no_shader_s,
];

fn a_file_with_no_row_gets_its_own_messages() {
    let fixture = files(&["ok", "link-error", "ok", "error", "skip"]);
    let (_, stderr) = fixture.run(&format!("run shaders {RUNNER} -j1"), 0);
    assert_contains(
        &stderr,
        "output for shaders/001.shader_test:\nERROR: failed to link program:\nno main\n",
    );
    assert_contains(&stderr, "ERROR: shaders/003.shader_test failed to compile:\nsyntax\n");
    assert!(
        stderr.matches("output for shaders/").count() == 1 && !stderr.contains("SKIP"),
        "{stderr}"
    );
    assert_eq!(fixture.take_logged(), 6, "only the file with no row is compiled again");

    fixture.write("silent.sh", "echo no such driver >&2");
    let (_, stderr) = fixture.run("run shaders --set 'command=sh silent.sh {}'", 2);
    assert_contains(&stderr, "output for shaders/004.shader_test:\nno such driver\n");
}

fn a_batch_s_messages_are_shown_once() {
    let fixture = files(&["ok"; 100]);
    let script =
        "echo ATTENTION: an option is set >&2; echo an old driver >&2; exec 'SELF' runner \"$@\"";
    fixture.write("warn.sh", &with_self(script));
    let (_, stderr) = fixture.run("run shaders --set 'command=sh warn.sh {}' -j2", 0);
    assert_eq!(stderr, "the compiler's output for a batch of files:\nan old driver\n");
}

fn a_worker_s_first_words_are_no_shader_s() {
    let fixture = Fixture::new(&["main"; 4]);
    let worker = r#"worker = ["sh", "-c", "echo an old driver >&2; exec 'SELF' worker"]"#;
    fixture.write("shaderstat.toml", &with_self(&format!("version = 1\n[compilers.x]\n{worker}")));
    let (_, stderr) = fixture.run("run shaders --set compiler=x -j2", 0);
    assert_eq!(stderr, "the compiler's output as it starts:\nan old driver\n");
}
