//! The `shaderstat` command line. This library exists for the program, its tests and its
//! benchmarks, and offers no interface to other crates.

mod cache;
mod commands;
mod compile;
mod config;
mod diff;
mod digest;
mod output;
mod revision;
mod runner;
mod side;
mod translate;
mod vulkan;
mod worker;

use std::process::ExitCode;

use clap::Parser;

/// Compare what two shader compilers make of thousands of shaders.
#[derive(Parser)]
#[command(name = "shaderstat", version)]
#[command(after_help = "Example:\n  shaderstat compare --before sink-uniforms=off -s")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// How a command that did its job ends. One that could not returns an error instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done,
    /// The compiler under test is at fault, as when `--verify` finds a miscompile.
    Failed,
}

/// Bad usage, or input that cannot be judged. `clap` exits with the same status.
const CANNOT_JUDGE: u8 = 2;

/// Runs the command that the process's arguments name. `serve` is the built-in compiler.
#[doc(hidden)]
pub fn main(serve: worker::builtin::Serve) -> ExitCode {
    match Cli::parse().command.execute(serve) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::error(&error);
            ExitCode::from(CANNOT_JUDGE)
        }
    }
}
