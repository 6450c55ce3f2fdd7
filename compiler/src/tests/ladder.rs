//! What the ladder of strategies and scratch clean-up promise, on seeded random shaders.

use super::{compile, generator, options, random::seeds};
use crate::pass::Context;
use crate::pipeline::{self, Output};
use crate::statistics::counts::{fills, spills};
use crate::target::TARGETS;
use crate::{Error, ir};

fn traffic(output: &Output) -> usize {
    spills(&output.program) + fills(&output.program)
}

#[test]
fn skipping_rungs_never_changes_the_result() {
    let mut skipped = 0;
    for seed in seeds(60) {
        let (target, strategy) = (
            TARGETS[seed as usize % TARGETS.len()].name,
            ["lowest-spill", "first-fit"][seed as usize / 4 % 2],
        );
        let options =
            options(&format!("target={target} strategy={strategy} registers={}", 8 + seed % 11));
        let [quick, thorough] = [true, false].map(|skips_rungs| {
            let context = Context { skips_rungs, ..Context::new(&options, false) };
            pipeline::run(generator::shader(seed), &context).unwrap()
        });
        assert_eq!(quick.len(), thorough.len(), "seed {seed}");
        for (quick, thorough) in quick.iter().zip(&thorough) {
            assert!(quick.program.code == thorough.program.code, "seed {seed}");
            assert_eq!(quick.rung.number, thorough.rung.number, "seed {seed}");
            skipped += thorough.attempts.len() - quick.attempts.len();
        }
    }
    assert!(skipped > 0);
}

#[test]
fn the_default_never_has_more_scratch_traffic() {
    for without in
        ["strategy=first-fit", "scratch-cleanup=off", "spill-to-fill=off", "fill-to-fill=off"]
    {
        let mut saved = 0;
        for seed in seeds(30) {
            let shader = generator::shader(seed);
            let [on, off] = ["", without]
                .map(|setting| traffic(&compile(&shader, &format!("registers=9 {setting}"))[0]));
            assert!(on <= off, "seed {seed}, {without}");
            saved += off - on;
        }
        assert!(saved > 0, "{without} changes nothing");
    }
}

#[test]
fn lowest_spill_keeps_the_earliest_of_the_best_and_first_fit_spills_last() {
    for seed in seeds(30) {
        let shader = generator::shader(seed);
        let output = compile(&shader, "registers=9").remove(0);
        let ranked = output
            .attempts
            .iter()
            .filter_map(|attempt| Some((attempt.traffic?.iter().sum(), attempt.rung.number)));
        assert_eq!(ranked.min(), Some((traffic(&output), output.rung.number)), "seed {seed}");
        assert!(traffic(&output) == 0 || output.rung.number >= 4, "seed {seed}");
        let output = compile(&shader, "registers=9 strategy=first-fit").remove(0);
        assert!(traffic(&output) == 0 || output.rung.number == 7, "seed {seed}");
    }
}

#[test]
fn a_request_wider_than_the_register_file_is_an_error() {
    let sources = ["v0"; 12].join(", ");
    let text = format!(
        "fragment\n @0 = texture\n b0:\n v0 = input 0\n v1 = fetch.1 @0 {sources}\n output v1\n return"
    );
    let shader: ir::Shader = text.parse().unwrap();
    let error = pipeline::run(shader, &Context::new(&options("registers=8"), true)).err();
    assert_eq!(error, Some(Error::TooFewRegisters { needed: 12, available: 8 }));
}
