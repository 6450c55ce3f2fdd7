//! Which register a new value should get so that no move is needed later.

use rustc_hash::FxHashMap;

use super::register_file::RegisterFile;
use crate::ir::{Deaths, Inst, Op, Place, Reg, Shader, Value};

/// How many block parameters to look through for one that has a register.
const LONGEST_CHAIN: usize = 6;

pub struct Hints {
    /// The block parameter that each value is passed to.
    receivers: Vec<Option<Value>>,
    param_registers: Vec<Option<Reg>>,
    /// For values of the current block that die in a run: the instruction, and the place in it.
    run_members: FxHashMap<Value, RunMember>,
    /// Where the run of each such instruction is being gathered.
    run_bases: FxHashMap<usize, usize>,
}

#[derive(Clone, Copy)]
struct RunMember {
    user: usize,
    place: usize,
    length: usize,
}

impl Hints {
    pub fn new(shader: &Shader) -> Self {
        let mut receivers = vec![None; shader.places];
        for (id, block) in shader.blocks.iter().enumerate() {
            let Some(target) = block.end.receiver(id) else { continue };
            for (&param, arg) in shader.blocks[target].params.iter().zip(block.end.operands()) {
                // A move on a back edge runs most often.
                if let Some(arg) = arg.var()
                    && (target <= id || receivers[arg.index()].is_none())
                {
                    receivers[arg.index()] = Some(param);
                }
            }
        }
        let param_registers = vec![None; shader.places];
        Self {
            receivers,
            param_registers,
            run_members: FxHashMap::default(),
            run_bases: FxHashMap::default(),
        }
    }

    pub fn settle_param(&mut self, param: Value, reg: Reg) {
        self.param_registers[param.index()] = Some(reg);
    }

    /// The register of the parameter that a value ends up in, if that is decided.
    pub fn destination(&self, value: Value) -> Option<Reg> {
        let chain = std::iter::successors(self.receivers[value.index()], |param| {
            self.receivers[param.index()]
        });
        chain.take(LONGEST_CHAIN).find_map(|param| self.param_registers[param.index()])
    }

    pub fn enter_block(&mut self, insts: &[Inst], deaths: &[Deaths], file: &mut RegisterFile) {
        (self.run_members, self.run_bases) = Default::default();
        for (user, (inst, deaths)) in insts.iter().zip(deaths).enumerate() {
            for reg in inst.dests.iter().filter_map(|&dest| self.destination(dest)) {
                file.spoken_for[reg.index()] = true;
            }
            let length = inst.source_run().max(inst.dests.len());
            for (place, src) in inst.srcs[inst.srcs.len() - inst.source_run()..].iter().enumerate()
            {
                if let Some(value) = deaths.sources(inst).find(|&value| *src == value.into()) {
                    self.run_members.insert(value, RunMember { user, place, length });
                }
            }
        }
    }

    /// Gives up the place that was kept for the run of an instruction.
    pub fn leave_run(&mut self, user: usize, length: usize, file: &mut RegisterFile) {
        if let Some(base) = self.run_bases.remove(&user) {
            file.spoken_for[base..base + length].fill(false);
        }
    }

    /// A free register for the one result of `inst`, whose dying sources are already released.
    pub fn choose(&mut self, inst: &Inst, file: &mut RegisterFile) -> Reg {
        let value = inst.dests[0];
        let copied = inst.reads().next().filter(|_| inst.op == Op::Mov).map(|src| file.home(src));
        let wishes = [self.destination(value), self.place_in_run(value, file), copied];
        wishes
            .into_iter()
            .flatten()
            .find(|&reg| file.is_free(reg))
            .unwrap_or_else(|| file.find_free(0..0))
    }

    fn place_in_run(&mut self, value: Value, file: &mut RegisterFile) -> Option<Reg> {
        let RunMember { user, place, length } = *self.run_members.get(&value)?;
        let base = match self.run_bases.get(&user) {
            Some(&base) => base,
            None => file.find_run(length, |file, index| file.occupant(index).is_none())?,
        };
        self.run_bases.insert(user, base);
        file.spoken_for[base..base + length].fill(true);
        Some(Reg::new(base + place))
    }
}
