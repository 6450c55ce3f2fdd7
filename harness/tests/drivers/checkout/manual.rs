//! The commands that the manual and the CI recipes give for a Mesa checkout.

use std::fs;

use super::Checkout;
use crate::fixture::assert_says;

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The commands of a recipe that start with `shaderstat`, each joined with its lines of flags.
fn commands_of(recipe: &str) -> String {
    let mut script = String::new();
    let mut is_open = false;
    for line in read(&format!("docs/recipes/{recipe}")).lines().map(str::trim) {
        if line.starts_with("shaderstat ") {
            (script, is_open) = (format!("{script}\n{line}"), true);
        } else if is_open && line.starts_with('-') && !line.starts_with("- ") {
            script = format!("{script} {line}");
        } else {
            is_open = false;
        }
    }
    script
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn the_commands_for_v3d_run() {
    let checkout = Checkout::new();
    checkout.commit("95", "Help");
    checkout.edit("90");
    checkout.shell("cp ../shaders/{a,blur}.shader_test");
    let text = ["README.md", "docs/mesa.md"].map(read).concat().replace("\\\n", "");
    let commands = text.lines().filter_map(|line| line.strip_prefix("shaderstat "));
    let commands: Vec<_> =
        commands.filter(|line| line.contains("../shaders --target v3d:")).collect();
    assert!(commands.len() >= 6, "{commands:?}");
    for command in commands {
        assert_says(&checkout.inside(command, 0).stderr, "measuring the Mesa checkout");
    }
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn the_recipes_merge_their_targets_into_one_verdict() {
    let checkout = Checkout::new();
    checkout.shell(
        "sed -i \"/'tool'/d\" meson.build; git commit -qam 'Build all'
         meson setup ../build --prefix=/opt/mesa -Dgallium-drivers=v3d,panfrost -Dtools=drm-shim
         mkdir ../mesa-{before,after}
         DESTDIR=root meson install -C ../build; mv ../build/root/opt/mesa/* ../mesa-before
         sed -i s/100/120/ compiler.c; git commit -qam Hurt
         DESTDIR=root meson install -C ../build; mv ../build/root/opt/mesa/* ../mesa-after",
    );
    for (recipe, folder) in [("gitlab-mesa.yml", "."), ("github-mesa.yml", "..")] {
        let script = commands_of(recipe);
        let (measure, judge) = script.trim().split_once('\n').unwrap();
        let status = checkout.shell(&format!(
            "shaderstat() {{ SHADERSTAT_CACHE=~/cache '{}' \"$@\"; }}
             SHADERS=~/shaders CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD~ CI_MERGE_REQUEST_TARGET_BRANCH_SHA=
             cd {folder}
             for TARGET in v3d:default panfrost:default; do {measure} >&2; done
             {judge} >&2 || echo $?",
            env!("CARGO_BIN_EXE_shaderstat")
        ));
        assert_eq!(status, "1\n");
        let comment = checkout.shell(&format!("cat {folder}/shaderstat.md"));
        ["v3d", "panfrost", "+20.00%"].iter().for_each(|part| assert_says(&comment, part));
    }
}
