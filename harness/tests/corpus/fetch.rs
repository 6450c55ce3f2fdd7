//! `corpus fetch`.

use std::fs;
use std::process::Stdio;

use crate::registry::{self, Server, package, sha256};
use crate::user::*;

fn manifest(registry: &str, checksum: &str) -> String {
    format!(
        "version = 1\ndescription = 'A test'\nlicence = 'MIT'
         [[packages]]\nregistry = '{registry}'\nname = 'demo'\nversion = '1.0.0'\nsuite = 'test'\nsha256 = '{checksum}'\nkeep = ['shaders/']
         [[files]]\nfor = ['path in paths(\"shaders/(.*)\")']\nname = '{{{{ path[1] }}}}'\ntext = '{{{{ file(path[0]) }}}}'\n"
    )
}

/// A user with `demo.toml`, and a mirror that has its crate.
fn with_crate() -> (User, Server, String) {
    let user = User::new();
    let archive = package(&user, "demo-1.0.0");
    let manifest = manifest("crates", &sha256(&archive));
    user.write("demo.toml", &manifest);
    let server = Server::crates(&user, &archive);
    (user, server, manifest)
}

#[track_caller]
fn assert_fetches(user: &User) {
    assert_eq!(user.run("corpus fetch demo.toml", 0).stdout, "demo: 2 shaders\n");
    assert_says(&user.run("corpus list demo", 0).stdout, "\ndemo               2 ");
    assert!(!user.path("ran").exists());
}

#[test]
fn a_crate_comes_from_the_users_mirror_and_a_second_fetch_does_nothing() {
    let (user, server, _) = with_crate();
    assert_fetches(&user);
    let modified = || {
        fs::metadata(user.path(".cache/shaderstat/corpora/demo/a.spv")).unwrap().modified().unwrap()
    };
    let before = (*server.requests.lock().unwrap(), modified());
    let again = user.run("corpus fetch demo.toml", 0);
    assert_eq!((&*again.stdout, &*again.stderr), ("demo: 2 shaders, already fetched\n", ""));
    assert_eq!((*server.requests.lock().unwrap(), modified()), before);
}

#[test]
#[ignore = "needs npm"]
fn an_npm_package_comes_from_the_users_registry() {
    let user = User::new();
    let archive = package(&user, "package");
    Server::npm(&user, &archive);
    user.write("demo.toml", manifest("npm", &sha256(&archive)));
    assert_fetches(&user);
}

#[test]
#[ignore = "needs apt-get"]
fn a_debian_source_comes_from_the_users_mirror_without_a_deb_src_line() {
    let user = User::new();
    let archive = package(&user, "demo-1.0.0");
    registry::debian(&user, &archive);
    user.write("demo.toml", manifest("debian", &sha256(&archive)));
    assert_fetches(&user);
}

#[test]
fn a_wrong_checksum_is_refused_and_the_next_corpus_is_still_fetched() {
    let (user, ..) = with_crate();
    user.write("wrong.toml", manifest("crates", &"7".repeat(64)));
    let printed = user.run("corpus fetch wrong.toml demo.toml", 2);
    assert_says(
        &printed.stderr,
        "cannot fetch wrong: crate demo 1.0.0 has the wrong checksum: the manifest says 7777",
    );
    assert_eq!(printed.stdout, "demo: 2 shaders\n");
    user.run("corpus list wrong", 2);
}

#[test]
fn a_damaged_archive_in_the_cache_is_downloaded_again() {
    let (user, _, manifest) = with_crate();
    assert_fetches(&user);
    let archive =
        fs::read_dir(user.path(".cache/shaderstat/packages")).unwrap().next().unwrap().unwrap();
    fs::write(archive.path(), "damaged").unwrap();
    user.write("demo.toml", manifest + "# changed");
    assert_fetches(&user);
}

#[test]
fn a_killed_fetch_leaves_no_corpus_and_resumes_without_its_client() {
    let (user, _, manifest) = with_crate();
    user.write("demo.toml", manifest + "[[files]]\nname = 'c.frag'\ntext = ''");
    let fetch = |script: &str| {
        user.write("script", format!("#!/bin/sh\n[ $1 = --version ] && exit\n{script}"));
        // A file written by this process may still be open in another test's child, and then cannot run.
        assert!(user.command("install", "script glslang").status().unwrap().success());
        user.shaderstat("corpus fetch demo.toml")
            .env("SHADERSTAT_GLSLANG", user.path("glslang"))
            .output()
            .unwrap()
    };
    assert_eq!(fetch("kill -9 $PPID").status.code(), None);
    user.run("corpus list demo", 2);
    let resumed = fetch("echo 'ERROR: stdin:1: no main'; exit 2");
    assert_eq!(resumed.stdout, b"demo: 2 shaders\n");
    assert_eq!(resumed.stderr, b"warning: demo/c.frag is left out: demo/c.frag:1: no main\n");
}

#[test]
fn of_two_fetches_at_once_one_does_the_work() {
    let (user, ..) = with_crate();
    let start = || {
        user.shaderstat("corpus fetch demo.toml")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let mut lines = [start(), start()]
        .map(|child| String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap());
    lines.sort();
    assert_eq!(lines, ["demo: 2 shaders\n", "demo: 2 shaders, already fetched\n"]);
}

#[test]
fn a_client_that_is_missing_or_fails_is_named() {
    let (user, server, _) = with_crate();
    let output = user
        .shaderstat("corpus fetch demo.toml")
        .env("PATH", user.path("nowhere"))
        .output()
        .unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), "it needs the `cargo` program");
    server.pages.lock().unwrap().remove("/de/mo/demo");
    assert_says(&user.run("corpus fetch demo.toml", 2).stderr, "could not find `demo@1.0.0`");
}
