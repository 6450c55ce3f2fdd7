//! Assigns registers, block by block in program order, which puts definitions before uses.

use smallvec::SmallVec;

use super::accumulators;
use super::hints::Hints;
use super::register_file::RegisterFile;
use crate::ir::{
    Block, BlockId, Deaths, Inst, Liveness, Op, Operand, Place, Reg, Shader, Value, ValueSet,
};
use crate::pass::{Context, enter};
use crate::target::Target;

pub struct Assigner<'a> {
    pub shader: &'a Shader,
    pub liveness: &'a Liveness,
    pub target: &'a Target,
    pub file: RegisterFile,
    pub hints: Hints,
    /// For each block, the registers of its live values and then of its parameters.
    pub arrivals: Vec<Option<Vec<Reg>>>,
    /// The current block's code.
    pub code: Vec<Inst<Reg>>,
}

/// Needs a shader in which no point has more pressure than the context has registers.
pub fn run(shader: &Shader, liveness: &Liveness, context: &Context) -> Shader<Reg> {
    enter("assign");
    let mut assigner = Assigner {
        shader,
        liveness,
        target: context.target,
        file: RegisterFile::new(context.registers, shader.places),
        hints: Hints::new(shader),
        arrivals: vec![None; shader.blocks.len()],
        code: Vec::new(),
    };
    let mut live = ValueSet::new(shader.places);
    let blocks = (0..shader.blocks.len()).map(|id| assigner.block(id, &mut live)).collect();
    shader.with_blocks(blocks, context.registers)
}

impl Assigner<'_> {
    fn block(&mut self, id: BlockId, live: &mut ValueSet) -> Block<Reg> {
        let block = &self.shader.blocks[id];
        let deaths = self.liveness.deaths(self.shader, id, live);
        self.file.clear();
        let arriving = self.liveness.live_in[id].iter().chain(&block.params);
        for (&value, &reg) in arriving.zip(self.arrivals[id].iter().flatten()) {
            if live.contains(value) {
                self.file.put(value, reg);
            }
        }
        self.hints.enter_block(&block.insts, &deaths, &mut self.file);
        self.code.reserve(block.insts.len());
        self.liveness.at_end(self.shader, id, live);
        let passing = accumulators::foresee(block, live, self.target);
        for (at, (inst, deaths)) in block.insts.iter().zip(deaths).enumerate() {
            self.file.is_passing = passing.get(at) == Some(&true);
            self.inst(at, inst, deaths);
        }
        let args = if block.end.receiver(id).is_some() { block.end.operands() } else { &[] };
        block.end.successors(id).for_each(|successor| self.leave_for(successor, args));
        let end = block.end.without_args(|value| self.file.home(value));
        Block { params: Vec::new(), insts: std::mem::take(&mut self.code), end }
    }

    fn inst(&mut self, at: usize, inst: &Inst, deaths: Deaths) {
        let dying: SmallVec<[Value; 4]> = deaths.sources(inst).collect();
        let run = inst.source_run();
        let window = (run > 0).then(|| {
            self.hints.leave_run(at, run.max(inst.dests.len()), &mut self.file);
            self.gather_sources(inst, &dying)
        });
        let singles = inst.srcs[..inst.srcs.len() - run]
            .iter()
            .map(|src| src.map(|value| self.file.home(value)));
        let gathered = window
            .clone()
            .into_iter()
            .flatten()
            .take(run)
            .map(|index| Operand::Var(Reg::new(index)));
        let srcs: SmallVec<[Operand<Reg>; 4]> = singles.chain(gathered).collect();
        let results = inst.dests.len();
        let base = (results > 1).then(|| self.make_room_for_results(results, window, &dying));
        dying.iter().for_each(|&value| self.file.release(value));
        let dests: SmallVec<[Reg; 4]> = match base {
            Some(base) => (base..base + results).map(Reg::new).collect(),
            None => inst.dests.iter().map(|_| self.hints.choose(inst, &mut self.file)).collect(),
        };
        inst.dests.iter().zip(&dests).for_each(|(&value, &reg)| self.file.put(value, reg));
        deaths.results(inst).for_each(|value| self.file.release(value));
        if inst.op != Op::Mov || srcs[0] != Operand::Var(dests[0]) {
            self.code.push(inst.with_places(&dests, &srcs));
        }
    }
}
