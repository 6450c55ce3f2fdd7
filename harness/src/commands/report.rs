//! `shaderstat report`: compares saved results.
//!
//! Another command that ends in a report flattens [`Flags`], calls [`Flags::start`] before its slow
//! work, adds each platform's tables to the report, and hands that to [`Flags::print`].

mod flags;
mod platforms;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_reports::{Catalogue, Table};

pub use flags::Flags;

use crate::Status;

/// Compare saved results, as Mesa's report scripts do
#[derive(clap::Args)]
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
    let (before, after) = (args.before.as_path(), args.after.as_deref());
    let stdin = Path::new("-");
    ensure!(
        (before, after) != (stdin, Some(stdin)),
        "only one side can come from standard input"
    );
    let mut report = args.flags.start()?;
    let catalogue = catalogue()?;
    let read = |path: &Path| Table::read(path, &catalogue);
    for platform in platforms::find(before, after)? {
        let (before, after) = rayon::join(
            || read(&platform.before),
            || platform.after.as_deref().map(read),
        );
        let (before, name) = (before?, &platform.name);
        let added = match after.transpose()? {
            Some(after) => report.add(name, &before, &after),
            None => report.add_alone(name, &before),
        };
        if name.is_empty() {
            added?
        } else {
            added.with_context(|| name.clone())?
        }
    }
    args.flags.print(&report)?;
    Ok(Status::Done)
}

/// The built-in metrics, and those of the `shaderstat.toml` in this folder or above it.
pub fn catalogue() -> Result<Catalogue> {
    let mut catalogue = Catalogue::builtin();
    let here = std::env::current_dir().context("cannot find the current folder")?;
    let mut paths = here
        .ancestors()
        .map(|folder| folder.join("shaderstat.toml"));
    if let Some(path) = paths.find(|path| path.is_file()) {
        let context = || format!("cannot read {}", path.display());
        let document = std::fs::read_to_string(&path).with_context(context)?;
        catalogue.extend(&document).with_context(context)?;
    }
    Ok(catalogue)
}
