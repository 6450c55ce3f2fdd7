//! `shaderstat compare --sweep`: a line for each value of a setting.

use anyhow::{Result, ensure};
use shaderstat_reports::Sweep;

use super::flags::{self, Scope, TwoSides};
use super::report;
use crate::measure::Experiment;
use crate::output::{self, Status};
use crate::side::Config;
use crate::tasks::sweep::{self, Axis, Grid};

/// The flags of `compare` that need exactly two sides, or shape a report that a sweep has not.
const OF_TWO_SIDES: &[&str] = &[
    "explain",
    "preview",
    "save_before",
    "save_after",
    "repeat",
    "shard",
    "gate",
    "policy",
    "expect_same_code",
    "style",
    "ignore_loops",
    "hide_table",
    "rel_changes",
    "abs_changes",
    "rel_small_changes",
    "affected",
    "affected_apps",
    "worst",
    "best",
    "no_code",
];

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Measure each of these values of a setting against the before side; repeat it for a grid of up to 64
    #[arg(long = "sweep", value_name = "KEY=A,B,C", conflicts_with_all = OF_TWO_SIDES)]
    pub axes: Vec<Axis>,
}

pub fn execute(
    axes: &[Axis],
    (flags, sides, scope): (&flags::Flags, &TwoSides, &Scope),
    report: &report::Flags,
    config: Config,
) -> Result<Status> {
    let (grid, outputs) = (Grid::new(axes)?, &report.shown.outputs);
    let (design, destinations) = (grid.spread(flags.design(Some(sides)))?, outputs.destinations()?);
    ensure!(
        destinations.iter().flat_map(|to| to.1).all(|format| Sweep::FORMATS.contains(&format)),
        "a sweep is plain text, markdown, html, csv or json"
    );
    outputs.reserve(&[])?;
    let sweep = Sweep::new(grid.keys.clone(), report.options()?, config.catalogue.clone());
    let session = flags.session(scope, None, config)?;
    sweep::run(&Experiment::new(&design, &session)?, &grid, sweep, |sweep| {
        destinations.iter().try_for_each(|&(path, format)| {
            output::write(path, |out| out.write_all(sweep.text_in(format).as_bytes()))
        })
    })
}
