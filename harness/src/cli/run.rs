//! `shaderstat run`: compiles a corpus once.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shaderstat_common::text::printable;
use shaderstat_reports::ResultFormat;

use super::flags;
use crate::output::{self, Status};
use crate::tasks::run::run;

/// Compile shaders and print their statistics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat run shaders --set registers=32 -o before.jsonl")]
pub struct Args {
    /// The GPU to compile for, such as v3d or radv:navi31, or a set such as mesa-ci; repeat it for more
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<String>,
    /// Save the results in this file, whose extension picks the format, or in FOLDER/ with a file for each target
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    flags: flags::Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let platforms = args.flags.platforms(&args.targets, &[&[]], false)?;
    ensure!(
        platforms.len() == 1 || args.output.is_some(),
        "several targets need -o FOLDER/, which gets a file for each"
    );
    let (mut files, mut specs) = (Vec::new(), Vec::new());
    for platform in platforms {
        files.push(args.output.as_deref().map(|path| platform.reserve_results(path)).transpose()?);
        let spec = args.flags.spec(platform.target.as_deref(), &[])?;
        specs.push((Some(platform.name).filter(|name| !name.is_empty()), spec));
    }
    let session = args.flags.session(specs.iter().any(|(_, spec)| spec.compiles()))?;
    run(&session, &session.options.sides(specs)?, |tables| {
        for (file, table) in files.iter().zip(tables) {
            for warning in table.warnings() {
                output::note!("note: {}", printable(warning));
            }
            match file {
                Some(file) => file.save(table)?,
                None => output::write(None, |out| table.write(ResultFormat::ShaderDb, out))?,
            }
        }
        Ok(())
    })
}
