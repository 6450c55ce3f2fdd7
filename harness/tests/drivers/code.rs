//! The identity and the text of the code, on every driver whose shim Debian has.

use crate::fixture::{COMPUTE, Fixture, assert_says, program};

/// Each target, and a part of its code for a maximum. Nouveau gives only the encoding.
const TARGETS: [(&str, &str); 15] = [
    ("radeonsi:navi31", "v_max_f32"),
    ("radeonsi:pitcairn", "v_max_f32"),
    ("r600:cayman", "MAX_DX10"),
    ("r300:rv530", "MAX dest"),
    ("r300:r300", "Hardware program"),
    ("freedreno:750", "max.f"),
    ("nouveau:c0", "081e"),
    ("asahi:default", "fgtn"),
    ("zink-radv:navi31", "v_max_f32"),
    ("zink-turnip:750", "max.f"),
    ("zink-nvk:174", "fmnmx"),
    ("radv:navi31", "v_max_f32"),
    ("turnip:750", "max.f"),
    ("nvk:174", "fmnmx"),
    ("honeykrisp:default", "fgtn"),
];

/// A part of a GL program, and the setting that takes it out.
const SIGN: &str = "\n#ifdef GL_ARB_explicit_attrib_location\n-\n#endif\n";
const OTHER_SIGN: &str = "env.MESA_EXTENSION_OVERRIDE=-GL_ARB_explicit_attrib_location";

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_tells_the_same_code_from_other_code_and_shows_it_on_every_driver() {
    let fixture = Fixture::with(&[]);
    // The first and the last differ only in their place in a worker's life.
    for (name, function) in [("a", "max"), ("b", "min"), ("c", "max")] {
        let (gl, wgsl) = (
            format!("{function}(colour, {SIGN}light)"),
            format!("{function}(data[id.x], data[id.z])"),
        );
        fixture.write(&format!("gl/{name}.shader_test"), program(&gl) + &format!("// {name}\n"));
        let text =
            COMPUTE.replace("sin(data[id.x])", &wgsl).replace("data", &format!("data_{name}"));
        fixture.write(&format!("spirv/{name}.wgsl"), text);
    }
    for (target, maximum) in TARGETS {
        let is_vulkan =
            ["radv", "turnip", "nvk", "honeykrisp"].iter().any(|it| target.starts_with(it));
        let (corpus, first) = if is_vulkan { ("spirv", "a.wgsl") } else { ("gl", "a.shader_test") };
        let flags = format!("{corpus} --target {target}");
        let saved = "--save-after a.jsonl --expect-same-code --no-cache -j1";
        fixture.run(&format!("compare {flags} {saved}"), 0);
        let table = fixture.table("a.jsonl");
        let hashes = Vec::from_iter(table.rows().map(|row| row.code_hash.expect(target)));
        let [a, b, c] = Vec::from_iter(hashes.chunks(hashes.len() / 3))[..] else {
            panic!("{target}")
        };
        let changed = a.iter().zip(b).filter(|(a, b)| a != b).count();
        assert!(a == c && changed == 1, "{target}: {hashes:x?}");

        let shown = fixture.run(&format!("show {first} {flags}"), 0);
        assert_says(&shown.stdout, maximum);
        for noise in ["MESA: info", "DRM_SHIM", "impl main", "blake3", "does not give"] {
            assert!(!(shown.stdout.clone() + &shown.stderr).contains(noise), "{target}: {noise}");
        }
        let change = match target {
            "radv:navi31" => "env.ACO_DEBUG=force-waitcnt",
            "turnip:750" => "env.IR3_SHADER_DEBUG=fullnop",
            _ if is_vulkan => "robustness=on",
            _ => OTHER_SIGN,
        };
        fixture.run(&format!("compare {flags} --before {change} --expect-same-code"), 1);
        let diff = fixture.run(&format!("diff {first} {flags} --before {change}"), 0).stdout;
        assert!(
            diff.lines().any(|line| line.starts_with('+') && !line.starts_with("+++")),
            "{target}: {diff}"
        );
    }
}
