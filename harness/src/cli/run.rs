//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_common::text::printable;
use shaderstat_reports::ResultFormat;

use super::flags;
use crate::output::{self, ResultFile, Status};
use crate::tasks::run::run;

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
    flags: flags::Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let file = args.output.as_deref().map(ResultFile::new).transpose()?;
    let spec = args.flags.spec(args.target.as_deref(), &[])?;
    let session = args.flags.session(spec.compiles())?;
    run(&session, &session.options.sides(vec![(None, spec)])?, |tables| {
        for warning in tables[0].warnings() {
            output::note!("note: {}", printable(warning));
        }
        match file {
            Some(file) => file.save(&tables[0]),
            None => output::write(None, |out| tables[0].write(ResultFormat::ShaderDb, out)),
        }
    })
}
