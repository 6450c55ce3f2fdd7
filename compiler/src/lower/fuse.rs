//! Fuses a multiplication into the one addition or subtraction that uses it, in the same block.
//!
//! A fused operation is defined to round twice, so the result does not change.

use rustc_hash::FxHashMap;

use crate::ir::{Inst, Op, Operand, Place, Shader};
use crate::pass::Context;

/// An operation, which of its sources is the product, the multiplication, and the two together.
const FUSIONS: [(Op, usize, Op, Op); 6] = [
    (Op::FAdd, 1, Op::FMul, Op::FMulAdd),
    (Op::FAdd, 0, Op::FMul, Op::FMulAdd),
    (Op::FSub, 1, Op::FMul, Op::FSubMul),
    (Op::FSub, 0, Op::FMul, Op::FMulSub),
    (Op::IAdd, 1, Op::IMul, Op::IMulAdd),
    (Op::IAdd, 0, Op::IMul, Op::IMulAdd),
];

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if context.target.fused.is_empty() {
        return false;
    }
    let mut uses = vec![0_u32; shader.places];
    shader.blocks.iter().flat_map(|block| block.reads()).for_each(|value| uses[value.index()] += 1);
    let mut absorbed = vec![false; shader.places];
    for block in &mut shader.blocks {
        let mut products: FxHashMap<Operand, (Op, [Operand; 2])> = FxHashMap::default();
        for inst in &mut block.insts {
            if matches!(inst.op, Op::FMul | Op::IMul) && uses[inst.dests[0].index()] == 1 {
                products.insert(inst.dests[0].into(), (inst.op, [inst.srcs[0], inst.srcs[1]]));
            }
            let possible = FUSIONS
                .iter()
                .filter(|(op, .., fused)| *op == inst.op && context.target.fused.contains(fused));
            let found = possible.into_iter().find_map(|&(_, at, multiply, fused)| {
                let &(_, [a, b]) =
                    products.get(&inst.srcs[at]).filter(|(op, _)| *op == multiply)?;
                Some((
                    inst.srcs[at].var()?,
                    Inst { op: fused, ..inst.with_places(&inst.dests, &[a, b, inst.srcs[1 - at]]) },
                ))
            });
            if let Some((product, fused)) = found {
                (absorbed[product.index()], *inst) = (true, fused);
            }
        }
        block.insts.retain(|inst| !inst.dests.iter().any(|dest| absorbed[dest.index()]));
    }
    absorbed.contains(&true)
}
