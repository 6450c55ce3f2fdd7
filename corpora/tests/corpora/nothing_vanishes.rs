//! Every file under a corpus has rows, is a header that something includes, is counted with a
//! reason, or is no shader.

use std::collections::BTreeMap;

use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::fixture::*;

const FOLDERS: [&str; 4] = ["", "a/", "b/", ".c/"];
const STEMS: [&str; 3] = ["blur", "sky_fs", ".old"];
/// The extension and the code of each kind of file. All but the last two hold or include shaders.
const KINDS: [(&str, &str); 14] = [
    ("frag", "void main() {}"),
    ("glsl", "void main() {}"),
    ("glsl", "layout(local_size_x = 8) in; void main() {}"),
    ("glsl", "float helper();"),
    ("glsl", "#[compute]\nvoid main() {}"),
    ("fsh", "#version 330\n#include \"gone/blur.fsh\""),
    ("hlsl", "float4 main() : SV_Target { }"),
    ("hlsli", "float helper();"),
    ("sc", "#include <bgfx_shader.sh>\nvoid main() {}"),
    ("inc", "#include \"gone/blur.inc\"\nvoid main() { gl_Position = p; }"),
    ("metal", ""),
    ("wgsl", "@vertex fn main() {}"),
    ("json", "{ \"code\": \"void main() { gl_Position = p; }\" }"),
    ("cs", "using System;"),
];

/// A file's name, its kind, and the indices of the files that it includes.
type File = (String, usize, Vec<usize>);

fn files() -> impl Strategy<Value = Vec<File>> {
    let includes = prop::collection::vec(0..8_usize, 0..3);
    let file = (select(&FOLDERS[..]), select(&STEMS[..]), 0..KINDS.len(), includes);
    let named = |(folder, stem, kind, includes): (_, _, usize, _)| {
        (format!("{folder}{stem}.{}", KINDS[kind].0), kind, includes)
    };
    prop::collection::vec(file.prop_map(named), 1..9)
}

fn check(files: &[File]) {
    let by_name: BTreeMap<_, _> = files.iter().map(|file| (file.0.as_str(), file)).collect();
    let is_source = |kind: usize| kind < 8;
    let included = |(_, kind, includes): &File| {
        let names = includes.iter().map(|index| files[index % files.len()].0.as_str());
        Vec::from_iter(names.filter(|_| is_source(*kind)))
    };
    let mut fixture = Fixture::with("z.spv", module(&[(VERTEX, "main")]));
    fixture.options.names_every_file = true;
    for (name, file) in &by_name {
        // A file beside its includer is named bare, so that other folders have the same name.
        let folder = &name[..name.rfind('/').map_or(0, |slash| slash + 1)];
        let line = |other: &str| match other.strip_prefix(folder) {
            Some(bare) => format!("#include \"{bare}\"\n"),
            None => format!("#include \"/{other}\"\n"),
        };
        let lines: String = included(file).into_iter().map(line).collect();
        fixture.write(name, format!("{}\n{lines}", KINDS[file.1].1));
    }
    let corpus = fixture.open();
    let notes = corpus.notes();
    let is_counted = |name: &str| {
        let lists = notes.iter().filter_map(|note| note.rsplit_once("): "));
        lists.flat_map(|(_, names)| names.split(", ")).any(|it| it == format!("shaders/{name}"))
    };
    let is_shown = |name: &&str| {
        corpus.shaders().iter().any(|shader| shader.path() == Some(&fixture.path(name)))
            || is_counted(name)
            || (name.starts_with(".c/") && is_counted(".c"))
    };
    let mut accounted: Vec<_> = by_name.keys().copied().filter(is_shown).collect();
    for name in &accounted {
        assert!(
            by_name[name].1 < KINDS.len() - 2 || name.starts_with(".c/"),
            "{name} is no shader"
        );
    }
    for _ in files {
        let headers = Vec::from_iter(accounted.iter().flat_map(|name| included(by_name[name])));
        accounted.extend(headers);
        accounted.sort_unstable();
        accounted.dedup();
    }
    for (name, (_, kind, _)) in &by_name {
        // A hidden folder is named for its shaders, not for headers alone.
        let is_hidden_header = name.starts_with(".c/") && KINDS[*kind].1 == "float helper();";
        let may_be_silent = *kind >= KINDS.len() - 2 || is_hidden_header;
        assert!(may_be_silent || accounted.contains(name), "{name} has vanished: {notes:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_file_vanishes(files in files()) {
        check(&files);
    }
}

#[test]
fn only_the_file_that_an_include_leads_to_is_a_header() {
    let compute = "layout(local_size_x = 8) in; void main() {}";
    let fixture = Fixture::with("post/a.frag", "#include \"blur.glsl\"\n#include \"noise.glsl\"");
    fixture.write("post/blur.glsl", "float blur();");
    fixture.write("engine/noise.glsl", "float noise();");
    fixture.write("water/blur.glsl", compute);
    fixture.write("water/noise.glsl", compute);
    fixture.write("water/self.glsl", format!("#include \"self.glsl\"\n{compute}"));
    let corpus = fixture.open();
    let names = corpus
        .shaders()
        .iter()
        .map(|it| it.name())
        .chain(corpus.unread().iter().map(|it| &*it.name));
    let expected = ["post/a.frag", "water/blur.glsl", "water/noise.glsl", "water/self.glsl"];
    assert_eq!(Vec::from_iter(names), expected.map(|name| format!("shaders/{name}")));
}
