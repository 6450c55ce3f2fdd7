//! Turns structured SPIR-V control flow into the tree.
//!
//! Each merge block, continue target and loop header is registered as the way to leave or repeat
//! a construct. A branch to one of those is a jump; any other block is emitted where it is reached.

use spirv::{LoopControl, Op as Spv};

use super::Reader;
use super::binary::{Id, Instruction};
use super::call::Frame;
use super::module::SourceBlock;
use crate::error::{Result, unsupported, within_limit};
use crate::ir::tree::{Destination, Item, Kind, Label, Region};
use crate::ir::{Condition, Line, UnrollHint};

/// Later passes recurse over the tree, so this also bounds their stacks.
const DEEPEST_NESTING: usize = 256;

#[derive(Default)]
pub struct Flow {
    /// The finished items of the region that is being read.
    items: Vec<Item>,
    /// For each label, whether anything breaks out to it.
    broken_out_of: Vec<bool>,
    depth: usize,
    pub call_stack: Vec<Id>,
    pub frame: Frame,
}

/// What follows a block: another block of the same region, or the region's end.
pub enum Next {
    Block(Id),
    Exit(Destination),
}

impl<'a> Reader<'a> {
    pub(super) fn new_label(&mut self) -> Label {
        self.flow.broken_out_of.push(false);
        self.flow.broken_out_of.len() - 1
    }

    fn finish_code(&mut self) {
        let code = self.code.take();
        if !code.is_empty() {
            self.flow.items.push(Item::Code(code));
        }
    }

    /// Collects what `fill` emits into a region, which ends as `fill` says.
    pub(super) fn region(
        &mut self,
        fill: impl FnOnce(&mut Self) -> Result<Destination>,
    ) -> Result<Region> {
        self.finish_code();
        self.flow.depth += 1;
        within_limit(self.flow.depth, DEEPEST_NESTING, "levels of nested control flow and calls")?;
        let outer = std::mem::take(&mut self.flow.items);
        let destination = fill(self)?;
        if let Destination::Break(label) = destination {
            self.flow.broken_out_of[label] = true;
        }
        self.finish_code();
        self.flow.depth -= 1;
        Ok(Region {
            items: std::mem::replace(&mut self.flow.items, outer),
            exit: destination.into(),
        })
    }

    /// Adds a construct to the current region, and returns whether the code after it can run.
    pub(super) fn close(&mut self, label: Label, kind: Kind) -> bool {
        self.flow.items.push(Item::construct(label, Vec::new(), kind));
        self.flow.broken_out_of[label]
    }

    /// Closes a construct whose merge block is the innermost target.
    pub(super) fn close_at_merge(&mut self, label: Label, kind: Kind) -> Next {
        match (self.flow.frame.targets.pop(), self.close(label, kind)) {
            (Some((merge, _)), true) => Next::Block(merge),
            _ => Next::Exit(Destination::Unreachable),
        }
    }

    pub(super) fn jump_to(&self, block: Id) -> Option<Destination> {
        self.flow.frame.targets.iter().rev().find(|(id, _)| *id == block).map(|&(_, to)| to)
    }

    /// Emits blocks until one leaves the region.
    pub(super) fn follow(&mut self, mut next: Next) -> Result<Destination> {
        loop {
            let id = match next {
                Next::Exit(destination) => return Ok(destination),
                Next::Block(id) => id,
            };
            if let Some(destination) = self.jump_to(id) {
                return Ok(destination);
            }
            if !self.flow.frame.emitted.insert(id) {
                return unsupported("unstructured control flow");
            }
            let block = self.module.block(id)?;
            next = match block.merge {
                Some(merge) if merge.op == Spv::LoopMerge => self.read_loop(block, merge)?,
                _ => self.read_block(block)?,
            };
        }
    }

    fn read_loop(&mut self, header: SourceBlock<'a>, merge: Instruction) -> Result<Next> {
        let [after, latch, control] = merge.words()?;
        let (label, body_label) = (self.new_label(), self.new_label());
        self.flow.frame.targets.push((after, Destination::Break(label)));
        self.flow.frame.targets.push((header.label, Destination::Continue(label)));
        let body = self.region(|reader| {
            reader.flow.frame.targets.push((latch, Destination::Break(body_label)));
            let body = reader
                .region(|reader| reader.read_block(header).and_then(|next| reader.follow(next)))?;
            let next = reader.close_at_merge(body_label, Kind::Scope(body));
            reader.follow(next)
        })?;
        self.flow.frame.targets.pop();
        let hint = match LoopControl::from_bits_truncate(control) {
            control if control.contains(LoopControl::DONT_UNROLL) => UnrollHint::Never,
            control if control.contains(LoopControl::UNROLL) => UnrollHint::Always,
            _ => UnrollHint::None,
        };
        Ok(self
            .close_at_merge(label, Kind::Loop { params: Vec::new(), args: Vec::new(), hint, body }))
    }

    /// Emits a block's instructions, and returns false if a call in it never returns.
    fn read_body(&mut self, block: SourceBlock) -> Result<bool> {
        self.charge(1)?;
        // A line holds until the end of its block.
        self.code.set_line(Line::default());
        for &inst in block.body {
            if inst.op != Spv::FunctionCall {
                self.instruction(inst)?;
                continue;
            }
            let line = self.code.line();
            if !self.inline(inst.word(2)?, inst.rest(3), Some(inst))? {
                return Ok(false);
            }
            self.code.set_line(line);
        }
        Ok(true)
    }

    fn read_block(&mut self, block: SourceBlock<'a>) -> Result<Next> {
        if !self.read_body(block)? {
            return Ok(Next::Exit(Destination::Unreachable));
        }
        self.store_phis(block)?;
        let end = block.terminator;
        Ok(match end.op {
            Spv::Branch => Next::Block(end.word(0)?),
            Spv::BranchConditional => self.read_branch(block)?,
            Spv::Switch => self.read_switch(block)?,
            Spv::Return | Spv::ReturnValue => {
                if let Some(result) = self.flow.frame.result.clone() {
                    self.store(&result, &self.words(end.word(0)?)?)?;
                }
                Next::Exit(Destination::Break(self.flow.frame.exit))
            }
            Spv::Kill | Spv::TerminateInvocation | Spv::Unreachable => {
                Next::Exit(Destination::Discard)
            }
            _ => return end.unsupported(),
        })
    }

    fn read_branch(&mut self, block: SourceBlock) -> Result<Next> {
        let [test, yes, no] = block.terminator.words()?;
        let (value, label) = (self.word(test)?, self.new_label());
        let merge = match block.merge.filter(|merge| merge.op == Spv::SelectionMerge) {
            Some(merge) => merge.word(0)?,
            // With no merge of its own, one side is a break or a continue and the other goes on.
            None if self.jump_to(no).is_some() => yes,
            None => no,
        };
        self.flow.frame.targets.push((merge, Destination::Break(label)));
        let first = self.region(|reader| reader.follow(Next::Block(yes)))?;
        let second = self.region(|reader| reader.follow(Next::Block(no)))?;
        let condition = Condition { value, inverted: false };
        Ok(self.close_at_merge(label, Kind::If { condition, arms: [first, second] }))
    }
}
