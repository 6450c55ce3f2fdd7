//! Rewrites of arithmetic must be exact on awkward numbers, which `--verify` seldom supplies.

use fastrand::Rng;

use super::{options, random::seeds};
use crate::ir::{Block, Emitter, End, Inst, Op, Operand, Place, Shader, Stage};
use crate::pass::{Context, Pass};
use crate::{lower, opt};

fn awkward(rng: &mut Rng) -> u32 {
    let floats = [1.0, -0.0, -1.0, f32::INFINITY, f32::NAN].map(f32::to_bits);
    match rng.u32(..6) {
        0 => rng.u32(..3),
        1 => floats[rng.usize(..floats.len())],
        2 => (1_u32 << rng.u32(..32)).wrapping_add(rng.u32(..3)).wrapping_sub(1),
        3 => u32::MAX - rng.u32(..3),
        _ => rng.u32(..) >> rng.u32(..32),
    }
}

/// The output of straight-line arithmetic on two inputs.
fn evaluate(shader: &Shader, inputs: [u32; 2]) -> u32 {
    let mut values = vec![0; shader.places];
    for inst in shader.insts() {
        let bits = |src: Operand| src.imm().or_else(|| Some(values[src.var()?.index()]));
        values[inst.dests.first().map_or(0, |dest| dest.index())] = match inst.op {
            Op::Input => inputs[inst.offset as usize / 4],
            Op::Output => return bits(inst.srcs[0]).unwrap(),
            _ => inst.evaluate(
                [0, 1, 2].map(|at| inst.srcs.get(at).map_or(0, |&src| bits(src).unwrap())),
            ),
        };
    }
    unreachable!("the shader has an output")
}

/// Checks `pass` on a chain of `length` of the given operations, over inputs and constants.
fn assert_exact(pass: Pass, ops: &[Op], length: usize, rng: &mut Rng) {
    let code = Emitter::new(0);
    let mut known: Vec<_> =
        [0, 4].map(|at| code.result_of(Inst::new(Op::Input, &[], &[Operand::ZERO]).at(at))).into();
    let favourite = ops[rng.usize(..ops.len())];
    for _ in 0..length {
        let op = if rng.bool() { favourite } else { ops[rng.usize(..ops.len())] };
        let mut other =
            || if rng.bool() { awkward(rng).into() } else { known[rng.usize(..known.len())] };
        let srcs = [known[known.len() - 1], other(), other()];
        known.push(code.op(op, &srcs[..(1..3).find(|&count| op.takes(count)).unwrap_or(3)]));
    }
    code.push(Inst::new(Op::Output, &[], &known[known.len() - 1..]));
    let blocks = vec![Block { params: Vec::new(), insts: code.take(), end: End::Return }];
    let (resources, uniforms) = (Vec::new(), Vec::new());
    let before =
        Shader { stage: Stage::Compute, resources, uniforms, blocks, places: code.value_count() };
    let mut after = before.clone();
    pass.run(&mut after, &Context::new(&options("target=maxwell"), true));
    for _ in 0..if after == before { 0 } else { 100 } {
        let inputs = [awkward(rng), awkward(rng)];
        assert_eq!(
            evaluate(&before, inputs),
            evaluate(&after, inputs),
            "{inputs:#x?} in\n{before}{after}"
        );
    }
}

#[test]
fn algebra_is_exact() {
    let ops: Vec<Op> = Op::ALL.iter().copied().filter(|op| op.is_arithmetic()).collect();
    seeds(30_000).for_each(|seed| assert_exact(opt::SIMPLIFY, &ops, 3, &mut Rng::with_seed(seed)));
}

#[test]
fn expansions_are_exact() {
    let ops = [Op::UDiv, Op::UMod, Op::SDiv, Op::SRem, Op::FSqrt, Op::FCos];
    seeds(3000).for_each(|seed| assert_exact(lower::EXPAND, &ops, 1, &mut Rng::with_seed(seed)));
}

#[test]
fn fusion_is_exact() {
    let ops = [Op::FMul, Op::FAdd, Op::FSub, Op::IMul, Op::IAdd];
    seeds(1000).for_each(|seed| assert_exact(lower::FUSE, &ops, 2, &mut Rng::with_seed(seed)));
}

#[test]
fn modifiers_are_exact() {
    let ops = [Op::FNeg, Op::FAbs, Op::FMax, Op::FMin, Op::FAdd, Op::FMul, Op::FLt];
    seeds(20_000)
        .for_each(|seed| assert_exact(lower::MODIFIERS, &ops, 3, &mut Rng::with_seed(seed)));
}
