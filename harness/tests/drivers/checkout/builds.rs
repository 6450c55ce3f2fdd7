//! What is built from a checkout, and when.

use std::fs;

use super::{COMPARE, Checkout, builds_in};
use crate::fixture::{COMPUTE, assert_says};

#[test]
#[ignore = "needs meson, ninja and cc"]
fn an_edit_is_measured_and_only_its_file_is_compiled_again() {
    let checkout = Checkout::new();
    checkout.edit("90");
    // Git renews the time of an object that it finds it need not write.
    let all_files = "find . -path './.git/objects/*' -print -o -type f -printf '%p %T@\\n' | sort";
    let files = checkout.shell(all_files);
    let first = checkout.inside(COMPARE, 0);
    assert_says(&first.stdout, "100 -> 90");
    let top = checkout.path("mesa").canonicalize().unwrap();
    let expected = format!("measuring the Mesa checkout {}, ", top.display());
    assert!(first.stderr.starts_with(&expected), "{}", first.stderr);
    assert_eq!((builds_in(&first), checkout.shell(all_files)), (2, files));

    checkout.edit("80");
    let second = checkout.run(&format!("{} --set mesa=mesa", COMPARE.replace("../", "")), 0);
    assert_says(&second.stdout, "100 -> 80");
    assert_eq!((builds_in(&second), builds_in(&checkout.inside(COMPARE, 0))), (1, 0));
    let steps = fs::read_to_string(checkout.workspaces()[0].join("build/.ninja_log")).unwrap();
    let counts = ["/compiler.c.o", "/gl.c.o", "panfrost"].map(|name| steps.matches(name).count());
    assert_eq!(counts, [3, 1, 0], "{steps}");

    // This builds the same libraries in another place.
    checkout.write("mesa/README", "new");
    assert_says(&checkout.inside(COMPARE, 0).stderr, "from the cache");
    assert_says(
        &checkout.inside(&format!("{COMPARE} --after rev=HEAD"), 0).stderr,
        "same settings",
    );
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn one_build_serves_all_targets_and_then_any_of_them() {
    let checkout = Checkout::new();
    checkout.edit("90");
    let both = checkout.inside(&format!("{COMPARE} --target panfrost:default --skip-missing"), 0);
    ["v3d:default", "panfrost:default", "100 -> 90"]
        .iter()
        .for_each(|it| assert_says(&both.stdout, it));
    assert_eq!(builds_in(&both), 2);
    let diff = COMPARE.replace("compare", "diff a.shader_test");
    assert_says(&checkout.inside(&diff, 0).stdout, "+repeat 90");
    assert_eq!(checkout.workspaces().len(), 1);

    let other =
        checkout.inside(&format!("{COMPARE} --set meson.extra=5 --set meson.buildtype=plain"), 0);
    assert_says(&other.stdout, "105 -> 95");
    assert_says(&other.stderr, "as a plain build");
    let listed = checkout.run("cache", 0).stdout;
    assert_says(&listed, "mesa: panfrost, v3d\n");
    assert_says(&listed, "2 kept  Mesa from ");
    assert_says(&listed, "mesa: v3d, buildtype=plain, extra=5\n");
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn each_revision_is_asked_for_its_options_and_its_files() {
    let checkout = Checkout::new();
    // An option goes, a default changes, and the library has its name of before Mesa 24.2.
    checkout.shell(
        "sed -i '/glvnd/d; s/value : 0/value : 7/' meson_options.txt
         sed -i \"s/'gallium-' + meson.project_version()/'gallium_dri'/\" meson.build",
    );
    assert_says(&checkout.inside(COMPARE, 0).stdout, "100 -> 107");
    assert_says(&checkout.shell("ls ../cache/builds-v1/*/installs/*/install/lib"), "v3d_dri.so");

    // Only a new run of Meson knows the new name.
    checkout.shell("sed -i \"s/'gallium_dri'/'gallium-2.0'/\" meson.build");
    checkout.edit("50");
    assert_says(&checkout.inside(COMPARE, 0).stdout, "100 -> 57");

    checkout.shell("sed -i \"s/'v3d', //\" meson.build");
    assert_says(&checkout.inside(COMPARE, 2).stderr, "it makes no libv3d_noop_drm_shim.so");
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn bisect_passes_over_a_commit_that_does_not_build() {
    let checkout = Checkout::new();
    for (instructions, subject) in
        [("oops", "Break"), ("99", "Mend"), ("150", "Hurt"), ("149", "Go on")]
    {
        checkout.commit(instructions, subject);
    }
    let range = "origin/main..HEAD ../shaders --target v3d:default";
    let series = checkout.inside(&format!("series {range}"), 2);
    assert_says(&series.stdout, "99 -> 150");
    assert_says(&series.stderr, "Break does not build: `ninja` ended");
    assert_says(&series.stderr, "oops");
    assert_says(&checkout.inside(&format!("bisect {range}"), 1).stdout, " Hurt\n");
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn a_missing_dependency_ends_a_range_with_meson_s_message_and_a_command() {
    let checkout = Checkout::new();
    checkout.commit("90", "Help");
    let printed = checkout.inside("series origin/main..HEAD ../shaders --target iris:skl", 2);
    assert_says(&printed.stderr, "a-library-that-no-machine-has");
    assert_says(&printed.stderr, "apt-get build-dep mesa");
    assert_eq!(builds_in(&printed), 1);
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn builds_that_were_used_longest_ago_make_room() {
    let checkout = Checkout::new();
    for instructions in ["1", "2", "3"] {
        checkout.commit(instructions, "Change");
    }
    let run = |limit: &str, revision: &str, status| {
        let command = "run ../shaders --target v3d:default";
        checkout.inside(
            &format!("SHADERSTAT_BUILDS_LIMIT={limit} {command} --set rev={revision}"),
            status,
        )
    };
    assert_eq!(["HEAD~3", "HEAD~2", "HEAD~3"].map(|name| builds_in(&run("", name, 0))), [1, 1, 0]);
    let bytes = |folder: &str| -> u64 {
        let sizes =
            checkout.shell(&format!("find ../cache/builds-v1/{folder} -type f -printf '%s\\n'"));
        sizes.lines().map(|size| size.parse::<u64>().unwrap()).sum()
    };
    let room_for_two = (bytes("") + bytes("*/installs") / 4).to_string();
    assert_says(&run(&room_for_two, "HEAD~1", 0).stderr, "of old builds");
    assert_eq!(["HEAD~3", "HEAD~2"].map(|name| builds_in(&run("", name, 0))), [0, 1]);

    // Neither side may go while the other is built.
    assert_says(
        &checkout.inside(&format!("SHADERSTAT_BUILDS_LIMIT=0 {COMPARE}"), 0).stdout,
        "100 -> 3",
    );
    assert_says(&checkout.run("cache", 0).stdout, "2 kept");
    assert_says(&run("lots", "HEAD", 2).stderr, "must be a size");
}

#[test]
#[ignore = "needs meson, ninja, cc and a RADV of before Mesa 26"]
fn a_vulkan_driver_is_built_and_proved_too() {
    let checkout = Checkout::new();
    checkout.write("spirv/a.wgsl", COMPUTE);
    let printed = checkout.inside("run ../spirv --target radv:navi21", 0);
    assert_says(&printed.stdout, "a.wgsl - ");
    assert_says(&printed.stderr, "measuring the Mesa checkout");
    let system = checkout.shell("ls /usr/lib/*/libvulkan_radeon.so");
    let line = format!("LD_PRELOAD={} run ../spirv --target radv:navi21", system.trim());
    assert_says(&checkout.inside(&line, 2).stderr, "was loaded, and is not of the Mesa in");
}

#[test]
fn settings_that_could_not_work_are_refused_before_any_build() {
    let checkout = Checkout::new();
    checkout.shell(
        "mkdir ../tarball ../objects; cp meson.build ../tarball; touch ../objects/build.ninja",
    );
    for (settings, message) in [
        ("--after meson.extra=1", "give meson.NAME=VALUE with --set"),
        ("--set meson.prefix=/usr", "leave out meson.prefix"),
        ("--set mesa=installed", "run this inside a checkout"),
        ("--set mesa=../shaders", "neither the top of a Mesa checkout nor a prefix"),
        ("--set mesa=../objects", "is a build folder"),
        ("--set mesa=../tarball", "not the top of a git checkout"),
        ("--set mesa=../nowhere", "cannot open mesa=../nowhere"),
        ("--set mesa=", "mesa= needs"),
    ] {
        let printed = checkout.inside(&format!("{COMPARE} {settings}"), 2);
        assert_says(&printed.stderr, message);
        assert_eq!(builds_in(&printed), 0);
    }
    assert_says(&checkout.inside("run --set mesa=.", 2).stderr, "need a driver of Mesa");
    let unused = checkout.run("run shaders --target v3d:default --set meson.extra=1", 2).stderr;
    assert!(unused.starts_with("measuring the installed Mesa\n"), "{unused}");
    assert_says(&unused, "would have no effect");
}
