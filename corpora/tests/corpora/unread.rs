//! What a corpus says of the parts that it did not read, and of the files that it reads.

use std::os::unix::fs::symlink;

use shaderstat_common::unread::UnreadKind;

use crate::{fixture::*, fossil::*, rules::RULES};

const MAIN: &str = "#version 330\nvoid main() {}\n";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

fn sound_archive() -> Vec<u8> {
    let pipelines = [compute(1, stage(32, 1, "c")), compute(2, stage(32, 1, "c"))];
    archive(&[&[module_entry(1, &all_stages(), false)][..], &pipelines].concat())
}

fn unread(fixture: &Fixture) -> Vec<(String, UnreadKind)> {
    fixture.open().unread().iter().map(|part| (part.name.clone(), part.kind)).collect()
}

#[test]
fn each_part_that_should_have_given_shaders_is_named_with_its_kind() {
    let sound = sound_archive();
    let mut wrecked = sound.clone();
    wrecked[sound.len() - compute(2, stage(32, 1, "c")).len()] = b'?';
    for (file, contents, name, kind, reason) in [
        ("a.glsl", MAIN.as_bytes(), "a.glsl", UnreadKind::File, "the stage cannot be told"),
        ("a\n.metal", b"", "a\\n.metal", UnreadKind::File, "no translator"),
        ("fs_a.sc", b"$input v_tint", "fs_a.sc", UnreadKind::File, "no translator"),
        ("a.foz.gz", b"", "a.foz.gz", UnreadKind::File, "packed"),
        ("a.foz", POINTER.as_bytes(), "a.foz", UnreadKind::Archive, "Git LFS pointer"),
        ("a.foz", &sound[..9], "a.foz", UnreadKind::Archive, "not a Fossilize archive"),
        ("a.foz", &sound[..sound.len() - 1], "a.foz", UnreadKind::RestOfArchive, "cut off"),
        ("a.foz", &sound[..80], "a.foz", UnreadKind::RestOfArchive, "cut off"),
        ("a.foz", &wrecked, "a.foz", UnreadKind::RestOfArchive, "damaged bytes"),
        (".made/b/a.fs", MAIN.as_bytes(), ".made", UnreadKind::Folder, "hidden"),
    ] {
        let fixture = Fixture::with("z.frag", MAIN);
        fixture.write(file, contents);
        assert_eq!(unread(&fixture), [(format!("shaders/{name}"), kind)]);
        assert_says(&fixture.open().unread()[0].reason, reason);
        fixture.write(RULES, "version = 1\nexclude = ['a*', '*.sc', '.made/*']");
        assert_eq!(unread(&fixture), []);
    }
}

#[test]
fn a_broken_link_is_unread_if_it_may_stand_for_many_shaders() {
    let fixture = Fixture::with("z.frag", MAIN);
    for name in ["a.foz", "b.fs", "game"] {
        symlink("gone", fixture.path(name)).unwrap();
    }
    assert_eq!(fixture.listing(), ["a.foz ?", "b.fs ?", "game ?", "z.frag fragment"]);
    let expected = [("shaders/a.foz", UnreadKind::Archive), ("shaders/game", UnreadKind::Folder)];
    assert_eq!(unread(&fixture), expected.map(|(name, kind)| (name.to_owned(), kind)));
}

#[test]
fn a_pointer_in_the_place_of_source_has_a_row_that_says_so() {
    for name in ["a.frag", "a.fs", "a.glsl", "a.wgsl", "a.shader_test"] {
        assert_says(Fixture::with(name, POINTER).problem(), "run `git lfs pull`");
    }
}

#[test]
fn headers_copies_and_other_files_are_not_unread() {
    let fixture = Fixture::with("a.frag", "#include \"b.glsl\"");
    fixture.write("sound.foz", sound_archive());
    for name in ["b.glsl", "a.frag.orig", "a.frag~", ".git/c.frag", "unused.hlsli"] {
        fixture.write(name, MAIN);
    }
    for name in ["empty.foz", "notes.txt", ".vscode/settings.json"] {
        fixture.write(name, "");
    }
    assert_eq!(unread(&fixture), []);
}

#[test]
fn every_input_is_known_under_any_spelling() {
    let mut fixture = Fixture::with("a.frag", "#include \"b.json\"");
    let inputs = ["a.frag", "b.json", "../lib/c.csv", "d.metal", "e.foz", ".old/f.frag"];
    fixture.write(inputs[1], "#include <c.csv>");
    for name in inputs[2..].iter().chain(&["results.csv", "../lib/other.csv", ".old/out.csv"]) {
        fixture.write(name, "");
    }
    let rules = fixture.write(&format!("../{RULES}"), "version = 1");
    symlink("a.frag", fixture.path("link.csv")).unwrap();
    fixture.options.include_folders.push(fixture.path("../lib"));
    let corpus = fixture.open();
    assert!(corpus.reads(&rules));
    for name in inputs.iter().chain(&["link.csv", "../shaders/./a.frag"]) {
        assert!(corpus.reads(&fixture.path(name)), "{name}");
    }
    for name in ["results.csv", "new.csv", "../lib/other.csv", ".old/out.csv"] {
        assert!(!corpus.reads(&fixture.path(name)), "{name}");
    }
}
