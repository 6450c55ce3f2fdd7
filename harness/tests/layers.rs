//! In every crate, a top-level module uses only the modules below it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

/// Each crate's folder and its modules, from the top down.
const LAYERS: [(&str, &str); 6] = [
    ("harness", "cli tasks measure side backend serve cache output"),
    ("harness/drivers", "gl vulkan crash capture listing mesa problem variables"),
    (
        "harness/common",
        "terminal unread versioned worker system protocol pipeline gl_program module glob row secret stage text",
    ),
    (
        "corpora",
        "corpus fetch listing walk starter shader recognise formats rules hlsl glsl translate preprocess options define binary \
         tokens files module unread error",
    ),
    (
        "reports",
        "history report regression render platforms trend summary causes gate timing compare options \
         naming write read table statistics catalogue provenance row number stage \
         spool spreadsheet fossil text error",
    ),
    (
        "compiler",
        "worker simulator compile compiled pipeline strategy verify emit allocate listing \
         statistics expand schedule lower link opt read split viewport pass options target source trace error ir",
    ),
];

/// A file's code, without its comments and its unit tests.
fn code(text: &str) -> String {
    let before_tests = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let lines = before_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

/// The first name of each path that follows `prefix`, be it one path or a list in braces.
fn names_after(prefix: &str, code: &str) -> Vec<String> {
    let token = Regex::new(r"\w+|[{},]").unwrap();
    let mut names = Vec::new();
    for (start, _) in code.match_indices(prefix) {
        let (mut depth, mut is_first) = (0, true);
        for token in token.find_iter(&code[start + prefix.len()..]) {
            match token.as_str() {
                "{" => depth += 1,
                "}" => depth -= 1,
                "," => is_first = depth == 1,
                name if std::mem::take(&mut is_first) => names.push(name.to_owned()),
                _ => {}
            }
            if depth == 0 {
                break;
            }
        }
    }
    names
}

/// What a file at this path below `src` takes from the root of its crate.
fn imports(path: &Path, text: &str) -> Vec<String> {
    let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
    ["crate::", &"super::".repeat(depth)]
        .iter()
        .flat_map(|root| names_after(root, &code(text)))
        .collect()
}

fn violations(layers: &str, files: &[(&Path, String)]) -> Vec<String> {
    let layers: Vec<_> = layers.split_whitespace().collect();
    let root = files.iter().find(|(path, _)| *path == "lib.rs").map_or("", |(_, text)| text);
    let mut module_of_item = BTreeMap::new();
    for layer in &layers {
        let items = names_after(&format!("use {layer}::"), root);
        module_of_item.extend(items.into_iter().map(|item| (item, *layer)));
    }
    let of_other_crates = names_after("use shaderstat_common::", root);
    let mut found = Vec::new();
    for (path, text) in files {
        let module = path.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["lib", "main", "bin", "tests"].contains(&module) {
            continue;
        }
        let Some(own) = layers.iter().position(|layer| *layer == module) else {
            found.push(format!("{module} has no place in the layers"));
            continue;
        };
        for name in imports(path, text) {
            let exported = module_of_item.get(&name).filter(|_| !layers.contains(&name.as_str()));
            let used = exported.copied().unwrap_or(&name);
            if !layers[own..].contains(&used) && !of_other_crates.contains(&name) {
                found.push(format!("{} uses {used}, which is not below it", path.display()));
            }
        }
    }
    found
}

#[test]
fn no_module_uses_one_above_it() {
    let mut found = Vec::new();
    for (folder, layers) in LAYERS {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder).join("src");
        let paths = WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().path().to_owned());
        let paths: Vec<_> = paths.filter(|path| path.extension() == Some("rs".as_ref())).collect();
        let files = paths
            .iter()
            .map(|path| (path.strip_prefix(&source).unwrap(), fs::read_to_string(path).unwrap()));
        assert!(paths.len() > 5, "{folder} has too few files");
        found.extend(
            violations(layers, &Vec::from_iter(files)).iter().map(|it| format!("{folder}: {it}")),
        );
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn every_way_to_reach_upwards_is_seen() {
    for (text, expected) in [
        ("use crate::low::Thing;", 0),
        ("// crate::high", 0),
        ("use crate::high::Thing;", 1),
        ("use crate::{low::{a, b}, high};", 1),
        ("fn f() { crate::Exported::new() }", 1),
        ("use super::super::high;", 1),
    ] {
        let root = (Path::new("lib.rs"), "pub use high::{Exported, Other};".to_owned());
        let files = [root, (Path::new("middle/file.rs"), text.to_owned())];
        assert_eq!(violations("high middle low", &files).len(), expected, "{text}");
    }
}
