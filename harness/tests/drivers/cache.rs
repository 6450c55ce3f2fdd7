//! Each part of a driver's cache key.

use std::fs;

use crate::fixture::{COMPUTE, Fixture, program};

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_misses_the_cache_for_every_part_of_the_key() {
    let maps =
        std::process::Command::new("cat").arg("/proc/self/maps").env("LD_PRELOAD", SHIM).output();
    let maps = String::from_utf8(maps.unwrap().stdout).unwrap();
    let shim =
        fs::read(maps.split_whitespace().find(|word| word.ends_with(SHIM)).unwrap()).unwrap();
    for (driver, file, edited) in [
        (
            "freedreno",
            "gl/a.shader_test",
            program("sin(colour) * light").replace("1.20", "1.20\nSSO ENABLED"),
        ),
        ("turnip", "spirv/a.wgsl", COMPUTE.replace("sin", "cos")),
    ] {
        let fixture = Fixture::new();
        fixture.write(&format!("lib/{SHIM}"), &shim);
        fixture.write("overrides/other", "");
        let hits = |variable: &str, gpu: &str| {
            let paths = "LD_LIBRARY_PATH=lib IR3_SHADER_OVERRIDE_PATH=overrides";
            let line = format!("{paths} {variable} run {file} --target {driver}:{gpu}");
            fixture
                .run(&line, 0)
                .stderr
                .contains("1 of 1 results and their times are from the cache")
        };
        assert_eq!([hits("", "750"), hits("CI_JOB_ID=7", "750")], [false, true], "{driver}");
        assert!(!hits("", "630"), "{driver}: the GPU");
        assert!(!hits("IR3_SHADER_DEBUG=nouboopt", "750"), "{driver}: a variable");
        for (name, contents) in [
            (file, edited.as_bytes()),
            (".drirc", b"<driconf/>"),
            (".drirc", b"<driconf></driconf>"),
            ("overrides/other", b"nop"),
            (&format!("lib/{SHIM}"), &[&shim[..], b"\0"].concat()),
        ] {
            fixture.write(name, contents);
            assert!(!hits("", "750"), "{driver}: {name}");
        }
        assert!(hits("", "750"), "{driver}");
    }
}

const SHIM: &str = "libfreedreno_noop_drm_shim.so";
