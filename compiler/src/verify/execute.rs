//! Runs a shader in all lanes at once: SSA as an interpreter, and final code as a simulator.
//!
//! Both arms of a branch run, each for its own lanes, and lanes meet again after the construct
//! that they jumped out of. The simulator differs in that requests deliver only at their wait.

use smallvec::SmallVec;

use super::environment::Environment;
use super::memory::Memory;
use super::storage::Storage;
use super::{LANES, Lanes, Mask, blend, cross_lane, lanes};
use crate::ir::eval::eval;
use crate::ir::texture::TextureMode;
use crate::ir::{
    BlockId, DataHint, End, Inst, Op, Operand, Place, Shader, TRUE, UniformWord, Unit,
};

pub enum Stop {
    OutOfFuel,
    /// The code did something that no correct code does.
    Fault(String),
}

#[derive(Clone, Copy, Default)]
pub struct Fuel {
    pub instructions: u64,
    /// Counted for each lane, so that it does not depend on how lanes are grouped.
    pub back_edges: u64,
}

pub struct Machine<'a, P> {
    shader: &'a Shader<P>,
    limit: Fuel,
    places: Storage,
    slots: Storage,
    /// The lanes that have jumped to each block and wait for their turn.
    arrived: Vec<Mask>,
    pub memory: Memory<'a>,
    pub spent: Fuel,
    pub executed: Vec<bool>,
}

impl<'a, P: Place> Machine<'a, P> {
    pub fn interpreter(
        shader: &'a Shader<P>,
        inputs: &'a mut dyn Environment,
        instructions: u64,
    ) -> Self {
        Self::new(shader, inputs, Fuel { instructions, back_edges: u64::MAX })
    }

    /// No pass adds a round to a loop, so the reference's count of them is the limit.
    pub fn simulator(
        code: &'a Shader<P>,
        inputs: &'a mut dyn Environment,
        back_edges: u64,
    ) -> Self {
        Self::new(code, inputs, Fuel { instructions: u64::MAX, back_edges })
    }

    fn new(shader: &'a Shader<P>, inputs: &'a mut dyn Environment, limit: Fuel) -> Self {
        Self {
            shader,
            limit,
            places: Storage::new(shader.places),
            slots: Storage::default(),
            arrived: vec![0; shader.blocks.len()],
            memory: Memory::new(&shader.resources, inputs),
            spent: Fuel::default(),
            executed: vec![false; shader.blocks.len()],
        }
    }

    pub fn run(&mut self) -> Result<(), Stop> {
        self.run_lanes(Mask::MAX)
    }

    pub fn run_lanes(&mut self, mask: Mask) -> Result<(), Stop> {
        self.region(0, mask)?;
        let effects = &mut self.memory.effects;
        effects.outputs.retain(|&(_, lane), _| effects.discarded >> lane & 1 == 0);
        Ok(())
    }

    fn region(&mut self, mut id: BlockId, mut mask: Mask) -> Result<(), Stop> {
        while mask != 0 {
            let block = &self.shader.blocks[id];
            self.executed[id] = true;
            self.spent.instructions += block.insts.len() as u64 + 1;
            if self.spent.instructions > self.limit.instructions
                || self.spent.back_edges > self.limit.back_edges
            {
                return Err(Stop::OutOfFuel);
            }
            for inst in &block.insts {
                self.inst(inst, mask)
                    .ok_or_else(|| Stop::Fault(format!("`{inst}` in b{id} reads poison")))?;
            }
            self.end(id, mask)?;
            let Some(after) = block.end.after() else { break };
            (id, mask) = (after, std::mem::take(&mut self.arrived[after]));
        }
        Ok(())
    }

