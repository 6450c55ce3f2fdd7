//! `shaderstat cache`: shows and clears what is kept between runs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use indicatif::HumanBytes;
use shaderstat_common::text::printable;

use crate::cache::{self, CacheFolder};
use crate::output::{self, Status};
use shaderstat_build::{self as build, size};
use shaderstat_common::note;

/// Show the size of the cache, or clear it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat cache\n  shaderstat cache clear builds")]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show where the cache is and how large; the default
    #[command(after_help = "Example:\n  shaderstat cache size")]
    Size,
    /// Remove what can be made again; fetched corpora stay
    #[command(after_help = "Example:\n  shaderstat cache clear results translations")]
    Clear {
        /// What to remove [default: all three]
        parts: Vec<CacheFolder>,
    },
}

pub fn execute(args: Args) -> Result<Status> {
    match args.action {
        None | Some(Action::Size) => show()?,
        Some(Action::Clear { parts }) => {
            let all = CacheFolder::value_variants().iter();
            for part in all.filter(|part| parts.is_empty() || parts.contains(part)) {
                let folder = part.path()?;
                clear(*part, &folder)
                    .with_context(|| format!("cannot clear {}", folder.display()))?;
            }
        }
    }
    Ok(Status::Done)
}

fn show() -> Result<()> {
    let folder = cache::folder()?;
    let mut text = format!("{}\n", folder.display());
    let mut line =
        |name: &str, bytes| writeln!(text, "{name:<14}{:>12}", HumanBytes(bytes).to_string());
    for part in CacheFolder::value_variants() {
        line(part.name(), size(&part.path()?))?;
    }
    line("corpora", size(&folder.join("corpora")) + size(&folder.join("packages")))?;
    line("total", size(&folder))?;
    let workspaces = build::workspaces(&CacheFolder::Builds.path()?);
    if !workspaces.is_empty() {
        writeln!(text, "\nbuilds, which may take {}:", HumanBytes(build::limit()?))?;
    }
    for workspace in workspaces {
        let (bytes, revisions) = (HumanBytes(workspace.bytes).to_string(), workspace.revisions);
        writeln!(text, "{bytes:>12}  {revisions:>3} kept  {}", printable(&workspace.about))?;
    }
    output::write(None, |out| out.write_all(text.as_bytes()))
}

fn clear(part: CacheFolder, folder: &Path) -> Result<()> {
    if part != CacheFolder::Builds {
        return Ok(build::remove_folder(folder)?);
    }
    for recipe in fs::read_dir(folder).into_iter().flatten() {
        let recipe = recipe?.path();
        if recipe.is_dir() && !build::clear(&recipe)? {
            note!("note: kept what is in use of {}", recipe.display());
        }
    }
    Ok(())
}
