//! A SPIR-V back end for modelled GPUs that checks its own output.
//!
//! [`compile`] takes a vertex, fragment or compute shader to scheduled, register-allocated code,
//! and counts every statistic from that code. The targets are models: the code runs on this
//! crate's simulator, which is how [`verify`] checks it.
//!
//! ```no_run
//! use shaderstat_compiler::{Options, Source, compile};
//!
//! let spirv = std::fs::read("blur.frag.spv")?;
//! let mut options = Options::default();
//! options.set("registers", "32")?;
//! for variant in compile(&Source::new(&spirv), &options)? {
//!     println!("{:?}\n{}", variant.metrics(), variant.assembly());
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod allocate;
mod compile;
mod compiled;
mod emit;
mod error;
mod expand;
mod ir;
mod link;
mod listing;
mod lower;
mod opt;
mod options;
mod pass;
mod pipeline;
mod read;
mod schedule;
#[doc(hidden)]
pub mod simulator;
mod source;
mod split;
mod statistics;
mod strategy;
mod target;
#[cfg(test)]
mod tests;
mod trace;
mod verify;
mod viewport;
pub mod worker;

pub use compile::{compile, verify};
pub use compiled::Compiled;
pub use error::Error;
pub use ir::Stage;
pub use listing::LineNote;
pub use options::{Description, OptionError, Options};
pub use source::Source;
pub use verify::{Verdict, Verification};
