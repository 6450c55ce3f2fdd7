//! `shaderstat history`: how the metrics moved over saved results of many revisions.

use std::path::PathBuf;

use anyhow::Result;
use clap::Arg;
use shaderstat_reports::History;

use super::report;
use crate::output::Status;
use crate::side::config::catalogue;
use crate::tasks::trend::{self, SavedFile};

/// The flags of a report that mean something for a history.
const SHARED_FLAGS: [&str; 10] = [
    "files",
    "repository",
    "output",
    "format",
    "anonymise",
    "measurements",
    "stats",
    "stage",
    "apps",
    "summary_only",
];

/// Plot saved results of many revisions, in the order of their commits
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat history nightly/*.jsonl -o trend.html",
    mut_args(only_if_shared)
)]
pub struct Args {
    /// Results of one revision each: a file, or a folder with a file for each platform
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A checkout that has the commits, which gives their order
    #[arg(long, value_name = "FOLDER")]
    repository: Option<PathBuf>,
    #[command(flatten)]
    report: report::Flags,
}

fn only_if_shared(flag: Arg) -> Arg {
    match SHARED_FLAGS.contains(&flag.get_id().as_str()) {
        true => flag,
        false => flag.hide(true).conflicts_with("files"),
    }
}

pub fn execute(args: Args) -> Result<Status> {
    let (outputs, catalogue) = (&args.report.outputs, catalogue()?);
    let mut history = History::new(args.report.options()?, catalogue.clone());
    outputs.history_destinations()?;
    if let Some(folder) = &args.repository {
        crate::build::Repository::holding(folder)?;
    }
    let mut files = Vec::new();
    for argument in &args.files {
        let (platforms, _) = report::platforms::find(argument, None)?;
        files.extend(platforms.into_iter().map(|platform| SavedFile {
            path: platform.before,
            argument: argument.clone(),
            name: platform.name,
        }));
    }
    outputs.reserve(&Vec::from_iter(files.iter().map(|file| file.path.as_path())))?;
    trend::add_files(&mut history, &files, &args.repository.unwrap_or(".".into()), &catalogue)?;
    outputs.print_history(&history)?;
    Ok(Status::Done)
}
