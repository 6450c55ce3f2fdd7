//! The cycle estimate, against cases worked by hand and against the simulator's clock.
//!
//! On `maxwell` an instruction issues in 1 cycle and its result can be read 6 after that began. A
//! variable latency runs from the end of the issue: 86 for `imul`, else 50, and half for a read.

use super::{compile, generator, options, parse, random::seeds};
use crate::ir::{Block, End, Reg, Shader};
use crate::statistics::cycles::estimate;
use crate::target::TARGETS;
use crate::verify::clock;

/// The estimate for final code whose loops have no known bound.
fn cycles(body: &str) -> u64 {
    let code: Shader<Reg> = format!("compute\n @0 = storage\n b0:\n {body}").parse().unwrap();
    let loops = code.blocks.iter().filter(|block| matches!(block.end, End::Loop { .. })).count();
    estimate(&code, &options("target=maxwell").target().timing, 1, &vec![None; loops])
}

#[test]
fn an_instruction_costs_its_stall() {
    assert_eq!(cycles("r0 = mov 1\n r1 = mov 2\n return"), 3);
    // The addition issues at 6, and the return at 7.
    assert_eq!(cycles("r0 = mov 1\n r1 = iadd r0, 2\n return"), 8);
}

#[test]
fn a_wait_costs_what_is_left_of_the_latency() {
    assert_eq!(cycles("r0 = load @0 !1 0, 0\n wait.1\n return"), 1 + 50);
    assert_eq!(cycles("r0 = load @0 !1 0, 0\n r1 = mov 1\n r2 = mov 2\n wait.1\n return"), 1 + 50);
    assert_eq!(cycles("r0 = imul !1 3, 0\n wait.1\n return"), 1 + 86);
    assert_eq!(cycles("r0 = imul !1 ?2 r1, 3\n wait.2\n return"), 1 + 43);
    assert_eq!(cycles("r0 = imul !1 3, 0\n wait.2\n return"), 2);
}

#[test]
fn both_arms_count_and_an_open_barrier_carries_into_each() {
    let arms = |first: &str| {
        cycles(&format!(
            "r0 = load @0 !1 0, 0\n if r1 else b2 after b3\n\
         b1:\n {first}\n r2 = mov 1\n jump b3\n b2:\n r2 = mov 2\n jump b3\n b3:\n wait.1\n return"
        ))
    };
    // The load and the branch take 2, which leaves 49. The second arm falls through after 1.
    assert_eq!(arms(""), 2 + 2 + 1 + 48);
    assert_eq!(arms("wait.1"), 2 + (49 + 1) + 1 + 48);
}

/// `depth` loops inside each other. Each has a conditional break and a back edge.
fn nest(depth: usize) -> String {
    let mut text = String::new();
    let after = |level: usize| 5 * depth - level;
    for level in 0..depth {
        let head = 4 * level + 1;
        let (leave, stay, rest) = (head + 1, head + 2, head + 3);
        let after = after(level);
        text += &format!(
            "loop after b{after}\n b{head}:\n if r0 else b{stay} after b{rest}\n\
             b{leave}:\n jump b{after}\n b{stay}:\n jump b{rest}\n b{rest}:\n"
        );
    }
    for level in (0..depth).rev() {
        text += &format!("jump b{}\n b{}:\n", 4 * level + 1, after(level));
    }
    text + "return"
}

#[test]
fn each_level_of_nesting_multiplies_by_ten() {
    assert_eq!(cycles(&nest(1)), 2 * 10 + 1);
    assert_eq!(cycles(&nest(3)), 2 * (10 + 100 + 1000) + 1);
    assert_eq!(cycles(&nest(11)), 222_222_222_221, "the sum has more than 32 bits");
    assert_eq!(cycles(&nest(40)), 1 << 53);
}

#[test]
fn a_known_trip_count_replaces_the_ten() {
    let with_trips = |trips: u32| {
        let shader = parse(&format!(
            "compute\n @0 = storage\n b0:\n loop.keep(0) after b5\n b1(v0):\n v1 = uge v0, {trips}\n\
             if v1 else b3 after b4\n b2:\n jump b5(v0)\n b3:\n jump b4\n\
             b4:\n v2 = iadd v0, 1\n jump b1(v2)\n b5(v3):\n output v3\n return"
        ));
        compile(&shader, "target=maxwell")[0].program.cycles.unwrap()
    };
    // The test is a comparison and a branch 6 later. The rest of a round is a sum and a jump.
    // One move comes before the loop, and an output and the return after it.
    assert_eq!(with_trips(3), 1 + 4 * 7 + 3 * 2 + 2);
    assert_eq!(with_trips(700), 1 + 701 * 7 + 700 * 2 + 2);
}

#[test]
fn on_straight_line_code_it_equals_the_simulators_count() {
    for seed in seeds(100) {
        let target = TARGETS[seed as usize % TARGETS.len()];
        for output in
            compile(&generator::shader(seed), &format!("target={} registers=12", target.name))
        {
            let (code, issue) = (&output.program.code, output.width.issue_cycles);
            let insts = code.insts().cloned().collect();
            let line = code.with_blocks(
                vec![Block { params: Vec::new(), insts, end: End::Return }],
                code.places,
            );
            let counted = clock::count(&line.blocks[0], &target.timing, issue);
            assert_eq!(estimate(&line, &target.timing, issue, &[]), counted, "seed {seed}");
        }
    }
}