    fn end(&mut self, id: BlockId, mask: Mask) -> Result<(), Stop> {
        let end = &self.shader.blocks[id].end;
        let operands: Option<SmallVec<[Lanes; 2]>> =
            end.operands().iter().map(|&src| self.read(src, mask)).collect();
        let operands =
            operands.ok_or_else(|| Stop::Fault(format!("`{end}` in b{id} reads poison")))?;
        if let Some(target) = end.receiver(id) {
            for (param, &words) in self.shader.blocks[target].params.iter().zip(&operands) {
                self.places.write(param.index(), words, mask);
            }
            self.arrived[target] |= mask;
            self.spent.back_edges += if target <= id { mask.count_ones().into() } else { 0 };
        }
        match *end {
            End::If { condition, otherwise, .. } => {
                let taken = lanes(mask).filter(|&lane| condition.holds_for(operands[0][lane]));
                let taken: Mask = taken.map(|lane| 1 << lane).sum();
                self.region(id + 1, taken)?;
                self.region(otherwise, mask & !taken)?;
            }
            End::Loop { .. } => {
                while let mask @ 1.. = std::mem::take(&mut self.arrived[id + 1]) {
                    self.region(id + 1, mask)?;
                }
            }
            End::Scope { .. } => self.region(id + 1, mask)?,
            End::Discard => self.memory.effects.discarded |= mask,
            End::Unreachable => return Err(Stop::Fault(format!("b{id} should be unreachable"))),
            End::Jump { .. } | End::Return => {}
        }
        Ok(())
    }

    fn read(&mut self, operand: Operand<P>, mask: Mask) -> Option<Lanes> {
        let word = match operand {
            Operand::Var(place) => return self.places.read(place.index(), mask),
            Operand::Imm(bits) => bits,
            Operand::Uniform(index) => match *self.shader.uniforms.get(index as usize)? {
                UniformWord::Constant(bits) => bits,
                UniformWord::Buffer { resource, offset } => self.memory.uniform(resource, offset),
            },
        };
        Some([word; LANES])
    }

    /// `None` if the instruction reads poison.
    fn inst(&mut self, inst: &Inst<P>, mask: Mask) -> Option<()> {
        match (inst.op, &inst.dests[..], &inst.srcs[..]) {
            (op, &[dest], srcs) if op.is_arithmetic() => {
                let mut words = [Lanes::default(); 3];
                for (words, &src) in words.iter_mut().zip(srcs) {
                    *words = self.read(src, mask)?;
                }
                self.deliver(inst, dest, arithmetic(inst, &words), mask);
            }
            (Op::Load, &[dest], [_, Operand::Imm(_)])
                if let Some(&mut words) = self.memory.whole_local(inst) =>
            {
                self.deliver(inst, dest, words, mask);
            }
            (Op::Store, _, &[_, Operand::Imm(_), data])
                if let Some(data) = self.read(data, mask)
                    && let Some(words) = self.memory.whole_local(inst) =>
            {
                blend(words, data, mask);
            }
            _ => self.general_inst(inst, mask)?,
        }
        Some(())
    }

    fn general_inst(&mut self, inst: &Inst<P>, mask: Mask) -> Option<()> {
        let mut srcs: SmallVec<[Lanes; 6]> = SmallVec::new();
        for (at, &src) in inst.srcs.iter().enumerate() {
            let words = self.read(src, mask)?;
            srcs.push(inst.half(at).map_or(words, |half| words.map(|word| half.of(word))));
        }
        let mut results = [Lanes::default(); 4];
        let results = &mut results[..inst.dests.len()];
        self.compute(inst, &srcs, mask, results)?;
        for (&dest, &words) in inst.dests.iter().zip(results.iter()) {
            self.deliver(inst, dest, words, mask);
        }
        Some(())
    }

    fn deliver(&mut self, inst: &Inst<P>, dest: P, words: Lanes, mask: Mask) {
        if P::IS_REGISTER && (inst.op.is_request() || inst.control.signals != 0) {
            self.places.write_later(dest.index(), words, mask, inst.control.signals);
        } else {
            self.places.write(dest.index(), words, mask);
        }
    }

