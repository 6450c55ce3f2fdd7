//! Promotes local variables to SSA values.
//!
//! A variable qualifies when every access has a constant address, which unrolling can bring about
//! later. Each of its words that a construct stores, and that may be read afterwards, becomes a
//! parameter of the block where control meets again. Spare parameters are left for other passes.

use rustc_hash::FxHashMap;

use crate::ir::{BlockId, Cfg, End, Inst, Op, Operand, Shader, Space};
use crate::pass::Context;

/// One word of a variable.
#[derive(Clone)]
struct Slot {
    /// The blocks of the latest store, and of the latest that no earlier one dominates.
    stores: Option<[BlockId; 2]>,
    /// The blocks at whose start the word may hold something that is read later.
    live: std::ops::Range<BlockId>,
}

/// The slots of a shader. Each promoted access has its slot's number as its offset.
struct Slots {
    promoted: Vec<bool>,
    slots: Vec<Slot>,
    /// Every store to a slot that outlives a block, in program order.
    stores: Vec<(BlockId, usize)>,
}

/// The offset of an access past the end of its variable.
const OUT_OF_BOUNDS: u32 = u32::MAX;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let Some(promoted) = promotable(shader) else { return false };
    let cfg = Cfg::new(&shader.blocks);
    let slots = Slots::number(shader, &cfg, promoted);
    let mut current = vec![Operand::ZERO; slots.slots.len()];
    let mut new_params: Vec<Vec<usize>> = vec![Vec::new(); shader.blocks.len()];
    let mut restore: Vec<Vec<(usize, Operand)>> = vec![Vec::new(); shader.blocks.len()];
    for id in 0..shader.blocks.len() {
        std::mem::take(&mut restore[id]).into_iter().for_each(|(slot, old)| current[slot] = old);
        for &slot in &new_params[id] {
            let param = shader.new_value();
            shader.blocks[id].params.push(param);
            current[slot] = param.into();
        }
        let block = &mut shader.blocks[id];
        block.insts.retain_mut(|inst| !slots.covers(inst) || rewrite(inst, &mut current));
        if let Some(after) = block.end.after() {
            let stored = slots.stored_in(id + 1..after);
            let live_at = |target: BlockId| {
                let is_live = |&slot: &usize| slots.slots[slot].live.contains(&target);
                let reached = !cfg.predecessors[target].is_empty();
                stored.iter().copied().filter(|slot| reached && is_live(slot)).collect()
            };
            restore[after] = stored.iter().map(|&slot| (slot, current[slot])).collect();
            new_params[after] = live_at(after);
            match block.end {
                End::If { otherwise, .. } => restore[otherwise] = restore[after].clone(),
                End::Loop { .. } => new_params[id + 1] = live_at(id + 1),
                _ => {}
            }
        }
        if let (Some(target), Some(args)) = (block.end.receiver(id), block.end.args_mut()) {
            args.extend(new_params[target].iter().map(|&slot| current[slot]));
        }
    }
    true
}

/// Turns a load into a move, or records a store. Returns whether the instruction stays.
fn rewrite(inst: &mut Inst, current: &mut [Operand]) -> bool {
    let word = current.get_mut(inst.offset as usize);
    match (inst.op, word) {
        (Op::Load, word) => {
            *inst = Inst::mov(inst.dests[0], word.map_or(Operand::ZERO, |word| *word))
        }
        (_, Some(word)) => *word = inst.srcs[2],
        (_, None) => {}
    }
    inst.op == Op::Mov
}

/// For each resource, whether to promote it; `None` if there is nothing to do.
fn promotable(shader: &Shader) -> Option<Vec<bool>> {
    let mut only_constant: Vec<Option<bool>> = vec![None; shader.resources.len()];
    for inst in shader.insts().filter(|inst| inst.space(&shader.resources) == Some(Space::Local)) {
        *only_constant[inst.resource.0 as usize].get_or_insert(true) &=
            inst.srcs[0].imm().is_some();
    }
    let promoted: Vec<bool> =
        only_constant.into_iter().map(|verdict| verdict == Some(true)).collect();
    promoted.contains(&true).then_some(promoted)
}

impl Slots {
    fn covers(&self, inst: &Inst) -> bool {
        inst.op.addresses_memory() && self.promoted[inst.resource.0 as usize]
    }

    fn number(shader: &mut Shader, cfg: &Cfg, promoted: Vec<bool>) -> Self {
        let mut this = Slots { promoted, slots: Vec::new(), stores: Vec::new() };
        let mut numbers = FxHashMap::default();
        for (id, block) in shader.blocks.iter_mut().enumerate() {
            for inst in &mut block.insts {
                let Some(address) = this.covers(inst).then(|| inst.constant_address()).flatten()
                else {
                    continue;
                };
                if address / 4 >= shader.resources[inst.resource.0 as usize].words {
                    inst.offset = OUT_OF_BOUNDS;
                    continue;
                }
                let slot = *numbers.entry((inst.resource, address / 4)).or_insert_with(|| {
                    this.slots.push(Slot { stores: None, live: 0..0 });
                    this.slots.len() - 1
                });
                inst.offset = slot as u32;
                if inst.op == Op::Load {
                    this.slots[slot].load(cfg, id);
                } else {
                    this.slots[slot].store(cfg, id);
                    this.stores.push((id, slot));
                }
            }
        }
        this.stores.retain(|&(_, slot)| !this.slots[slot].live.is_empty());
        this
    }

    fn stored_in(&self, blocks: std::ops::Range<BlockId>) -> Vec<usize> {
        let from = |block| self.stores.partition_point(|&(id, _)| id < block);
        let stores = &self.stores[from(blocks.start)..from(blocks.end)];
        let mut slots: Vec<usize> = stores.iter().map(|&(_, slot)| slot).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }
}

impl Slot {
    fn store(&mut self, cfg: &Cfg, block: BlockId) {
        let outer = self.stores.map(|[_, outer]| outer).filter(|&outer| cfg.can_see(block, outer));
        self.stores = Some([block, outer.unwrap_or(block)]);
    }

    /// The word is live from a store that dominates the load, or else from the shader's start.
    fn load(&mut self, cfg: &Cfg, block: BlockId) {
        let dominating = self.stores.into_iter().flatten().find(|&store| cfg.can_see(block, store));
        let from = dominating.unwrap_or(0);
        let needed = from + 1..cfg.needed_until(block, from) + 1;
        if self.live.is_empty() {
            self.live = needed;
        } else if !needed.is_empty() {
            self.live = self.live.start.min(needed.start)..self.live.end.max(needed.end);
        }
    }
}
