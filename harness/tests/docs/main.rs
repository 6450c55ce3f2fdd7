//! The manual and `--help` against the program: their commands run, and their links lead somewhere.

mod desk;
mod page;

use std::path::Path;

use rayon::prelude::*;

use desk::Desk;
use page::Page;

/// Commands with these words need a network or a driver, so only their flags are checked.
const NEED_OUTSIDE: [&str; 7] =
    ["capture -o", "corpus fetch", " public", "small.spv", "vulkan", "fossilize-", "shader-db/"];

/// So do those that name one of Mesa's drivers, as in `--target radv:navi31`.
fn needs_outside(command: &str) -> bool {
    let mut targets = command.split("--target ").skip(1).flat_map(|rest| rest.split(' ').next());
    targets.any(|target| target.contains(':') || target == "mesa-ci")
        || NEED_OUTSIDE.iter().any(|words| command.contains(words))
}

fn try_commands(source: &str, commands: &[String], files: &[(&str, String)]) {
    if commands.is_empty() {
        return;
    }
    let desk = Desk::new(files);
    for command in commands {
        let (status, stderr) = if needs_outside(command) {
            // The parser stops at the first word that it does not know.
            let (own, tool) = command.split_once(" -- ").unwrap_or((command, ""));
            let (_, stderr) = desk.shell(&format!("{own} --last-word {tool}"));
            (i32::from(!stderr.contains("unexpected argument '--last-word'")), stderr)
        } else {
            desk.shell(command)
        };
        assert_eq!(status, 0, "{source}: `{command}` fails:\n{stderr}");
    }
}

#[test]
fn the_commands_of_the_manual_run() {
    let pages = Page::all();
    assert!(pages.iter().map(|page| page.commands.len()).sum::<usize>() > 40);
    pages.par_iter().for_each(|page| {
        let policy = page.toml.iter().find(|text| text.contains("[[waiver]]"));
        let files: Vec<_> = policy.map(|text| ("gate.toml", text.clone())).into_iter().collect();
        try_commands(&page.path.to_string_lossy(), &page.commands, &files);
    });
}

#[test]
fn every_command_s_help_has_an_example_that_runs() {
    let (mut paths, mut examples) = (vec![Vec::new()], Vec::new());
    while let Some(path) = paths.pop() {
        let mut command = assert_cmd::cargo::cargo_bin_cmd!("shaderstat");
        let help = String::from_utf8(command.args(&path).arg("--help").unwrap().stdout).unwrap();
        let section = |title| {
            let lines = help.lines().skip_while(move |line| *line != title).skip(1);
            lines.take_while(|line| !line.is_empty())
        };
        let text = section("Example:").collect::<Vec<_>>().join("\n");
        assert!(!text.is_empty(), "{path:?} has no example");
        examples.extend(text.lines().map(|line| line.trim().to_owned()));
        let names = section("Commands:").filter_map(|line| line[2..].split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            paths.push([&path[..], &[name.to_owned()]].concat());
        }
    }
    assert!(examples.len() > 15, "{examples:?}");
    try_commands("--help", &examples, &[]);
}

#[test]
fn links_lead_to_files_and_headings() {
    for page in Page::all() {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let folder = page.path.parent().unwrap_or(Path::new(""));
            let target = if file.is_empty() { page.path.clone() } else { folder.join(file) };
            let is_there = target.exists()
                && (anchor.is_empty() || Page::read(target).anchors.iter().any(|it| it == anchor));
            assert!(is_there, "{}: {link} leads nowhere", page.path.display());
        }
    }
}
