//! `shaderstat corpus`: describes corpora, and builds the public ones.

mod applications;
mod fetch;
mod inventory;
mod offer;

use std::path::PathBuf;

use anyhow::Result;

use crate::Status;

/// Describe a corpus, or get public ones
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat corpus fetch\n  shaderstat run public")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show the applications, stages, sizes and duplicates of a corpus
    #[command(after_help = "Example:\n  shaderstat corpus list shader-db/shaders")]
    List {
        /// Folders or files of shaders, fetched corpora, or `starter` [default: show the public corpora on offer]
        corpus: Vec<PathBuf>,
    },
    /// Build public corpora in your cache, through cargo, npm and apt-get
    #[command(after_help = "Example:\n  shaderstat corpus fetch webrender vello")]
    Fetch {
        /// Names from `corpus list`, or .toml manifests of your own [default: every public corpus]
        #[arg(value_name = "NAME")]
        names: Vec<PathBuf>,
    },
}

pub fn execute(args: Args) -> Result<Status> {
    match args.action {
        Action::List { corpus } if corpus.is_empty() => offer::print()?,
        Action::List { corpus } => inventory::print(&corpus)?,
        Action::Fetch { names } => fetch::all(&names)?,
    }
    Ok(Status::Done)
}

fn progress_bar(shaders: usize) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} shaders")
        .expect("the template is valid");
    indicatif::ProgressBar::new(shaders as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
