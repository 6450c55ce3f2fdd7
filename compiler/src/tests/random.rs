//! Properties of the whole pipeline, on seeded random shaders.

use super::{compile, generator, parse};
use crate::ir::{Reg, Shader};
use crate::options::Switch;
use crate::target::TARGETS;
use crate::verify::Verdict;

/// `SEEDS=100000 cargo test --release -p shaderstat-compiler random` searches further.
pub fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(usual, |count| count.parse().expect("SEEDS is a number"))
}

/// Returns the share of variants that were checked.
fn verify_all(count: u64, settings: impl Fn(&mut fastrand::Rng) -> String) -> f64 {
    let (mut checked, mut all) = (0, 0);
    for seed in seeds(count) {
        let shader = generator::shader(seed);
        let target = TARGETS[seed as usize % TARGETS.len()].name;
        let settings =
            format!("target={target} {}", settings(&mut fastrand::Rng::with_seed(!seed)));
        for output in compile(&shader, &settings) {
            let program = &output.program;
            assert!(program.most_live <= program.registers, "seed {seed}, {settings}");
            let verdict = output.verify(&shader).verdict;
            assert!(
                !matches!(verdict, Verdict::Miscompiled(_)),
                "seed {seed}, {settings}: {verdict:?}"
            );
            (checked, all) = (checked + u32::from(verdict == Verdict::Checked), all + 1);
        }
    }
    f64::from(checked) / f64::from(all)
}

#[test]
fn tiny_register_limits_give_correct_code() {
    assert!(verify_all(300, |rng| format!("registers={}", rng.usize(8..14))) > 0.9);
}

#[test]
fn any_set_of_passes_gives_correct_code() {
    let share = verify_all(300, |rng| {
        let registers = format!("registers={}", rng.usize(8..40));
        let off = Switch::ALL
            .iter()
            .filter(|_| rng.u32(..4) == 0)
            .map(|switch| format!("{}=off", switch.name()));
        off.chain([registers]).collect::<Vec<_>>().join(" ")
    });
    assert!(share > 0.9);
}

#[test]
fn text_parses_back_to_the_same_code() {
    for seed in seeds(60) {
        let shader = generator::shader(seed);
        assert_eq!(parse(&shader.to_string()).blocks, shader.blocks, "seed {seed}");
        let target = TARGETS[seed as usize % TARGETS.len()].name;
        let code =
            compile(&shader, &format!("target={target} registers=10")).remove(0).program.code;
        let parsed: Shader<Reg> = code.to_string().parse().unwrap();
        assert_eq!((parsed.blocks, parsed.uniforms), (code.blocks, code.uniforms), "seed {seed}");
    }
}
