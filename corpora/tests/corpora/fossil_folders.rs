//! Archives that depend on each other, and pipelines as a whole.

use proptest::prelude::*;
use serde_json::json;
use shaderstat_common::pipeline::Object;
use shaderstat_corpora::{Corpus, Options, Shader};

use crate::{fixture::*, fossil::*};

fn kernel(hash: u64, module: u64) -> Vec<u8> {
    compute(hash, stage(32, module, "c"))
}

fn application(hash: u64, name: &str) -> Vec<u8> {
    let record = json!({ "version": 6, "applicationInfo": { "applicationName": name } });
    entry(0, hash, record.to_string().as_bytes(), true)
}

fn folder(archives: &[(&str, Vec<Vec<u8>>)]) -> Fixture {
    let fixture = Fixture::new();
    for (name, entries) in archives {
        fixture.write(name, archive(entries));
    }
    fixture
}

/// The tag and hash of each object that a worker is given.
fn objects(shader: &Shader) -> Vec<(u64, u64)> {
    let bytes = shader.load_pipeline().unwrap();
    let mut rest = &bytes[..];
    std::iter::from_fn(|| Object::read(&mut rest).ok()).map(|(object, _)| object.key()).collect()
}

#[test]
fn an_object_comes_from_its_own_archive_then_its_family_then_its_folder() {
    let code = |name| module(&[(COMPUTE, "c"), (VERTEX, name)]);
    let fixture = folder(&[
        ("a.foz", vec![module_entry(1, &code("a"), true), module_entry(2, &code("a"), true)]),
        ("game.1.foz", vec![kernel(1, 1), kernel(2, 2)]),
        ("game.2.foz", vec![module_entry(1, &code("own"), true), kernel(3, 1)]),
        ("game.foz", vec![module_entry(1, &code("family"), true)]),
    ]);
    let found: Vec<_> = fixture.modules().iter().map(|module| module.spirv().to_vec()).collect();
    assert_eq!(found, ["family", "a", "own"].map(code));
}

#[test]
fn an_object_that_was_unpacked_before_never_stands_for_another_with_its_hash() {
    let names = ["a/one.foz", "a/two.foz", "b/one.foz"];
    let code = |name| module(&[(COMPUTE, "c"), (VERTEX, name)]);
    let entries = |name| vec![module_entry(1, &code(name), true), kernel(1, 1), kernel(2, 1)];
    let fixture = folder(&names.map(|name| (name, entries(name))));
    let corpus = fixture.open();
    let first_code = |shader: &Shader| {
        let bytes = shader.load_pipeline().unwrap();
        Object::read(&mut &bytes[..]).unwrap().0.code
    };
    let found: Vec<_> = corpus.shaders().iter().map(first_code).collect();
    assert_eq!(found, names.map(|name| [code(name), code(name)]).concat());
}

#[test]
fn nothing_comes_from_another_folder() {
    let fixture = folder(&[
        ("a.foz", vec![module_entry(1, &all_stages(), true)]),
        ("b/a.1.foz", vec![kernel(1, 1)]),
    ]);
    assert_says(fixture.problem(), "module 0000000000000001 is not in the archive");
}

#[test]
fn archives_that_are_named_together_are_read_as_one() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["a.1.foz", "a.foz"].map(|name| folder.path().join(name));
    std::fs::write(&paths[0], archive(&[kernel(1, 1)])).unwrap();
    std::fs::write(&paths[1], archive(&[module_entry(1, &all_stages(), true)])).unwrap();
    let corpus = Corpus::open(&paths, &Options::default()).unwrap();
    assert_eq!(objects(&corpus.shaders()[0]), [(4, 1), (7, 1)]);
}

