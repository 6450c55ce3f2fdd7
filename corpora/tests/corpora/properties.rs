//! Seeded random damage to each kind of file.

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};

use crate::{fixture::*, fossil::*, shader_test::PROGRAM, wgsl::TWO_STAGES};

/// Where to cut, how many bytes, and what to put there.
type Edit = (Index, usize, Vec<u8>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let words = [
        "\n#include \"",
        "\n#define texture2D",
        "\n#else",
        "/*",
        "\\\n",
        "\u{e9}",
        "\r",
        "\n[vertex shader]\n",
        "@vertex fn ",
    ];
    let text = prop::sample::select(words.to_vec()).prop_map(Vec::from);
    prop::collection::vec(
        (any::<Index>(), 0..5_usize, prop_oneof![text, prop::collection::vec(any::<u8>(), 0..5)]),
        1..6,
    )
}

/// Damages a file, which must then still have a row, and no reason that spans lines.
fn check(name: &str, mut bytes: Vec<u8>, edits: Vec<Edit>) {
    for (place, length, replacement) in edits {
        let start = place.index(bytes.len());
        bytes.splice(start..bytes.len().min(start + length), replacement);
    }
    let mut fixture = Fixture::with(name, bytes);
    fixture.write("sound.spv", module(&[(VERTEX, "main")]));
    // GLSL is upgraded before glslang is looked for.
    fixture.options.glslang = Some(fixture.path("no-such-program"));
    let corpus = fixture.open();
    let (sound, damaged) = corpus.shaders().split_last().unwrap();
    sound.load().unwrap();
    assert!(!damaged.is_empty() || !corpus.notes().is_empty());
    for problem in damaged.iter().filter_map(|shader| shader.load().err()) {
        assert!(!problem.reason().is_empty() && !problem.reason().contains(char::is_control));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_spirv(edits in edits()) {
        check("a.spv", all_stages(), edits);
    }

    #[test]
    fn damaged_wgsl(edits in edits()) {
        check("a.wgsl", TWO_STAGES.into(), edits);
    }

    #[test]
    fn damaged_shader_test(edits in edits()) {
        check("a.shader_test", PROGRAM.into(), edits);
    }

    #[test]
    fn damaged_glsl(edits in edits()) {
        check("a.frag", format!("#pragma once\n#include \"a.frag\"\n{PROGRAM}").into(), edits);
    }

    #[test]
    fn damaged_fossil(edits in edits()) {
        let entries = [module_entry(1, &all_stages(), false), compute(2, stage(32, 1, "c")), graphics(3, &[stage(1, 1, "v")], &[])];
        check("a.foz", archive(&entries), edits);
    }

    #[test]
    fn any_words_survive_a_fossil(words: Vec<u32>, compressed: bool) {
        let mut spirv = all_stages();
        // An OpNop with operands, which only the framing looks at.
        spirv.extend([(words.len() as u32 + 1) << 16].into_iter().chain(words).flat_map(u32::to_le_bytes));
        let fixture = Fixture::with("a.foz", archive(&[module_entry(1, &spirv, compressed), compute(1, stage(32, 1, "c"))]));
        prop_assert_eq!(fixture.modules()[0].spirv().to_vec(), spirv);
    }
}
