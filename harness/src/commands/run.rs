//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_reports::ResultFormat;

use crate::compile::{self, ResultFile};
use crate::{Status, output};

/// Compile shaders and print their statistics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat run shaders --set registers=32 -o before.jsonl")]
pub struct Args {
    /// The GPU to compile for; short for --set target=TARGET
    #[arg(long)]
    target: Option<String>,
    /// Save the results in this file, whose extension picks the format
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: compile::Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let file = args.output.as_deref().map(ResultFile::new).transpose()?;
    let side = args.flags.side(None, args.target.as_deref(), &[])?;
    compile::run(&args.flags, &[side], |tables| match file {
        Some(file) => file.save(&tables[0]),
        None => output::write(None, |out| tables[0].write(ResultFormat::ShaderDb, out)),
    })
}
