//! Chooses the values that give up their register.
//!
//! A victim has a register only for a moment, at its definition and at each use. That never raises
//! the pressure anywhere, so one walk that relieves each point in turn leaves all of them fitting.
//! The victim is the live value with the lowest cost, weighted by loop depth, for the length of
//! life that it has left.
//!
//! The cost, and spilling a value everywhere, are from Chaitin, "Register Allocation and Spilling
//! via Graph Coloring" (1982). He divides by the degree in an interference graph. There is no graph
//! here, so the divisor is the distance to the end of the value's interval, by which Poletto and
//! Sarkar choose in "Linear Scan Register Allocation" (1999). A life is never split.

use super::intervals::Intervals;
use crate::error::{Error, Result};
use crate::ir::{BlockId, Cfg, Inst, Liveness, Operand, Place, Shader, Value, ValueSet};

/// A loop is taken to run this often.
const LOOP_WEIGHT: f32 = 10.0;
/// What a spill or fill costs, with its wait, in loads of a uniform.
const MEMORY_COST: f32 = 16.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Register,
    /// Loaded again from this uniform or constant before each use.
    Reload(Operand),
    Memory,
}

pub struct Analysis<'a> {
    pub cfg: &'a Cfg,
    pub liveness: &'a Liveness,
    pub intervals: &'a Intervals,
}

pub struct Choice {
    pub fates: Vec<Fate>,
    /// No point needs more registers than this.
    pub peak: usize,
}

struct Chooser<'a> {
    intervals: &'a Intervals,
    registers: usize,
    may_spill: bool,
    /// For each value, its fate as a victim and what that costs.
    prospects: Vec<(Fate, f32)>,
    fates: Vec<Fate>,
    /// The values that hold a register.
    live: ValueSet,
    position: u32,
    peak: usize,
}

/// Each value's fate; `None` if some would have to go to memory and may not.
pub fn choose(
    shader: &Shader,
    analysis: &Analysis,
    registers: usize,
    may_spill: bool,
) -> Result<Option<Choice>> {
    let mut chooser = Chooser {
        intervals: analysis.intervals,
        registers,
        may_spill,
        prospects: prospects(shader, analysis.cfg),
        fates: vec![Fate::Register; shader.places],
        live: ValueSet::new(shader.places),
        position: 0,
        peak: 1,
    };
    let mut scratch = ValueSet::new(shader.places);
    match (0..shader.blocks.len())
        .try_for_each(|id| chooser.block(shader, id, analysis.liveness, &mut scratch))
    {
        Ok(()) => Ok(Some(Choice { fates: chooser.fates, peak: chooser.peak })),
        Err(needed) if may_spill => Err(Error::TooFewRegisters { needed, available: registers }),
        Err(_) => Ok(None),
    }
}

fn prospects(shader: &Shader, cfg: &Cfg) -> Vec<(Fate, f32)> {
    let mut prospects = vec![(Fate::Memory, 0.0); shader.places];
    for (block, &depth) in shader.blocks.iter().zip(&cfg.loop_depth) {
        for inst in &block.insts {
            if inst.is_constant_load() {
                prospects[inst.dests[0].index()].0 = Fate::Reload(inst.srcs[0]);
            }
        }
        let weight = LOOP_WEIGHT.powi(depth.min(8) as i32);
        for value in block.writes().chain(block.reads()) {
            let (fate, cost) = &mut prospects[value.index()];
            *cost += if *fate == Fate::Memory { weight * MEMORY_COST } else { weight };
        }
    }
    prospects
}

/// Errors are the number of registers that a point still needs with no victim left.
impl Chooser<'_> {
    fn block(
        &mut self,
        shader: &Shader,
        id: BlockId,
        liveness: &Liveness,
        scratch: &mut ValueSet,
    ) -> Result<(), usize> {
        let block = &shader.blocks[id];
        let deaths = liveness.deaths(shader, id, scratch);
        self.position = self.intervals.block_start(id);
        self.enter(liveness.live_in[id].iter().chain(&block.params))?;
        self.live
            .remove_all(block.params.iter().copied().filter(|&param| !scratch.contains(param)));
        for (inst, deaths) in block.insts.iter().zip(deaths) {
            self.position += 1;
            self.live.remove_all(deaths.sources(inst));
            while self.live.len() + self.transient(inst) > self.registers {
                self.evict(&inst.srcs).ok_or_else(|| self.live.len() + self.transient(inst))?;
            }
            self.peak = self.peak.max(self.live.len() + self.transient(inst));
            self.live.extend(inst.dests.iter().copied());
            self.live.remove_all(deaths.results(inst));
        }
        // A spilled condition needs a register, and so does a copy from one slot to another.
        self.position += 1;
        let needs_spare = match block.end.receiver(id) {
            Some(_) => self.may_spill && !block.end.operands().is_empty(),
            None => block.end.reads().any(|value| !self.live.contains(value)),
        };
        while self.live.len() + usize::from(needs_spare) > self.registers {
            self.evict(&[]).ok_or(self.live.len() + 1)?;
        }
        self.peak = self.peak.max(self.live.len() + usize::from(needs_spare));
        Ok(())
    }

    /// Any number of values can arrive at a block, so its victims are picked in one sort.
    fn enter<'v>(&mut self, arriving: impl Iterator<Item = &'v Value>) -> Result<(), usize> {
        let mut held: Vec<Value> =
            arriving.copied().filter(|value| self.fates[value.index()] == Fate::Register).collect();
        let needed = held.len();
        if needed > self.registers {
            held.sort_by(|&a, &b| self.price(b).total_cmp(&self.price(a)));
            for victim in held.drain(self.registers..) {
                self.condemn(victim).ok_or(needed)?;
            }
        }
        self.peak = self.peak.max(held.len());
        self.live.clear();
        self.live.extend(held);
        Ok(())
    }

    /// The registers that an instruction needs besides those of the values that outlive it. Its
    /// results can take the place of its sources, but a run is counted whole, as if all copied.
    fn transient(&self, inst: &Inst) -> usize {
        let run = inst.source_run();
        let singles = &inst.srcs[..inst.srcs.len() - run];
        let is_transient = |&(at, src): &(usize, &Operand)| {
            src.var().is_some_and(|value| !self.live.contains(value))
                && !singles[..at].contains(src)
        };
        let singles = singles.iter().enumerate().filter(is_transient).count();
        match (run, inst.dests.len()) {
            (0, results @ ..2) => singles.max(results),
            (run, results) => singles + run.max(results),
        }
    }

    fn price(&self, value: Value) -> f32 {
        let (fate, cost) = self.prospects[value.index()];
        if fate == Fate::Memory && !self.may_spill {
            return f32::INFINITY;
        }
        cost / (self.intervals.of(value).end().saturating_sub(self.position) + 1) as f32
    }

    /// Takes a value that is in use here only as a last resort, since it must come straight back.
    fn evict(&mut self, in_use: &[Operand]) -> Option<()> {
        let rank = |&value: &Value| {
            let price = self.price(value);
            (price.is_infinite(), in_use.contains(&value.into()), price.to_bits(), value)
        };
        let victim = self.live.members().iter().map(rank).min()?.3;
        self.live.remove(victim);
        self.condemn(victim)
    }

    fn condemn(&mut self, victim: Value) -> Option<()> {
        let fate = self.prospects[victim.index()].0;
        self.fates[victim.index()] = fate;
        (self.may_spill || fate != Fate::Memory).then_some(())
    }
}
