//! `shaderstat list`: the targets, options and metrics that can be named.

use std::time::Duration;

use anyhow::Result;
use rayon::iter::Either;
use rayon::prelude::*;
use shaderstat_common::system::process::Limits;
use shaderstat_common::text::printable;
use shaderstat_compiler::{Description, Options};

use super::flags::DEFAULT_MEMORY_LIMIT;
use super::table;
use crate::output::Status;
use crate::side::{Config, DEFAULT_GPU, Launcher, Probe, Setting, Settings, SideSpec, mesa};
use shaderstat_common::note;

/// List the targets that work here, the built-in compiler's options, or the known metrics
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

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let row =
        |cells: &[&str]| Vec::from_iter(cells.iter().map(|cell| printable(cell).into_owned()));
    let (heading, rows): (&[&str], Vec<_>) = match args.subject {
        Subject::Targets => {
            let cells = |target: &Description| row(&[target.name, target.about, &target.values]);
            let mut rows: Vec<_> = Options::describe_targets().iter().map(cells).collect();
            rows.extend(
                working_drivers(config)
                    .iter()
                    .map(|[name, about, metrics]| row(&[name, about, metrics])),
            );
            (&["target", "what it is", "metrics"], rows)
        }
        Subject::Options => {
            let cells = |option: &Description| row(&[option.name, &option.values, option.about]);
            (
                &["option", "values, the default first", "effect"],
                Options::describe().iter().map(cells).collect(),
            )
        }
        Subject::Metrics => {
            let metrics = config.catalogue.describe().into_iter();
            let rows = metrics
                .map(|metric| row(&[&metric.name, metric.meaning, &metric.aliases.join(", ")]));
            (&["metric", "meaning", "other names"], rows.collect())
        }
    };
    table::print(&[vec![row(heading)], rows].concat(), 0..0)?;
    Ok(Status::Done)
}

/// Starts each driver on its default GPU. Gives a row of the table for each that answers,
/// and names the others on standard error.
fn working_drivers(config: Config) -> Vec<[String; 3]> {
    let limits = Limits { time: Duration::ZERO, memory: DEFAULT_MEMORY_LIMIT };
    let launcher = Launcher {
        config,
        verify: false,
        limits,
        identifies_files: false,
        builder: Default::default(),
    };
    let start = |target: &str| {
        let settings =
            [Setting::new(Setting::TARGET, target), Setting::new(Setting::MESA, mesa::INSTALLED)];
        let settings = Settings::new(&settings, &[]).ok()?;
        let spec =
            SideSpec::resolve(settings, &Default::default(), &Default::default(), &launcher.config);
        Some(
            launcher
                .start(spec.ok()?.compiler()?, None, Probe::default())
                .ok()?
                .identity
                .provenance,
        )
    };
    let (working, missing): (_, Vec<_>) =
        launcher.config.presets().into_par_iter().partition_map(|(name, driver)| {
            let target = format!("{name}:{DEFAULT_GPU}");
            let Some(known) = start(&target) else { return Either::Right(target) };
            let about = format!(
                "{} on {}",
                known.version.unwrap_or_default(),
                known.device.unwrap_or_default()
            );
            // The long list goes in the last column, which is not padded.
            let gpus = if driver.gpus.is_empty() { "" } else { "; its GPUs: " };
            Either::Left([
                target,
                about,
                format!("the driver's own{gpus}{}", driver.gpus.join(" ")),
            ])
        });
    if !missing.is_empty() {
        note!(
            "note: not installed: {}. Give one to --target to learn what it needs",
            missing.join(", ")
        );
    }
    working
}
