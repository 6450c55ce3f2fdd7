//! The two ways into the compiler: with verification, and without.

use crate::compiled::Compiled;
use crate::error::Error;
use crate::options::Options;
use crate::pass::{self, Context};
use crate::source::Source;
use crate::verify::Verification;
use crate::{pipeline, read};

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
