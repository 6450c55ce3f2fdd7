//! As much of SPIR-V as it takes to build a pipeline around a shader.
//!
//! Modules stay lists of words, so whatever is not known here reaches the driver as it was.

mod builder;
mod constants;
mod module;
mod types;

pub use builder::{Builder, instruction};
pub use module::{Module, Variable};
pub use types::{Decorations, Member, Number, Scalar, Type};

pub type Id = u32;
