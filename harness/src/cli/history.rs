//! `shaderstat history`: how the metrics moved over saved results of many revisions.

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_reports::History;

use super::report;
use crate::output::Status;
use crate::side::Config;
use crate::tasks::history::{self, SavedFile};
use crate::tasks::saved;

/// Plot saved results of many revisions, in the order of their commits
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat history nightly/*.jsonl -o trend.html")]
pub struct Args {
    /// Results of one revision each: a file, or a folder with a file for each platform
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A checkout that has the commits, which gives their order
    #[arg(long, value_name = "FOLDER")]
    repository: Option<PathBuf>,
    #[command(flatten)]
    report: report::Shown,
}

pub fn execute(args: Args, Config { catalogue, .. }: Config) -> Result<Status> {
    let outputs = &args.report.outputs;
    let mut history = History::new(args.report.options()?, catalogue.clone());
    outputs.history_destinations()?;
    if let Some(folder) = &args.repository {
        shaderstat_build::Repository::holding(folder)?;
    }
    let mut files = Vec::new();
    for argument in &args.files {
        let (platforms, _) = saved::find(argument, None)?;
        files.extend(platforms.into_iter().map(|platform| SavedFile {
            path: platform.before,
            argument: argument.clone(),
            name: platform.name,
        }));
    }
    outputs.reserve(&Vec::from_iter(files.iter().map(|file| file.path.as_path())))?;
    history::add_files(&mut history, &files, &args.repository.unwrap_or(".".into()), &catalogue)?;
    outputs.print_history(&history)?;
    Ok(Status::Done)
}
