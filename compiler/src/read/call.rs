//! Inlines calls. Return values and phis are variables of the call that they belong to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binary::{Id, Instruction};
use super::control::Next;
use super::memory::Pointer;
use super::module::SourceBlock;
use super::types::Shape;
use super::{Entry, Reader};
use crate::error::{Result, invalid};
use crate::ir::Space;
use crate::ir::tree::{Destination, Kind, Label};

/// The state of one inlined call.
#[derive(Default)]
pub struct Frame {
    /// Blocks that a branch reaches by a jump; the innermost is last.
    pub targets: Vec<(Id, Destination)>,
    pub exit: Label,
    pub result: Option<Pointer>,
    phis: FxHashMap<Id, Pointer>,
    pub emitted: FxHashSet<Id>,
}

impl Reader<'_> {
    /// Inlines a function, and returns whether it can return.
    pub(super) fn inline(
        &mut self,
        id: Id,
        args: &[Id],
        call: Option<Instruction>,
    ) -> Result<bool> {
        let function = self.module.function(id)?;
        if self.flow.call_stack.contains(&id) || args.len() != function.params.len() {
            return invalid(format!("a call of %{id} is recursive or has the wrong arguments"));
        }
        for (&param, &arg) in function.params.iter().zip(args) {
            let entry = self.entry(arg)?.clone();
            self.charge(if let Entry::Data(_, words) = &entry { words.len() } else { 1 })?;
            self.entries.insert(param, entry);
        }
        let ty = call.map(|call| self.ty(call.word(0)?)).transpose()?;
        let ty = ty.filter(|ty| !matches!(ty.shape, Shape::Void));
        let result = ty.map(|ty| self.new_variable(ty, Space::Local)).transpose()?;
        let exit = self.new_label();
        let frame = Frame { exit, result: result.clone(), ..Frame::default() };
        let caller = std::mem::replace(&mut self.flow.frame, frame);
        self.flow.call_stack.push(id);
        let body = self.region(|reader| reader.follow(Next::Block(function.blocks[0])))?;
        self.flow.call_stack.pop();
        self.flow.frame = caller;
        let returns = self.close(exit, Kind::Scope(body));
        if let (Some(call), Some(result), true) = (call, result, returns) {
            let words = self.load(&result)?;
            self.define(call, words)?;
        }
        Ok(returns)
    }

    /// A phi is a variable that each predecessor stores to, whichever way it then branches.
    fn phi_variable(&mut self, phi: Instruction) -> Result<Pointer> {
        let [ty, id] = phi.words()?;
        if let Some(variable) = self.flow.frame.phis.get(&id) {
            return Ok(variable.clone());
        }
        let variable = self.new_variable(self.ty(ty)?, Space::Local)?;
        self.flow.frame.phis.insert(id, variable.clone());
        Ok(variable)
    }

    pub(super) fn store_phis(&mut self, block: SourceBlock) -> Result<()> {
        for successor in block.successors() {
            for &phi in self.module.block(successor)?.phis() {
                let sources = phi.rest(2).as_chunks().0;
                if let Some(&[value, _]) = sources.iter().find(|[_, parent]| *parent == block.label)
                {
                    let variable = self.phi_variable(phi)?;
                    self.store(&variable, &self.words(value)?)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn phi(&mut self, inst: Instruction) -> Result<()> {
        let variable = self.phi_variable(inst)?;
        let words = self.load(&variable)?;
        self.define(inst, words)
    }
}
