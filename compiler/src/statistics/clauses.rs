//! Groups tuples into clauses, which run without interruption, and sizes their encoding.

use std::collections::BTreeSet;

use super::Program;
use super::counts::ends_with_instruction;
use crate::ir::Op;

const MOST_TUPLES: usize = 8;

#[derive(Default)]
struct Clause {
    tuples: usize,
    has_message: bool,
    /// The 64-bit constants that are encoded with it.
    constants: BTreeSet<BTreeSet<u32>>,
}

/// A clause ends with its block, when it is full, before a second message, and at a wait, since
/// only a clause's header can wait.
fn group(program: &Program) -> Vec<Clause> {
    let blocks = &program.code.blocks;
    let mut clauses = Vec::new();
    for (id, block) in blocks.iter().enumerate() {
        let mut open = Clause::default();
        let branch = ends_with_instruction(blocks, id).then_some(&[][..]);
        for tuple in block.words().chain(branch) {
            let is_wait = tuple.iter().any(|inst| inst.op == Op::Wait);
            let is_message =
                tuple.iter().any(|inst| inst.op.is_message() || inst.op == Op::Barrier);
            if is_wait || open.tuples == MOST_TUPLES || (is_message && open.has_message) {
                clauses.push(std::mem::take(&mut open));
            }
            open.tuples += usize::from(!is_wait);
            open.has_message |= is_message;
            let constants = tuple.iter().flat_map(|inst| &inst.srcs).filter_map(|src| src.imm());
            let slot: BTreeSet<u32> = constants.filter(|&bits| bits != 0).collect();
            open.constants.extend((!slot.is_empty()).then_some(slot));
        }
        clauses.push(open);
    }
    clauses.retain(|clause| clause.tuples > 0);
    clauses
}

pub fn clauses(program: &Program) -> usize {
    group(program).len()
}

/// A tuple is 78 bits, a header 45 and a constant 60. A quadword has 120 bits for them, and starts
/// one tuple at most, but for the fourth and the seventh, which fit into what the others leave.
pub fn quadwords(program: &Program) -> usize {
    let size = |clause: &Clause| {
        let for_tuples =
            clause.tuples - usize::from(clause.tuples >= 4) - usize::from(clause.tuples >= 7);
        let spare_constants = (for_tuples * 120 - 45).saturating_sub(clause.tuples * 78) / 60;
        for_tuples + clause.constants.len().saturating_sub(spare_constants).div_ceil(2)
    };
    group(program).iter().map(size).sum()
}

pub fn arithmetic_tuples(program: &Program) -> usize {
    let tuples = program.code.blocks.iter().flat_map(|block| block.words());
    tuples.filter(|tuple| tuple.iter().any(|inst| inst.op.is_arithmetic())).count()
}
