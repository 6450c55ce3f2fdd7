//! `corpus list`.

use crate::user::*;

#[test]
fn a_corpus_is_summed_up_by_application() {
    let user = User::new();
    user.write("shaders/game/a.wgsl", fragment(0.5));
    user.write("shaders/game/deep/copy.wgsl", fragment(0.5));
    user.write("shaders/tool/copy.wgsl", fragment(0.5));
    user.write("shaders/tool/b.vert", "void main() {}");
    user.write("shaders/tool/bad.spv", "text");
    let printed = user.run("corpus list shaders", 0);
    let expected = "\
application  shaders  vertex  fragment  duplicates  unreadable   size  median  largest
game               2       0         2           1           0  110 B    55 B     55 B
tool               3       1         1           0           1   69 B    55 B     55 B
total              5       1         3           2           1  179 B    55 B     55 B
";
    assert_eq!(printed.stdout, expected);
    assert_says(&printed.stderr, "warning: shaders/tool/bad.spv: not SPIR-V");
    assert_says(&user.run("corpus list shaders/game/deep", 0).stdout, "\ndeep ");
}

#[test]
fn with_no_corpus_the_public_ones_are_offered() {
    let stdout = User::new().run("corpus list", 0).stdout;
    let vello = stdout.lines().find(|line| line.starts_with("vello ")).unwrap();
    assert_says(vello, " no  Apache-2.0 OR MIT ");
    assert_says(vello, "(crate vello_shaders 0.12.1)");
}

#[test]
fn a_wrong_name_is_bad_usage() {
    let user = User::new();
    assert_says(&user.run("corpus list gone", 2).stderr, "gone: no such file or folder");
    assert_says(&user.run("corpus list vello", 2).stderr, "run `shaderstat corpus fetch vello`");
    assert_says(&user.run("corpus fetch velo", 2).stderr, "they are: fyrox, ggml,");
}

#[test]
fn a_path_comes_before_the_corpus_of_that_name() {
    let user = User::new();
    assert_says(&user.run("corpus list starter", 0).stdout, "\nterrain ");
    user.write("starter/mine/a.wgsl", fragment(0.5));
    assert_says(&user.run("corpus list starter", 0).stdout, "\nmine ");
}

#[test]
fn a_fossil_is_an_application() {
    let user = User::new();
    let pipeline =
        br#"{"computePipelines":{"1":{"stage":{"stage":32,"module":"2","name":"main"}}}}"#;
    let numbers = [pipeline.len() as u32, 1, 0, pipeline.len() as u32].map(u32::to_le_bytes);
    let header = format!("FOSSILIZEDB\0\0\0\x06{:024x}{:016x}", 7, 1);
    for name in ["demos/bloom.1a2b3c4d5e6f7a8b.1.foz", "games/race.foz"] {
        user.write(
            &format!("fossils/{name}"),
            [b"\x81", header.as_bytes(), numbers.as_flattened(), pipeline].concat(),
        );
    }
    let stdout = user.run("corpus list fossils", 0).stdout;
    let applications: Vec<_> = stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(applications, ["application", "demos/bloom", "games/race", "total"]);
}