#[test]
fn a_family_lists_a_pipeline_once_for_each_application() {
    let fixture = folder(&[
        ("game.1.foz", vec![kernel(1, 1), kernel(2, 1)]),
        ("game.2.foz", vec![application(8, "launcher"), kernel(1, 1)]),
        (
            "game.foz",
            vec![application(9, "game"), module_entry(1, &all_stages(), true), kernel(1, 1)],
        ),
        ("other.foz", vec![kernel(1, 1)]),
        ("steam_pipeline_cache.foz", vec![kernel(1, 1)]),
        ("steamapprun_pipeline_cache.0123456789012345.1.foz", vec![kernel(1, 1)]),
    ]);
    let listed = |module: &shaderstat_corpora::Module| {
        module.application().and_then(|names| names.application_name.clone()).unwrap_or_default()
    };
    let expected = [
        "game.1.foz:0000000000000002 compute",
        "game.2.foz:0000000000000001 compute",
        "game.foz:0000000000000001 compute",
        "other.foz:0000000000000001 compute",
        "steam_pipeline_cache.foz:0000000000000001 compute",
    ];
    assert_eq!(fixture.listing(), expected);
    assert_eq!(
        Vec::from_iter(fixture.modules().iter().map(listed)),
        ["game", "launcher", "game", "", ""]
    );
    assert!(
        fixture.open().notes()[0].starts_with("shaders/game.1.foz: 1 of its pipelines are also in")
    );
}

#[test]
fn of_two_applications_the_lower_hash_counts() {
    let entries = vec![
        application(9, "a"),
        application(8, "b"),
        module_entry(1, &all_stages(), true),
        kernel(1, 1),
    ];
    let corpus_folder = folder(&[("a.foz", entries)]);
    let corpus = corpus_folder.open();
    assert_eq!(objects(&corpus.shaders()[0]), [(0, 8), (4, 1), (7, 1)]);
    assert!(corpus.notes()[0].contains("it names 2 applications"));
}

#[test]
fn lists_of_names_and_empty_files_add_no_shader_and_hide_no_object() {
    let fixture = folder(&[
        (
            "a.foz",
            vec![entry(4, 1, b"", false), entry(7, 1, b"", false), entry(7, 2, &[9; 8], false)],
        ),
        ("b.1.foz", vec![kernel(1, 1)]),
        ("c.foz", vec![module_entry(1, &all_stages(), true)]),
    ]);
    fixture.write("d.foz", "");
    assert_eq!(fixture.modules().len(), 1);
    assert_eq!(
        fixture.open().notes()[0],
        "shaders/a.foz: 3 entries only name an object, and are left out"
    );
}

#[test]
fn a_linked_library_is_a_pipeline_of_its_own_and_part_of_those_that_link_it() {
    let fixture = folder(&[
        ("a.1.foz", vec![graphics(1, &[stage(16, 1, "f")], &[2, 3])]),
        (
            "a.foz",
            vec![
                module_entry(1, &all_stages(), true),
                graphics(2, &[stage(1, 1, "v")], &[]),
                graphics(3, &[], &[]),
                kernel(4, 1),
            ],
        ),
    ]);
    let corpus = fixture.open();
    let all = Vec::from_iter(corpus.shaders_and_libraries());
    let pipelines = all.chunk_by(|a, b| a.shares_pipeline(b)).map(|stages| objects(stages[0]));
    let expected = [&[(4, 1), (6, 2), (6, 3), (6, 1)][..], &[(4, 1), (6, 2)], &[(4, 1), (7, 4)]];
    assert_eq!(Vec::from_iter(pipelines), expected);
    assert_eq!(corpus.shaders().len(), 3);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: proptest::test_runner::RngSeed::Fixed(13), ..ProptestConfig::default() })]

    /// Libraries may link any others, themselves included.
    #[test]
    fn how_entries_are_divided_among_archives_changes_no_pipeline(
        pipelines in prop::collection::vec((prop::collection::vec(1..9_u64, 0..3), 0..3_usize), 1..8),
    ) {
        let mut entries = vec![(module_entry(1, &all_stages(), true), 1)];
        for (hash, (libraries, part)) in (1..).zip(&pipelines) {
            entries.push((graphics(hash, &[stage(1, 1, "v")], libraries), *part));
        }
        let part = |wanted: Option<usize>| {
            let held = entries.iter().filter(|(_, part)| wanted.is_none_or(|it| it == *part));
            held.map(|(entry, _)| entry.clone()).collect()
        };
        let loaded = |fixture: Fixture| {
            let corpus = fixture.open();
            let load = |it: &Shader| (it.name().rsplit(':').next().map(str::to_owned), it.load_pipeline().ok());
            std::collections::BTreeSet::from_iter(corpus.shaders_and_libraries().map(load))
        };
        let divided = folder(&[("a.foz", part(Some(0))), ("a.1.foz", part(Some(1))), ("a.2.foz", part(Some(2)))]);
        prop_assert_eq!(loaded(divided), loaded(folder(&[("a.foz", part(None))])));
    }
}
