//! `shaderstat report`: compares saved results.
//!
//! Another command that ends in a report flattens [`Flags`], calls [`Flags::start`] before its slow
//! work, adds each platform's tables to the report, and hands that to [`Flags::print`].

mod flags;

use std::path::PathBuf;

use anyhow::{Context, Result};
use shaderstat_reports::{Catalogue, Table};

pub use flags::Flags;

use crate::Status;

/// Compare saved results, as Mesa's report scripts do
#[derive(clap::Args)]
pub struct Args {
    /// Results before the change; `-` is standard input
    before: PathBuf,
    /// Results after the change
    after: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let mut report = args.flags.start()?;
    let catalogue = catalogue()?;
    let before = Table::read(&args.before, &catalogue)?;
    let after = Table::read(&args.after, &catalogue)?;
    report.add("", &before, &after)?;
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
