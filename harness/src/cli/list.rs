//! `shaderstat list`: the targets, options and metrics that can be named.

use anyhow::Result;
use shaderstat_common::text::printable;
use shaderstat_compiler::{Description, Options};

use super::table;
use crate::output::Status;
use crate::side::config::catalogue;

/// List the built-in compiler's targets or options, or the known metrics
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat list options")]
pub struct Args {
    /// What to list
    subject: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// What --target takes, with the metrics of each
    Targets,
    /// What --set, --before and --after take
    Options,
    /// What -m and --stats take, those of shaderstat.toml included
    Metrics,
}

pub fn execute(args: Args) -> Result<Status> {
    let row =
        |cells: &[&str]| Vec::from_iter(cells.iter().map(|cell| printable(cell).into_owned()));
    let (heading, rows): (&[&str], Vec<_>) = match args.subject {
        Subject::Targets => {
            let cells = |target: &Description| row(&[target.name, target.about, &target.values]);
            (
                &["target", "what it is", "metrics"],
                Options::describe_targets().iter().map(cells).collect(),
            )
        }
        Subject::Options => {
            let cells = |option: &Description| row(&[option.name, &option.values, option.about]);
            (
                &["option", "values, the default first", "effect"],
                Options::describe().iter().map(cells).collect(),
            )
        }
        Subject::Metrics => {
            let metrics = catalogue()?.describe().into_iter();
            let rows = metrics
                .map(|metric| row(&[&metric.name, metric.meaning, &metric.aliases.join(", ")]));
            (&["metric", "meaning", "other names"], rows.collect())
        }
    };
    table::print(&[vec![row(heading)], rows].concat(), 0..0)?;
    Ok(Status::Done)
}
