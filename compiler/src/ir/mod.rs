//! The intermediate representation: scalar SSA over a structured tree of blocks.
//!
//! Every value is an untyped 32-bit word in each lane. Booleans are 0 and all ones, and narrow
//! types are kept zero-extended. The same types hold the final code, with registers for values.

mod block;
mod cfg;
mod emitter;
pub mod eval;
mod inst;
mod line;
mod liveness;
pub mod modifiers;
mod op;
#[cfg(test)]
mod parse;
mod print;
mod shader;
pub mod texture;
pub mod tree;
mod validate;

pub use block::{Block, BlockId, Condition, End, UnrollHint};
pub use cfg::Cfg;
pub use emitter::{Emitter, Float};
pub use inst::{Control, DataHint, Inst, Operand, Place, Reg, TRUE, Value};
pub use line::Line;
pub use liveness::{Deaths, Liveness, ValueSet};
pub use op::{Effect, Op, Unit};
pub use shader::{
    BUILT_IN_BASE, BUILT_IN_STRIDE, Resource, ResourceId, Shader, Space, Stage, UniformWord,
};
pub use validate::validate;
