//! `mesa=PREFIX`, and the proof that the Mesa which answers is the one asked for.

use super::{COMPARE, Checkout};
use crate::fixture::assert_says;

const ARTIFACTS: &str =
    "compare shaders --target v3d:default --before mesa=old --after 'mesa=new one'";

/// Installs two builds as a CI job would, and moves them away from their prefixes.
fn with_artifacts() -> Checkout {
    let checkout = Checkout::new();
    checkout.shell(
        "sed -i \"/'tool'/d\" meson.build
         meson setup ../build --prefix=/opt/mesa -Dgallium-drivers=v3d -Dtools=drm-shim
         install_as() { DESTDIR=root meson install -C ../build; mv ../build/root/opt/mesa \"../$1\"; }
         install_as old
         sed -i s/100/70/ compiler.c
         install_as 'new one'",
    );
    checkout
}

#[test]
#[ignore = "needs meson, ninja and cc"]
fn two_artifacts_are_compared_and_no_other_mesa_answers_for_them() {
    let checkout = with_artifacts();
    for flags in ["", "--no-cache", "--target radv:navi21 --skip-missing"] {
        let printed = checkout.run(&format!("{ARTIFACTS} {flags}"), 0);
        assert_says(&printed.stdout, "100 -> 70");
        assert_says(
            printed.stderr.lines().next().unwrap(),
            "/old, and the Mesa that is installed in",
        );
        assert!(!printed.stderr.contains("same settings"));
    }
    let lacking = checkout.run(&format!("{ARTIFACTS} --target radv:navi21"), 2);
    assert_says(&lacking.stderr, "radv:navi21 needs libvulkan_radeon.so, which");

    let old = checkout.shell("realpath $(find ../old -name 'libgallium*')");
    let preload = format!("LD_PRELOAD={}", old.trim());
    for printed in [
        checkout.run(&format!("{preload} {ARTIFACTS}"), 2),
        checkout.inside(&format!("{preload} {COMPARE}"), 2),
    ] {
        assert_says(&printed.stderr, &format!("{} was loaded, and is not of", old.trim()));
    }

    // The loader passes over a shim of another architecture, and finds the next on its path.
    checkout.shell(r"printf '\1' | dd of=$(find ../old -name 'libv3d*') bs=1 seek=4 conv=notrunc");
    let others = checkout.shell("dirname \"$(find \"$PWD/../new one\" -name 'libv3d*')\"");
    let printed = checkout.run(&format!("'LD_LIBRARY_PATH={}' {ARTIFACTS}", others.trim()), 2);
    assert_says(&printed.stderr, "libv3d_noop_drm_shim.so was loaded, and is not of");
}
