//! `shaderstat capture`: runs a program, and keeps its shaders.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use crate::output::{self, Status};
use crate::tasks::capture;

/// Run a program, and keep its shaders as a corpus
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat capture -o shaders/my-game -- ./my-game")]
pub struct Args {
    /// The folder to add the shaders to
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn execute(args: Args) -> Result<Status> {
    let summary = capture::run(&args.command, &args.output)?;
    output::write(None, |out| write!(out, "{summary}")).map(|()| Status::Done)
}
