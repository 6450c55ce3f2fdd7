//! Measures each value of some settings against one base.

use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use shaderstat_reports::Sweep;

use crate::measure::{Design, Experiment};
use crate::output::Status;
use crate::side::{Kind, Setting};

/// The most values of a sweep, or points of a grid. The results of all are in memory together.
const MAX_POINTS: usize = 64;

/// One `--sweep KEY=A,B,C`.
#[derive(Clone, Debug)]
pub struct Axis {
    key: String,
    values: Vec<String>,
}

impl FromStr for Axis {
    type Err = anyhow::Error;

    /// `\,` is a comma inside a value.
    fn from_str(text: &str) -> Result<Self> {
        let Some((key, list)) =
            text.split_once('=').filter(|it| !it.0.is_empty() && !it.1.is_empty())
        else {
            bail!("a sweep needs a key and its values, as in registers=16,32,64");
        };
        // No argument can hold a zero byte.
        let list = list.replace("\\,", "\0");
        let values = Vec::from_iter(list.split(',').map(|value| value.replace('\0', ",")));
        ensure!(values.len() <= MAX_POINTS, "a sweep has at most {MAX_POINTS} values");
        for (index, value) in values.iter().enumerate() {
            ensure!(!value.is_empty() || key.starts_with("env."), "a value of {key} is empty");
            ensure!(!values[..index].contains(value), "{key} has the value `{value}` twice");
        }
        Ok(Self { key: key.to_owned(), values })
    }
}

/// Every way to choose one value of each axis.
pub struct Grid {
    pub keys: Vec<String>,
    /// Each has a value for each key. The last key changes fastest.
    points: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(axes: &[Axis]) -> Result<Self> {
        let count = axes.iter().map(|axis| axis.values.len()).fold(1, usize::saturating_mul);
        ensure!(count <= MAX_POINTS, "the grid has {count} points, and the limit is {MAX_POINTS}");
        let mut grid = Self { keys: Vec::new(), points: vec![Vec::new()] };
        for Axis { key, values } in axes {
            ensure!(
                !grid.keys.contains(key),
                "{key} is swept twice; give its values in one --sweep"
            );
            grid.keys.push(key.clone());
            let longer = |point: &Vec<String>| {
                Vec::from_iter(
                    values.iter().map(|it| [&point[..], std::slice::from_ref(it)].concat()),
                )
            };
            grid.points = grid.points.iter().flat_map(longer).collect();
        }
        Ok(grid)
    }

    /// Replaces the after side of a comparison with a side for each point.
    pub fn spread(&self, mut design: Design) -> Result<Design> {
        let (_, after) = design.sides.pop().expect("a comparison has two sides");
        if let Some(Setting { key, .. }) = after.iter().find(|it| self.keys.contains(&it.key)) {
            bail!("--sweep gives the values of {key}, so leave it out of --after");
        }
        for point in &self.points {
            let own = self.keys.iter().zip(point).map(|(key, value)| Setting::new(key, value));
            let name = Vec::from_iter(own.clone().map(|it| format!("{}={}", it.key, it.value)));
            design.sides.push((name.join(" "), after.iter().cloned().chain(own).collect()));
        }
        Ok(design)
    }
}

/// Fills a sweep from an experiment that `grid` has spread, and prints it.
pub fn run(
    experiment: &Experiment,
    grid: &Grid,
    mut sweep: Sweep,
    print: impl FnOnce(&Sweep) -> Result<()>,
) -> Result<Status> {
    let (session, started) = (experiment.session, experiment.start(experiment.probe)?);
    for side in started.iter().flat_map(|(_, sides)| sides) {
        if let Kind::Broken(why) = &side.kind {
            bail!("with {}: {why}", side.name.as_deref().unwrap_or_default());
        }
    }
    let measurement = session.measure(started, None, true)?;
    session.print_notes();
    measurement.name_problems();
    let write = || {
        for (platform, sides) in &measurement.platforms {
            let lines =
                grid.points.iter().zip(&sides[1..]).map(|(point, it)| (&point[..], &it.table));
            sweep.add(&platform.name, &sides[0].table, lines)?;
        }
        print(&sweep)
    };
    measurement.conclude(write())
}
