//! `shaderstat list`: the targets, options and metrics that can be named.

use std::time::Duration;

use anyhow::Result;
use rayon::prelude::*;
use shaderstat_common::system::process::Limits;
use shaderstat_common::text::printable;
use shaderstat_compiler::{Description, Options};

use super::flags::DEFAULT_MEMORY_LIMIT;
use super::table;
use crate::output::{self, Status};
use crate::side::config::catalogue;
use crate::side::{DEFAULT_GPU, Setting, SideOptions, Spec, mesa, targets};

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

pub fn execute(args: Args) -> Result<Status> {
    let row =
        |cells: &[&str]| Vec::from_iter(cells.iter().map(|cell| printable(cell).into_owned()));
    let (heading, rows): (&[&str], Vec<_>) = match args.subject {
        Subject::Targets => {
            let cells = |target: &Description| row(&[target.name, target.about, &target.values]);
            let mut rows: Vec<_> = Options::describe_targets().iter().map(cells).collect();
            rows.extend(
                working_drivers()?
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
            let metrics = catalogue()?.describe().into_iter();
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
fn working_drivers() -> Result<Vec<[String; 3]>> {
    let options = SideOptions {
        verify: false,
        wants_code: false,
        limits: Limits { time: Duration::ZERO, memory: DEFAULT_MEMORY_LIMIT },
        uses_cache: false,
        is_sharded: false,
        builder: Default::default(),
    };
    let start = |(name, definition): (String, _)| {
        let target = format!("{name}:{DEFAULT_GPU}");
        let spec = Spec::new(
            &[Setting::new(Setting::TARGET, &target)],
            &[Setting::new(Setting::MESA, mesa::INSTALLED)],
        );
        (target, definition, spec.and_then(|spec| options.sides(vec![(None, spec)])))
    };
    let (mut working, mut missing) = (Vec::new(), Vec::new());
    for (target, definition, sides) in
        targets::presets()?.into_par_iter().map(start).collect::<Vec<_>>()
    {
        let Some(compiler) = sides.iter().flatten().find_map(|side| side.compiler()) else {
            missing.push(target);
            continue;
        };
        let (version, device) =
            (compiler.provenance.version.clone(), compiler.provenance.run().device);
        let about = format!("{} on {}", version.unwrap_or_default(), device.unwrap_or_default());
        let gpus =
            definition.driver.map(|driver| driver.gpus.join(" ")).filter(|gpus| !gpus.is_empty());
        // The long list goes in the last column, which is not padded.
        let gpus = gpus.map(|gpus| format!("; its GPUs: {gpus}")).unwrap_or_default();
        working.push([target, about, format!("the driver's own{gpus}")]);
    }
    if !missing.is_empty() {
        output::note!(
            "note: not installed: {}. Give one to --target to learn what it needs",
            missing.join(", ")
        );
    }
    Ok(working)
}
