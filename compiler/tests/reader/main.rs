//! Tests of the SPIR-V reader, through the crate's public functions.

mod assemble;
mod damage;
mod limits;
mod refusals;
mod values;
mod wide;

use shaderstat_compiler::{Error, Options, Source, compile};

/// The final code of a module's first entry point.
fn code(spirv: &[u8]) -> Result<String, Error> {
    Ok(compile(&Source::new(spirv), &Options::default())?[0].assembly())
}
