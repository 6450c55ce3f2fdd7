//! Shows symbolically that allocated code reads the right value everywhere, on every path.
//!
//! It knows nothing of how the allocator works. It follows which symbols each register and slot
//! holds through copies, keeps at a join only what all paths agree on, and requires every other
//! instruction to find its original's sources in its own. It also checks runs, limits and waits.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::{SmallVec, smallvec};

use super::encoding::check_registers;
use super::hazards::Hazards;
use crate::ir::{BlockId, Cfg, Control, Inst, Op, Operand, Place, Reg, Shader, UniformWord, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    Value(Value),
    Word(UniformWord),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Register(Reg),
    Slot(u32),
}

type Symbols = SmallVec<[Symbol; 2]>;

#[derive(Clone, Default, PartialEq)]
struct State {
    held: BTreeMap<Location, Symbols>,
    hazards: Hazards,
}

struct Checker<'a> {
    original: &'a Shader,
    code: &'a Shader<Reg>,
    /// What each value is a copy of, or the value itself.
    meanings: Vec<Symbol>,
    /// The last block that can need each value. Forgetting it then keeps the states small.
    expiry: Vec<BlockId>,
}

fn is_copy(op: Op) -> bool {
    matches!(op, Op::Mov | Op::Swap | Op::LoadUniform | Op::Spill | Op::Fill | Op::Wait | Op::Nop)
}

pub fn check_allocation(original: &Shader, code: &Shader<Reg>) -> Result<(), String> {
    if original.blocks.len() != code.blocks.len() {
        return Err("allocation changed the blocks".into());
    }
    let checker = Checker::new(original, code);
    let mut entries: Vec<Option<State>> = vec![None; code.blocks.len()];
    entries[0] = Some(State::default());
    // What is held only shrinks from visit to visit, so a fault seen early is a real one.
    let mut stale = BTreeSet::from([0]);
    while let Some(id) = stale.pop_first() {
        let mut state = entries[id].clone().unwrap_or_default();
        checker.block(id, &mut state).map_err(|problem| format!("in b{id}, {problem}"))?;
        for successor in code.blocks[id].end.successors(id) {
            let mut arriving = checker.across_edge(id, successor, &state);
            if let Some(earlier) = &entries[successor] {
                arriving.meet(earlier);
            }
            if entries[successor].as_ref() != Some(&arriving) {
                entries[successor] = Some(arriving);
                stale.insert(successor);
            }
        }
    }
    Ok(())
}

impl State {
    fn meet(&mut self, other: &State) {
        self.hazards.join(&other.hazards);
        self.held.retain(|location, symbols| {
            symbols.retain(|symbol| {
                other.held.get(location).is_some_and(|others| others.contains(symbol))
            });
            !symbols.is_empty()
        });
    }

    fn at(&self, location: Location) -> Symbols {
        self.held.get(&location).cloned().unwrap_or_default()
    }
}

impl<'a> Checker<'a> {
    fn new(original: &'a Shader, code: &'a Shader<Reg>) -> Self {
        let meanings = (0..original.places).map(|index| Symbol::Value(Value::new(index))).collect();
        let mut checker = Checker { original, code, meanings, expiry: vec![0; original.places] };
        let (cfg, mut definer) = (Cfg::new(&original.blocks), vec![0; original.places]);
        for (id, block) in original.blocks.iter().enumerate() {
            block.writes().for_each(|value| definer[value.index()] = id);
            for copy in block.insts.iter().filter(|inst| is_copy(inst.op)) {
                checker.meanings[copy.dests[0].index()] = checker.meaning(copy.srcs[0]);
            }
            for read in block.reads() {
                if let Symbol::Value(value) = checker.meanings[read.index()] {
                    let until = cfg.needed_until(id, definer[value.index()]);
                    checker.expiry[value.index()] = checker.expiry[value.index()].max(until);
                }
            }
        }
        checker
    }

    fn meaning(&self, operand: Operand) -> Symbol {
        match operand {
            Operand::Var(value) => self.meanings[value.index()],
            Operand::Imm(bits) => Symbol::Word(UniformWord::Constant(bits)),
            Operand::Uniform(index) => Symbol::Word(self.original.uniforms[index as usize]),
        }
    }

