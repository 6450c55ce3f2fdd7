//! Which operations of allocated code must come before which, between two waits.

use smallvec::SmallVec;

use crate::ir::{Effect, Inst, Op, Place, Reg, Unit};
use crate::target::Target;

#[derive(Clone, Copy)]
pub struct Edge {
    pub to: u32,
    /// How many words later the second operation can start without a stall; 0 for the same word.
    pub distance: u32,
}

/// The last write of a register, and the reads since.
#[derive(Clone, Default)]
struct Accesses {
    write: Option<u32>,
    reads: SmallVec<[u32; 4]>,
}

/// Things that are used strictly in turn.
#[derive(Clone, Copy)]
enum Sequence {
    UniformStream,
    /// Requests, their words, and all that has an effect or depends on the active lanes.
    Effects,
    Results,
    StageIo,
}

fn sequences(op: Op, target: &Target) -> &'static [Sequence] {
    use Sequence::*;
    match (op, op.unit()) {
        (Op::LoadUniform, _) => &[UniformStream],
        (Op::Configure, _) | (_, Unit::Texture) => &[UniformStream, Effects],
        (Op::Receive, _) => &[Results],
        (Op::Send, _) => &[Effects],
        (Op::Demote, _) => &[Effects, StageIo],
        _ if (target.timing.is_variable)(op) => &[Effects],
        (_, Unit::Varying) => &[StageIo],
        _ if matches!(op.effect(), Effect::Arithmetic | Effect::Pure) => &[],
        _ => &[Effects],
    }
}

/// For each operation, the later ones that depend on it.
pub fn dependents(
    insts: &[Inst<Reg>],
    registers: usize,
    target: &Target,
) -> Vec<SmallVec<[Edge; 4]>> {
    let forwards = target.bundling.as_ref().is_some_and(|rules| rules.forwards);
    let mut edges = vec![SmallVec::new(); insts.len()];
    let mut accesses = vec![Accesses::default(); registers];
    let mut latest = [None; 4];
    for (inst, to) in insts.iter().zip(0..) {
        let mut follow = |from: u32, distance| {
            edges[from as usize].extend((from != to).then_some(Edge { to, distance }));
        };
        for reg in inst.reads() {
            let Accesses { write, reads } = &mut accesses[reg.index()];
            if let Some(writer) = *write {
                let latency = (target.timing.latency)(insts[writer as usize].op);
                follow(writer, latency - u32::from(forwards));
            }
            reads.push(to);
        }
        for dest in &inst.dests {
            let Accesses { write, reads } = &mut accesses[dest.index()];
            reads.drain(..).for_each(|reader| follow(reader, 0));
            write.replace(to).into_iter().for_each(|writer| follow(writer, 1));
        }
        for &sequence in sequences(inst.op, target) {
            latest[sequence as usize].replace(to).into_iter().for_each(|last| follow(last, 0));
        }
    }
    edges
}
