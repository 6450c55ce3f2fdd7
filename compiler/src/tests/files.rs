//! Runs each `filetests/*.ir`. `BLESS=1 cargo test -p shaderstat-compiler files` rewrites what
//! they expect.
//!
//! A file has a `; run:` line, perhaps a `; set:` line, a shader, and the expected output after a
//! line of equals signs. `run` names passes, or is `compile` for the final code and its statistics.
//! Whatever is expected, the result must also compute what the input does.

use std::fmt::Write;
use std::path::Path;

use super::{compile, options, parse, with_waits};
use crate::ir::{Reg, Shader};
use crate::pass::Context;
use crate::verify::{Verdict, compare_runs};
use crate::{Compiled, emit, expand, lower, opt, schedule};

const SEPARATOR: &str = "========\n";

fn directive<'a>(text: &'a str, name: &str) -> &'a str {
    let prefix = format!("; {name}:");
    text.lines().find_map(|line| line.strip_prefix(&prefix)).unwrap_or_default().trim()
}

fn run_passes(mut shader: Shader, names: &str, settings: &str) -> Shader {
    let options = options(settings);
    let lists = [
        &opt::PASSES[..],
        &[opt::UNROLL, lower::EXPAND, lower::SORT_LOADS],
        &lower::PASSES,
        &schedule::PASSES,
        &expand::PASSES,
    ];
    for name in names.split_whitespace() {
        let pass = lists.into_iter().flatten().find(|pass| pass.name == name);
        pass.unwrap_or_else(|| panic!("no pass `{name}`"))
            .run(&mut shader, &Context::new(&options, true));
    }
    shader
}

/// `scratch-cleanup` works on registers, so its input has them.
fn clean_up(input: &str) -> String {
    let before: Shader<Reg> = input.parse().unwrap();
    let (mut after, options) = (before.clone(), options(directive(input, "set")));
    emit::scratch::clean_up(&mut after, &Context::new(&options, true));
    let [before, runnable] = [before, after.clone()].map(|code| with_waits(code, &options));
    assert_eq!(compare_runs(&before, &runnable).verdict, Verdict::Checked, "in\n{input}");
    after.to_string()
}

fn actual_output(input: &str) -> String {
    if directive(input, "run") == "scratch-cleanup" {
        return clean_up(input);
    }
    let (shader, settings) = (parse(input), directive(input, "set"));
    if directive(input, "run") != "compile" {
        let result = run_passes(shader.clone(), directive(input, "run"), settings);
        assert_eq!(compare_runs(&shader, &result).verdict, Verdict::Checked, "in\n{input}");
        return result.to_string();
    }
    let mut text = String::new();
    for output in compile(&shader, settings) {
        assert_eq!(output.verify(&shader).verdict, Verdict::Checked, "in\n{input}");
        let compiled = Compiled::new(output, Default::default());
        let metrics: Vec<_> =
            compiled.metrics().iter().map(|(name, value)| format!("{value} {name}")).collect();
        let heading = [compiled.stage(), compiled.variant()].join(" ");
        write!(text, "; {}: {}\n{}", heading.trim(), metrics.join(", "), compiled.assembly())
            .unwrap();
    }
    text
}

#[test]
fn each_file_gives_its_expected_output() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("filetests");
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let text = std::fs::read_to_string(&path).unwrap();
        let (input, expected) = text.split_once(SEPARATOR).unwrap_or((&text, ""));
        let actual = actual_output(input);
        if std::env::var_os("BLESS").is_some() {
            std::fs::write(&path, [input, SEPARATOR, &actual].concat()).unwrap();
        } else {
            similar_asserts::assert_eq!(expected: expected, actual: actual, "in {}", path.display());
        }
    }
}