    fn compute(
        &mut self,
        inst: &Inst<P>,
        srcs: &[Lanes],
        mask: Mask,
        results: &mut [Lanes],
    ) -> Option<()> {
        let source = |index: usize, lane: usize| srcs.get(index).map_or(0, |words| words[lane]);
        let (inputs, effects) = (&*self.memory.inputs, &mut self.memory.effects);
        match inst.op {
            op if op.addresses_memory() => self.memory.access(inst, srcs, mask, results),
            op if op.unit() == Unit::CrossLane => results[0] = cross_lane::result(inst, srcs, mask),
            op if op.unit() == Unit::Texture => {
                let mode = TextureMode::from_bits_retain(inst.mode) - TextureMode::QUEUED;
                for lane in lanes(mask) {
                    let request: SmallVec<[u32; 20]> =
                        srcs.iter().map(|words| words[lane]).collect();
                    let texel = |channel| inputs.texel(op, inst.resource, mode, channel, &request);
                    let half = |channel| eval(Op::FToHalf, [texel(channel), 0, 0]);
                    let words: SmallVec<[u32; 4]> = match inst.returns_halves() {
                        true => {
                            mode.pairs().map(|first| half(first) | half(first + 1) << 16).collect()
                        }
                        false => mode.channels().map(texel).collect(),
                    };
                    results.iter_mut().zip(words).for_each(|(result, word)| result[lane] = word);
                }
            }
            Op::LoadUniform | Op::Swap | Op::Send | Op::Receive | Op::Preset | Op::Unpack => {
                results.copy_from_slice(srcs)
            }
            // Inputs come already interpolated, so w is one and a plane's constant term is zero.
            Op::PixelW => results[0] = [1_f32.to_bits(); LANES],
            Op::AddPlane => results.copy_from_slice(srcs),
            Op::Import | Op::ReadVertex => {
                for (result, address) in results.iter_mut().zip((inst.offset..).step_by(4)) {
                    let read = |lane| inputs.input(address, lane, inst.data_hint(), [0; 2]);
                    lanes(mask).for_each(|lane| result[lane] = read(lane));
                }
            }
            Op::Input | Op::Interpolate => lanes(mask).for_each(|lane| {
                let hint = if inst.op == Op::Input { inst.data_hint() } else { DataHint::Float };
                let address = source(0, lane).wrapping_add(inst.offset);
                results[0][lane] =
                    inputs.input(address, lane, hint, [source(1, lane), source(2, lane)]);
            }),
            Op::Output | Op::WriteVertex | Op::Export => {
                let words = match inst.op {
                    Op::WriteVertex => &srcs[..1],
                    Op::Export => &srcs[1..],
                    _ => srcs,
                };
                for (words, at) in words.iter().zip(0..) {
                    let address = inst.offset.wrapping_add(4 * at);
                    effects.outputs.extend(lanes(mask).map(|lane| ((address, lane), words[lane])));
                }
            }
            // The simulator finds textures and outputs by the fields of the instruction.
            Op::Configure | Op::PrepareExport => {}
            Op::Spill => srcs
                .iter()
                .zip(inst.offset as usize..)
                .for_each(|(&words, slot)| self.slots.write(slot, words, mask)),
            Op::Fill => {
                for (result, slot) in results.iter_mut().zip(inst.offset as usize..) {
                    *result = self.slots.read(slot, mask)?;
                }
            }
            Op::Wait => self.places.wait(inst.mode, mask),
            Op::Demote => effects.discarded |= mask,
            Op::IsHelper => lanes(effects.discarded).for_each(|lane| results[0][lane] = TRUE),
            // All lanes are in step, so every barrier is already met.
            Op::Barrier | Op::FlushVertex | Op::Nop => {}
            op => unreachable!("{} has no meaning", op.name()),
        }
        Some(())
    }
}

/// Lanes often hold the same words, as for a loop's counter, and then one evaluation serves all.
fn arithmetic(inst: &Inst<impl Place>, [a, b, c]: &[Lanes; 3]) -> Lanes {
    let mut result = [inst.evaluate([a[0], b[0], c[0]]); LANES];
    for lane in 1..LANES {
        if a[lane] != a[0] || b[lane] != b[0] || c[lane] != c[0] {
            result[lane] = inst.evaluate([a[lane], b[lane], c[lane]]);
        }
    }
    result
}
