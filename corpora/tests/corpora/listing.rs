//! Finding and naming shaders.

use std::{os::unix::fs::symlink, process::Command};

use shaderstat_corpora::{Corpus, Error};

use crate::fixture::*;

fn fragment() -> Vec<u8> {
    module(&[(FRAGMENT, "main")])
}

#[test]
fn a_folder_is_listed_in_order_without_what_is_no_shader() {
    let fixture = Fixture::new();
    for name in ["b/2.spv", "a/z.SPV", "b/10.spv", "a/._z.spv", ".git/x.spv", "c.vert.spv"] {
        fixture.write(name, fragment());
    }
    for name in ["d.comp", "d.Frag", "d.vert.glsl", "a/notes.txt", "a/common.glsl"] {
        fixture.write(name, "");
    }
    let expected = [
        "a/z.SPV fragment",
        "b/10.spv fragment",
        "b/2.spv fragment",
        "c.vert.spv fragment",
        "d.Frag fragment",
        "d.comp compute",
        "d.vert.glsl vertex",
    ];
    assert_eq!(fixture.listing(), expected);
}

#[test]
fn a_folder_gives_its_last_component_and_a_file_its_whole_path() {
    let fixture = Fixture::new();
    let file = fixture.write("app/a.spv", fragment());
    let name = |argument| {
        Corpus::open(&[argument], &fixture.options).unwrap().shaders()[0].name().to_owned()
    };
    for spelling in ["", ".", "app/..", "app/../"] {
        assert_eq!(name(fixture.path(spelling)), "shaders/app/a.spv");
    }
    assert_eq!(name(fixture.path("app/")), "app/a.spv");
    assert_eq!(name(file.clone()), file.to_str().unwrap());
}

#[test]
fn a_file_of_no_known_extension_is_read_only_if_it_is_spirv() {
    let fixture = Fixture::new();
    let load = |path| Corpus::open(&[path], &fixture.options).unwrap().shaders()[0].load();
    load(fixture.write("a.bin", fragment())).unwrap();
    assert_says(
        load(fixture.write("a.text", "void main() {}")).unwrap_err(),
        "its name does not end in .spv, .wgsl",
    );
}

#[test]
fn a_name_cannot_start_a_line_or_drive_a_terminal() {
    assert_eq!(Fixture::with("a\n\x1b.spv", fragment()).listing(), ["a\\n\\u{1b}.spv fragment"]);
}

#[test]
fn a_missing_or_empty_argument_is_an_error_even_beside_a_good_one() {
    let fixture = Fixture::with("good/a.spv", fragment());
    fixture.write("empty/readme.txt", "");
    let error = |name| {
        Corpus::open(&[fixture.path("good"), fixture.path(name)], &fixture.options).unwrap_err()
    };
    assert_says(error("gone"), "gone: no such file or folder");
    assert_says(error("empty"), "empty: no shaders in it");
}

#[test]
fn two_shaders_with_one_name_and_stage_are_an_error() {
    let fixture = Fixture::with("x/app/a.spv", fragment());
    let open = || Corpus::open(&[fixture.path("x/app"), fixture.path("y/app")], &fixture.options);
    fixture.write("y/app/a.spv", module(&[(VERTEX, "main")]));
    assert_eq!(open().unwrap().shaders().len(), 2);
    fixture.write("y/app/a.spv", fragment());
    assert_says(open().unwrap_err(), "two fragment shaders are named app/a.spv");
}

#[test]
fn links_are_followed_and_a_loop_costs_one_row() {
    let fixture = Fixture::with("app/a.spv", fragment());
    symlink("a.spv", fixture.path("app/b.spv")).unwrap();
    symlink("..", fixture.path("app/loop")).unwrap();
    assert_eq!(fixture.listing(), ["app/a.spv fragment", "app/b.spv fragment", "app/loop ?"]);
    assert_says(fixture.problem(), "symbolic link leads back");
}

#[test]
fn links_that_multiply_are_cut_short() {
    let fixture = Fixture::new();
    for level in 0..12 {
        fixture.write(&format!("{level}/notes.txt"), "");
    }
    for level in 0..11 {
        for link in ["left", "right"] {
            symlink(format!("../{}", level + 1), fixture.path(&format!("{level}/{link}"))).unwrap();
        }
    }
    assert_says(fixture.load().remove(0).unwrap_err(), "in more than 256 ways");
}

#[test]
fn a_broken_link_matters_only_if_it_could_be_a_shader() {
    let fixture = Fixture::new();
    symlink("self.spv", fixture.path("self.spv")).unwrap();
    symlink("gone", fixture.path("notes.txt")).unwrap();
    assert_eq!(fixture.listing(), ["self.spv ?"]);
    assert_says(fixture.problem(), "cannot be read");
}

#[test]
fn a_pipe_is_refused_instead_of_awaited() {
    let fixture = Fixture::new();
    assert!(Command::new("mkfifo").arg(fixture.path("pipe.spv")).status().unwrap().success());
    assert_says(fixture.problem(), "not a regular file");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    for (name, limit) in [("a.spv", 64), ("a.shader_test", 16), ("a.frag", 16), ("a.wgsl", 16)] {
        let fixture = Fixture::new();
        std::fs::File::create(fixture.path(name)).unwrap().set_len((limit << 20) + 1).unwrap();
        assert_says(fixture.problem(), &format!("larger than the limit of {limit} MiB"));
    }
}

#[test]
fn a_word_that_is_no_path_can_name_a_corpus() {
    let options = Fixture::new().options;
    for name in ["public", "vello"] {
        assert_says(
            Corpus::open(&[name], &options).unwrap_err(),
            &format!("run `shaderstat corpus fetch {name}`"),
        );
    }
    assert!(matches!(Corpus::open(&["velo"], &options), Err(Error::Missing(_))));
}
