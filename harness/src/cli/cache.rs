//! `shaderstat cache`: shows and clears what is kept between runs.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use clap::ValueEnum;
use indicatif::HumanBytes;
use walkdir::WalkDir;

use crate::build;
use crate::cache::{self, Part};
use crate::output::{self, Status};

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
    #[command(visible_alias = "info", after_help = "Example:\n  shaderstat cache size")]
    Size,
    /// Remove what can be made again; fetched corpora stay
    #[command(after_help = "Example:\n  shaderstat cache clear results translations")]
    Clear {
        /// What to remove [default: all three]
        parts: Vec<Part>,
    },
}

pub fn execute(args: Args) -> Result<Status> {
    match args.action {
        None | Some(Action::Size) => show()?,
        Some(Action::Clear { parts }) => {
            let all = Part::value_variants().iter();
            for part in all.filter(|part| parts.is_empty() || parts.contains(part)) {
                let folder = part.folder()?;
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
    for part in Part::value_variants() {
        line(part.name(), size(&part.folder()?))?;
    }
    line("corpora", size(&folder.join("corpora")) + size(&folder.join("packages")))?;
    line("total", size(&folder))?;
    output::write(None, |out| out.write_all(text.as_bytes()))
}

fn size(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let found = entries.filter_map(|entry| entry.metadata().ok());
    found.filter(|found| found.is_file()).map(|file| file.len()).sum()
}

fn clear(part: Part, folder: &Path) -> Result<()> {
    if part != Part::Builds {
        return Ok(build::remove_folder(folder)?);
    }
    for recipe in fs::read_dir(folder).into_iter().flatten() {
        let recipe = recipe?.path();
        if recipe.is_dir() && !build::clear(&recipe)? {
            output::note!("note: kept what is in use of {}", recipe.display());
        }
    }
    Ok(())
}
