//! The `shaderstat` command line. This library exists for the program, its tests and its
//! benchmarks, and offers no interface to other crates.
//!
//! `docs/architecture.md` shows the layers: each module uses only those below it.
#![forbid(unsafe_code)]

mod backend;
mod cache;
mod cli;
mod measure;
mod output;
mod serve;
mod side;
#[cfg(test)]
#[path = "../tests/stand_in/mod.rs"]
mod stand_in;
mod tasks;

#[doc(hidden)]
pub use cli::main;
