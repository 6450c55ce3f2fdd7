//! `shaderstat corpus`: describes corpora, and builds the public ones.

mod fetch;
mod inventory;

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_corpora::{Manifest, Options};

use super::table;
use crate::output::Status;
use shaderstat_common::note;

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
        Action::List { corpus } if corpus.is_empty() => print_public()?,
        Action::List { corpus } => inventory::print(&corpus)?,
        Action::Fetch { names } => fetch::all(&names)?,
    }
    Ok(Status::Done)
}

fn print_public() -> Result<()> {
    let mut rows = vec![["name", "fetched", "licence", "source"].map(String::from).to_vec()];
    for manifest in Manifest::public() {
        let fetched = manifest.fetched_shaders(&Options::default());
        let fetched = fetched.map_or("no".to_owned(), |shaders| shaders.to_string());
        let source = format!("{} ({})", manifest.description(), manifest.packages().join(", "));
        rows.push(vec![manifest.name().into(), fetched, manifest.licence().into(), source]);
    }
    table::print(&rows, 1..2)?;
    note!(
        "`shaderstat corpus fetch [NAME...]` builds them. Then a name is a CORPUS, and `public` is all that are fetched.",
    );
    Ok(())
}
