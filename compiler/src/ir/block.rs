//! Blocks, and the ends that arrange them into a tree.
//!
//! A shader's blocks are its tree in preorder. A region is a sequence of blocks whose last one
//! leaves it. Every other block of the region opens a construct (`if`, `loop` or `scope`), whose
//! own regions come next, and then the block `after` it. A jump goes to the block after an
//! enclosing construct, or back to the head of an enclosing loop. A value can be used only up to
//! the end of the region that defines it, so it leaves a construct as a block parameter.

use super::{Inst, Operand, Place, Value};

/// An index into a shader's blocks.
pub type BlockId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Block<P = Value> {
    pub params: Vec<P>,
    pub insts: Vec<Inst<P>>,
    pub end: End<P>,
}

/// Holds in the lanes where `value` is not zero, or, if `inverted`, where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Condition<P = Value> {
    pub value: Operand<P>,
    pub inverted: bool,
}

impl<P> Condition<P> {
    pub fn holds_for(&self, bits: u32) -> bool {
        (bits != 0) != self.inverted
    }
}

/// What the shader's author asked for a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnrollHint {
    None,
    Always,
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End<P = Value> {
    /// The first arm starts at the next block, and the second at `otherwise`.
    If {
        condition: Condition<P>,
        otherwise: BlockId,
        after: BlockId,
    },
    /// The next block is the loop's head, and takes `args`.
    Loop {
        args: Vec<Operand<P>>,
        after: BlockId,
        hint: UnrollHint,
    },
    /// A region that runs once, and exists so that jumps can leave it early.
    Scope {
        after: BlockId,
    },
    Jump {
        target: BlockId,
        args: Vec<Operand<P>>,
    },
    /// Ends the shader, and delivers its outputs.
    Return,
    /// Ends the shader with no outputs.
    Discard,
    /// Ends the empty block after a construct that nothing leaves that way.
    Unreachable,
}

impl<P: Place> End<P> {
    /// The block after the construct that this end opens.
    pub fn after(&self) -> Option<BlockId> {
        match *self {
            End::If { after, .. } | End::Loop { after, .. } | End::Scope { after } => Some(after),
            _ => None,
        }
    }

    /// The blocks that can run next, if this is the end of block `this`.
    pub fn successors(&self, this: BlockId) -> impl Iterator<Item = BlockId> + use<P> {
        let both = match *self {
            End::If { otherwise, .. } => [Some(this + 1), Some(otherwise)],
            End::Loop { .. } | End::Scope { .. } => [Some(this + 1), None],
            End::Jump { target, .. } => [Some(target), None],
            End::Return | End::Discard | End::Unreachable => [None, None],
        };
        both.into_iter().flatten()
    }

    /// The block whose parameters receive this end's operands.
    pub fn receiver(&self, this: BlockId) -> Option<BlockId> {
        match *self {
            End::Loop { .. } => Some(this + 1),
            End::Jump { target, .. } => Some(target),
            _ => None,
        }
    }

    /// The condition, or the block arguments.
    pub fn operands(&self) -> &[Operand<P>] {
        match self {
            End::If { condition, .. } => std::slice::from_ref(&condition.value),
            End::Loop { args, .. } | End::Jump { args, .. } => args,
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Operand<P>] {
        match self {
            End::If { condition, .. } => std::slice::from_mut(&mut condition.value),
            End::Loop { args, .. } | End::Jump { args, .. } => args,
            _ => &mut [],
        }
    }

    pub fn args_mut(&mut self) -> Option<&mut Vec<Operand<P>>> {
        match self {
            End::Loop { args, .. } | End::Jump { args, .. } => Some(args),
            _ => None,
        }
    }

    pub fn reads(&self) -> impl Iterator<Item = P> {
        self.operands().iter().filter_map(|operand| operand.var())
    }

    /// A copy of this end over other places, with no block arguments.
    pub fn without_args<Q>(&self, rename: impl FnOnce(P) -> Q) -> End<Q> {
        match *self {
            End::If { condition: Condition { value, inverted }, otherwise, after } => {
                let condition = Condition { value: value.map(rename), inverted };
                End::If { condition, otherwise, after }
            }
            End::Loop { after, hint, .. } => End::Loop { args: Vec::new(), after, hint },
            End::Scope { after } => End::Scope { after },
            End::Jump { target, .. } => End::Jump { target, args: Vec::new() },
            End::Return => End::Return,
            End::Discard => End::Discard,
            End::Unreachable => End::Unreachable,
        }
    }
}

impl<P: Place> Block<P> {
    /// Every place that the block reads, repeats included.
    pub fn reads(&self) -> impl Iterator<Item = P> {
        self.insts.iter().flat_map(Inst::reads).chain(self.end.reads())
    }

    /// The operations of each instruction word.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &[Inst<P>]> {
        self.insts.chunk_by(|_, next| next.control.joins_previous)
    }

    /// The parameters and the results of the instructions.
    pub fn writes(&self) -> impl Iterator<Item = P> {
        self.params.iter().chain(self.insts.iter().flat_map(|inst| &inst.dests)).copied()
    }
}
