//! Applies the uniform rule: a uniform or a large constant is loaded into a register by an
//! instruction before it is used.
//!
//! A uniform is loaded where the shader reads it, and a constant before its first use. Both are
//! shared inside a block and loaded again in the next, since a load is cheaper than a register
//! held across control flow. Block arguments stay constants: the allocator loads them in place.

use rustc_hash::FxHashMap;

use crate::ir::{Emitter, Inst, Op, Operand, Place, Resource, Shader, Space, UniformWord};
use crate::pass::Context;
use crate::target::Target;

/// Whether the driver can read this load's word ahead of time, and put it in the uniform table.
pub fn is_direct_uniform(inst: &Inst, resources: &[Resource]) -> bool {
    inst.space(resources) == Some(Space::Uniform)
        && inst.srcs[0].imm().is_some()
        && inst.srcs[1] == Operand::ZERO
}

impl Target {
    /// The instruction that copies any operand into a register.
    pub fn copy<P: Place>(&self, dest: P, src: Operand<P>) -> Inst<P> {
        match src {
            Operand::Var(_) => Inst::mov(dest, src),
            Operand::Imm(bits) if (self.is_inline)(bits) => Inst::mov(dest, src),
            _ => Inst::new(Op::LoadUniform, &[dest], &[src]),
        }
    }
}

struct Lowering {
    target: &'static Target,
    code: Emitter,
    /// The table entry that each value was loaded from.
    origins: Vec<Option<Operand>>,
    /// The value that holds each uniform and constant in the current block.
    loaded: FxHashMap<Operand, Operand>,
}

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let mut lowering = Lowering {
        target: context.target,
        code: Emitter::new(shader.places),
        origins: vec![None; shader.places],
        loaded: FxHashMap::default(),
    };
    let mut entries = FxHashMap::default();
    let mut is_used_at_home = vec![false; shader.places];
    for block in &mut shader.blocks {
        // Only a value's own block has been seen when its load is reached.
        block.reads().for_each(|value| is_used_at_home[value.index()] = true);
        lowering.loaded = FxHashMap::default();
        for inst in std::mem::take(&mut block.insts) {
            let direct = is_direct_uniform(&inst, &shader.resources);
            let Some(offset) = direct.then(|| inst.constant_address()).flatten() else {
                lowering.legalise(inst);
                continue;
            };
            let word = UniformWord::Buffer { resource: inst.resource, offset };
            let entry = *entries.entry(word).or_insert_with(|| {
                shader.uniforms.push(word);
                Operand::Uniform(shader.uniforms.len() as u32 - 1)
            });
            lowering.origins[inst.dests[0].index()] = Some(entry);
            if is_used_at_home[inst.dests[0].index()] {
                lowering.shared(entry);
            }
        }
        for operand in block.end.operands_mut() {
            *operand = lowering.origin(*operand).map_or(*operand, |entry| lowering.shared(entry));
        }
        block.insts = lowering.code.take();
    }
    shader.places = lowering.code.value_count();
    true
}

impl Lowering {
    fn origin(&self, operand: Operand) -> Option<Operand> {
        self.origins[operand.var()?.index()]
    }

    fn fresh(&self, source: Operand) -> Operand {
        let value = self.code.new_value();
        self.code.push(self.target.copy(value, source));
        value.into()
    }

    fn shared(&mut self, source: Operand) -> Operand {
        let value = self.loaded.get(&source).copied().unwrap_or_else(|| self.fresh(source));
        self.loaded.insert(source, value);
        value
    }

    fn legalise(&mut self, mut inst: Inst) {
        if let (Op::Mov, &[src @ Operand::Imm(_)]) = (inst.op, &inst.srcs[..]) {
            return self.code.push(self.target.copy(inst.dests[0], src));
        }
        let run_start = inst.srcs.len() - inst.source_run();
        let address_words = match inst.op {
            Op::Input | Op::Interpolate => 1,
            op => 2 * usize::from(op.addresses_memory()),
        };
        let mut inline = None;
        for (index, src) in inst.srcs.iter_mut().enumerate() {
            *src = match (*src, self.origin(*src)) {
                (_, Some(entry)) => self.shared(entry),
                // A part of an address that is zero is simply absent.
                (Operand::Imm(0), _) if index < address_words => continue,
                // Loading it straight into its place in the run costs no more than a move would.
                (Operand::Imm(_), _) if index >= run_start => self.fresh(*src),
                (Operand::Imm(bits), _)
                    if (self.target.is_inline)(bits) && *inline.get_or_insert(bits) == bits =>
                {
                    continue;
                }
                (Operand::Imm(_), _) => self.shared(*src),
                _ => continue,
            };
        }
        self.code.push(inst);
    }
}
