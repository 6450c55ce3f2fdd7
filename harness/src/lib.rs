//! The `shaderstat` command line. This library exists for the program, its tests and its
//! benchmarks, and offers no interface to other crates.
#![allow(dead_code, unreachable_code)]

mod commands;
mod output;

use std::process::ExitCode;

use clap::Parser;

/// Compare what two shader compilers make of thousands of shaders.
#[derive(Parser)]
#[command(name = "shaderstat", version)]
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

/// Runs the command that the process's arguments name.
#[doc(hidden)]
pub fn main() -> ExitCode {
    match Cli::parse().command.execute() {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Failed) => ExitCode::FAILURE,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(CANNOT_JUDGE)
        }
    }
}
