//! Which instructions of a block must come before which.

use smallvec::SmallVec;

use crate::ir::{Effect, Inst, Op, Place, Resource, Shader, Space, Stage};
use crate::target::{StageIo, Target};

#[derive(Clone, Copy)]
pub struct Dependency {
    pub on: u32,
    /// Whether a result is needed, and not only the order.
    pub is_data: bool,
}

pub struct Graph {
    dependencies: Vec<Dependency>,
    /// Where each instruction's dependencies start, and where the last one's end.
    starts: Vec<u32>,
}

/// The accesses to one kind of memory that a new one must stay behind.
#[derive(Default)]
struct Accesses {
    write: Option<u32>,
    reads_since: SmallVec<[u32; 8]>,
}

/// The kinds of memory that an instruction keeps its order in. Any two buffers may be one.
fn memory_kinds(
    inst: &Inst,
    resources: &[Resource],
    orders_stage_io: bool,
) -> std::ops::Range<usize> {
    match (inst.op, inst.space(resources)) {
        (Op::Barrier | Op::Demote | Op::IsHelper, _) => 0..2,
        (_, Some(Space::Storage)) => 0..1,
        (_, Some(Space::Shared)) => 1..2,
        (_, Some(Space::Local)) => 2..3,
        (Op::Input | Op::Output, _) if orders_stage_io => 3..4,
        _ => 0..0,
    }
}

impl Graph {
    /// `by_value` is working space, all zeros before and after.
    pub fn new(insts: &[Inst], shader: &Shader, target: &Target, by_value: &mut [u32]) -> Self {
        // There, a vertex's outputs overwrite its inputs.
        let orders_stage_io = target.stage_io == StageIo::Words && shader.stage == Stage::Vertex;
        let mut graph =
            Graph { dependencies: Vec::with_capacity(insts.len() * 2), starts: vec![0] };
        let mut memory: [Accesses; 4] = Default::default();
        let mut last_pinned = None;
        for (inst, at) in insts.iter().zip(0..) {
            let definers = inst.reads().filter_map(|value| by_value[value.index()].checked_sub(1));
            graph.dependencies.extend(definers.map(|on| Dependency { on, is_data: true }));
            inst.dests.iter().for_each(|dest| by_value[dest.index()] = at + 1);
            let order = |on| Dependency { on, is_data: false };
            if shader.is_pinned_load(inst) {
                graph.dependencies.extend(last_pinned.replace(at).map(order));
            }
            for accesses in &mut memory[memory_kinds(inst, &shader.resources, orders_stage_io)] {
                graph.dependencies.extend(accesses.write.map(order));
                if inst.op.effect() == Effect::Write {
                    graph.dependencies.extend(accesses.reads_since.drain(..).map(order));
                    accesses.write = Some(at);
                } else {
                    accesses.reads_since.push(at);
                }
            }
            graph.starts.push(graph.dependencies.len() as u32);
        }
        insts.iter().flat_map(|inst| &inst.dests).for_each(|dest| by_value[dest.index()] = 0);
        graph
    }

    pub fn dependencies(&self, at: usize) -> &[Dependency] {
        &self.dependencies[self.starts[at] as usize..self.starts[at + 1] as usize]
    }

    pub fn users(&self) -> Users {
        let count = self.starts.len() - 1;
        let mut starts = vec![0; count + 1];
        self.dependencies.iter().for_each(|edge| starts[edge.on as usize] += 1);
        (1..=count).for_each(|at| starts[at] += starts[at - 1]);
        let mut users = vec![0; self.dependencies.len()];
        for at in (0..count).rev() {
            for edge in self.dependencies(at) {
                starts[edge.on as usize] -= 1;
                users[starts[edge.on as usize] as usize] = at as u32;
            }
        }
        Users { users, starts }
    }
}

/// A graph's edges the other way round.
pub struct Users {
    users: Vec<u32>,
    starts: Vec<u32>,
}

impl Users {
    /// The instructions that depend on one, in order, once for each edge.
    pub fn of(&self, at: usize) -> &[u32] {
        &self.users[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}
