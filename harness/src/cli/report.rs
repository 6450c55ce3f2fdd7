//! `shaderstat report`: compares saved results.

mod flags;
mod outputs;

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_reports::Report;

pub use flags::{Flags, Shown};
pub use outputs::Outputs;

use crate::output::Status;
use crate::side::Config;
use crate::tasks::saved;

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

pub fn execute(Args { before, after, flags }: Args, config: Config) -> Result<Status> {
    let (mut report, outputs) =
        (Report::new(flags.options()?, config.catalogue.clone()), &flags.shown.outputs);
    saved::add_files(&mut report, &before, after.as_deref(), &config.catalogue, |it| {
        outputs.reserve(it)
    })?;
    outputs.print(&report).map(|()| Status::Done)
}