    fn symbols(&self, state: &State, operand: Operand<Reg>) -> Symbols {
        match operand {
            Operand::Var(reg) => state.at(Location::Register(reg)),
            Operand::Imm(bits) => smallvec![Symbol::Word(UniformWord::Constant(bits))],
            Operand::Uniform(index) => self
                .code
                .uniforms
                .get(index as usize)
                .map(|&word| Symbol::Word(word))
                .into_iter()
                .collect(),
        }
    }

    fn require_reads(
        &self,
        state: &State,
        wanted: &[Operand],
        actual: &[Operand<Reg>],
    ) -> Result<(), String> {
        let is_wrong = |&(&wanted, &actual): &(&Operand, &Operand<Reg>)| {
            !self.symbols(state, actual).contains(&self.meaning(wanted))
        };
        wanted
            .iter()
            .zip(actual)
            .find(is_wrong)
            .map_or(Ok(()), |(wanted, actual)| Err(format!("does not find {wanted} in {actual}")))
    }

    fn block(&self, id: BlockId, state: &mut State) -> Result<(), String> {
        let (original, block) = (&self.original.blocks[id], &self.code.blocks[id]);
        let mut originals = original.insts.iter().filter(|inst| !is_copy(inst.op));
        for inst in &block.insts {
            let original = if is_copy(inst.op) { None } else { originals.next() };
            self.inst(inst, original, state).map_err(|problem| format!("`{inst}` {problem}"))?;
        }
        if let Some(missing) = originals.next() {
            return Err(format!("`{missing}` is missing"));
        }
        let shape = |_| Reg::new(0);
        if original.end.without_args(shape) != block.end.without_args(|_| Reg::new(0)) {
            return Err(format!("`{}` should be `{}`", block.end, original.end));
        }
        let reads = || self.require_reads(state, original.end.operands(), block.end.operands());
        state
            .hazards
            .require_arrived(block.end.reads())
            .and_then(|()| reads())
            .map_err(|problem| format!("`{}` {problem}", block.end))
    }

    fn inst(
        &self,
        inst: &Inst<Reg>,
        original: Option<&Inst>,
        state: &mut State,
    ) -> Result<(), String> {
        state.hazards.step(inst)?;
        check_registers(inst, self.code.places)?;
        let slots = (inst.offset..).map(Location::Slot);
        let results: Vec<Symbols> = match (inst.op, original) {
            (_, Some(original)) => {
                let same = original.with_places(&inst.dests, &inst.srcs)
                    == Inst { control: Control::default(), ..inst.clone() };
                if !same
                    || original.srcs.len() != inst.srcs.len()
                    || original.dests.len() != inst.dests.len()
                {
                    return Err(format!("should be `{original}`"));
                }
                self.require_reads(state, &original.srcs, &inst.srcs)?;
                original.dests.iter().map(|&value| smallvec![Symbol::Value(value)]).collect()
            }
            (Op::Fill, _) => {
                slots.clone().take(inst.dests.len()).map(|slot| state.at(slot)).collect()
            }
            (op, _) if is_copy(op) => {
                inst.srcs.iter().map(|&src| self.symbols(state, src)).collect()
            }
            _ => return Err("has no original".into()),
        };
        match inst.op {
            Op::Spill => state.held.extend(slots.zip(results)),
            _ => state
                .held
                .extend(inst.dests.iter().map(|&reg| Location::Register(reg)).zip(results)),
        }
        Ok(())
    }

    /// Whatever holds an argument holds its parameter from here on, and nothing else does.
    fn across_edge(&self, from: BlockId, to: BlockId, state: &State) -> State {
        let params = &self.original.blocks[to].params;
        let mut receivers: BTreeMap<Symbol, Symbols> = BTreeMap::new();
        for (&param, &arg) in params.iter().zip(self.original.blocks[from].end.operands()) {
            receivers.entry(self.meaning(arg)).or_default().push(Symbol::Value(param));
        }
        let rebound: BTreeSet<&Value> = params.iter().collect();
        let lasts = |symbol: &Symbol| match symbol {
            Symbol::Value(value) => self.expiry[value.index()] >= to && !rebound.contains(value),
            Symbol::Word(_) => true,
        };
        let held = state.held.iter().filter_map(|(&location, symbols)| {
            let received =
                symbols.iter().filter_map(|symbol| receivers.get(symbol)).flatten().copied();
            let mut symbols: Symbols =
                symbols.iter().copied().filter(lasts).chain(received).collect();
            symbols.sort_unstable();
            (!symbols.is_empty()).then_some((location, symbols))
        });
        State { held: held.collect(), hazards: state.hazards.clone() }
    }
}
