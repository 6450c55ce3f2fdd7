//! Which operations of allocated code must come before which.

use smallvec::SmallVec;

use super::word::Format;
use crate::ir::{Effect, Inst, Op, Place, Reg, Unit};
use crate::target::Signals;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// How many words later the second operation can be; 0 for the same word.
    pub distance: u32,
}

/// The last write of a register, and the reads since.
#[derive(Clone, Default)]
struct Accesses {
    write: Option<u32>,
    reads: SmallVec<[u32; 4]>,
}

/// State that is read and written like a register.
#[derive(Clone, Copy)]
enum State {
    UniformStream,
    /// Requests, and all that has an effect or depends on the active lanes. The words of one
    /// request only read it, so they can be sent in any order.
    Effects,
    Results,
    StageIo,
}

/// The state that an operation reads, and the state that it writes.
fn state(inst: &Inst<Reg>, format: &Format) -> [&'static [State]; 2] {
    use State::*;
    match (inst.op, inst.op.unit()) {
        (Op::LoadUniform, _) => [&[], &[UniformStream]],
        (Op::Configure, _) => [&[Effects], &[UniformStream]],
        (Op::Receive, _) => [&[Effects], &[Results]],
        (Op::Send, _) => [&[Effects], &[]],
        (Op::Demote | Op::Wait, _) => [&[], &[Effects, StageIo]],
        (op, _) if (format.target.timing.is_variable)(op) => [&[], &[Effects]],
        (Op::Input | Op::PixelW, _) if format.rules.encodes.is_some() => [&[], &[]],
        (_, Unit::Varying) => [&[], &[StageIo]],
        (op, _) if matches!(op.effect(), Effect::Arithmetic | Effect::Pure) => [&[], &[]],
        _ => [&[], &[Effects]],
    }
}

/// For each operation, the later ones that depend on it.
pub fn dependents(insts: &[Inst<Reg>], format: &Format) -> Vec<SmallVec<[Edge; 4]>> {
    let next_word = u32::from(!format.rules.forwards);
    // The last accumulator gets a varying's constant term.
    let (plane, first_state) = (format.flags() - 1, format.flags() + 1);
    let mut edges = vec![SmallVec::new(); insts.len()];
    let mut accesses = vec![Accesses::default(); first_state + 4];
    let mut in_flight = Vec::new();
    for (inst, to) in insts.iter().zip(0..) {
        let mut follow = |from: u32, distance| {
            edges[from as usize].extend((from != to).then_some(Edge { to, distance }));
        };
        let [read, written] =
            state(inst, format).map(|list| list.iter().map(|&it| first_state + it as usize));
        let term = (inst.op == Op::AddPlane).then_some((plane, 2));
        for (index, distance) in
            inst.reads().map(Reg::index).chain(read).map(|index| (index, next_word)).chain(term)
        {
            let Accesses { write, reads } = &mut accesses[index];
            write.iter().for_each(|&writer| follow(writer, distance));
            reads.push(to);
        }
        let mut registers: SmallVec<[usize; 8]> =
            inst.dests.iter().map(|dest| dest.index()).collect();
        if inst.op == Op::Wait {
            // A switch delivers results, and loses the accumulators and the flags.
            registers.extend(in_flight.drain(..).chain(format.file_size..first_state));
        } else if inst.op.is_request() {
            in_flight.extend_from_slice(&registers);
        } else if format.signals(inst).contains(Signals::VARYING) {
            registers.push(plane);
        }
        for (index, distance) in registers
            .into_iter()
            .map(|index| (index, 1))
            .chain(written.map(|index| (index, next_word)))
        {
            let Accesses { write, reads } = &mut accesses[index];
            reads.drain(..).for_each(|reader| follow(reader, 0));
            write.replace(to).into_iter().for_each(|writer| follow(writer, distance));
        }
    }
    edges
}
