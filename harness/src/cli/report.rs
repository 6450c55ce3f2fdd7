//! `shaderstat report`: compares saved results.
//!
//! Another command that ends in a report flattens [`Flags`], calls [`Flags::start`] before its slow
//! work, adds each platform's tables to the report, and hands that to [`Flags::print`].

mod flags;
mod outputs;
pub mod platforms;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Report, Table};

pub use flags::Flags;
pub use outputs::Outputs;

use crate::output::{self, Status};
use crate::side::config::catalogue;

/// Compare saved results, as Mesa's report scripts do
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat report before.txt after.txt --style brief")]
pub struct Args {
    /// Results before the change: a file, a folder with a file for each platform, or `-` for
    /// standard input
    before: PathBuf,
    /// Results after the change; not needed with --worst or --best
    #[arg(required_unless_present_any = ["worst", "best"])]
    after: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let (mut report, outputs) = (args.flags.start()?, &args.flags.outputs);
    add_files(&mut report, &args.before, args.after.as_deref(), outputs)?;
    outputs.print(&report)?;
    Ok(Status::Done)
}

/// Adds two files to the report, or each platform of two folders.
pub fn add_files(
    report: &mut Report,
    before: &Path,
    after: Option<&Path>,
    outputs: &Outputs,
) -> Result<()> {
    let stdin = Path::new("-");
    ensure!((before, after) != (stdin, Some(stdin)), "only one side can come from standard input");
    let (platforms, unpaired) = platforms::find(before, after)?;
    let inputs = platforms.iter().flat_map(|p| [Some(&*p.before), p.after.as_deref()]);
    outputs.reserve(&Vec::from_iter(inputs.flatten()))?;
    for (name, path) in unpaired {
        output::note!("note: left out {path:?}: the other folder has no such file");
        report.add_missing(&name, "only one side has this file");
    }
    ensure!(!platforms.is_empty(), "the two folders have no file name in common");
    let catalogue = catalogue()?;
    let read = |path: &Path| Table::read(path, &catalogue);
    let mut has_results = false;
    for platform in platforms {
        let (before, after) =
            rayon::join(|| read(&platform.before), || platform.after.as_deref().map(read));
        let (before, name) = (before?, &platform.name);
        let after = after.transpose()?;
        // A file with a warning is not empty, but damaged.
        let is_empty = |table: &Table| table.is_empty() && table.warnings().is_empty();
        if !name.is_empty() && is_empty(&before) && after.as_ref().is_none_or(is_empty) {
            report.add_empty(name);
            continue;
        }
        has_results = true;
        let added = match after {
            Some(after) => report.add(name, &before, &after),
            None => report.add_alone(name, &before),
        };
        if name.is_empty() { added? } else { added.with_context(|| name.clone())? }
    }
    ensure!(has_results, "no platform has any statistics: every file is empty");
    Ok(())
}
