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
mod compiled;
mod emit;
mod error;
mod ir;
mod lower;
mod opt;
mod options;
mod pass;
mod pipeline;
mod read;
mod schedule;
mod split;
mod statistics;
mod strategy;
mod target;
#[cfg(test)]
mod tests;
mod trace;
mod verify;
pub mod worker;

pub use compiled::Compiled;
pub use error::Error;
pub use ir::Stage;
pub use options::{Description, OptionError, Options};
#[doc(hidden)]
pub use verify::simulator;
pub use verify::{Verdict, Verification};

use pass::Context;

/// A shader to compile: a SPIR-V module in either byte order, and one of its entry points.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Source<'a> {
    /// The module.
    pub spirv: &'a [u8],
    /// The entry point's name. The first that matches this and `stage` is compiled.
    pub entry: Option<&'a str>,
    /// The entry point's stage.
    pub stage: Option<Stage>,
    /// Each `SpecId` to override, with the bits of its value.
    pub specialization: &'a [(u32, u64)],
}

impl<'a> Source<'a> {
    /// The module's first entry point, with its constants at their defaults.
    pub fn new(spirv: &'a [u8]) -> Self {
        Self { spirv, entry: None, stage: None, specialization: &[] }
    }
}

/// Compiles a shader into each variant that the target keeps. The same input gives the same code.
pub fn compile(source: &Source, options: &Options) -> Result<Vec<Compiled>, Error> {
    pass::enter("read");
    let outputs = pipeline::run(read::read(source)?, &Context::new(options, false))?;
    Ok(outputs.into_iter().map(Compiled::new).collect())
}

/// Compiles as [`compile`] does, validating the IR after every pass, and checks each variant
/// against the unoptimised shader.
pub fn verify(source: &Source, options: &Options) -> Result<Vec<(Compiled, Verification)>, Error> {
    pass::enter("read");
    let reference = read::read(source)?;
    let outputs = pipeline::run(reference.clone(), &Context::new(options, true))?;
    let verified = outputs.into_iter().map(|output| (output.verify(&reference), output));
    Ok(verified.map(|(verification, output)| (Compiled::new(output), verification)).collect())
}
