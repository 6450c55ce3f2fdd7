//! Whether the compiler got slower, from repeated compiles. The JSON form of [`CompileTime`] is part
//! of the `json` format, so no field may be renamed or removed.

mod samples;
mod wording;

pub use samples::{CompileCost, CompileTimes};

use crate::compare::{BEFORE, Comparison};
use crate::statistics::{Interval, PairedSample, PairedSum, discovery_threshold};
use crate::text::printable;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// How many of the shaders that moved most are named.
const LISTED: usize = 10;

/// One platform's change in compile time.
#[derive(Clone, Debug, Serialize)]
pub struct CompileTime {
    pub repeats: usize,
    pub shaders: usize,
    /// The shaders that both sides compiled, but that have no time for some repeat.
    pub shaders_not_timed: usize,
    /// Whether each time is that of a whole process.
    pub includes_start_up: bool,
    pub cpu_seconds: Measure,
    /// Only if every compile counted them.
    pub retired_instructions: Option<Measure>,
}

/// The change in one measure of the compiler's work.
#[derive(Clone, Debug, Serialize)]
pub struct Measure {
    #[serde(skip)]
    pub unit: Unit,
    pub total: Estimate,
    pub applications: Vec<NamedEstimate>,
    /// Of the jobs whose intervals exclude zero, those that are furthest from it.
    pub moved_most: Vec<NamedEstimate>,
}

/// What a measure counts, with the name that a policy gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Unit {
    #[default]
    #[serde(rename = "cpu")]
    CpuSeconds,
    #[serde(rename = "instructions")]
    RetiredInstructions,
}

/// The cost of compiling some jobs once on each side.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub before: f64,
    pub after: f64,
    /// The change as a fraction. The ends of its 95% interval are fractions too.
    pub change: f64,
    pub interval: Interval,
}

/// An application or a job.
#[derive(Clone, Debug, Serialize)]
pub struct NamedEstimate {
    pub name: String,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Whether it stands out even though all of the applications, or all of the jobs, were tried.
    pub beyond_chance: bool,
}

impl CompileTime {
    /// Covers the jobs that have a pair in the comparison. There is none if no such job was timed.
    pub fn new(comparison: &Comparison, times: &CompileTimes, lists_jobs: bool) -> Option<Self> {
        times.jobs.first()?;
        let (table, applications) = (comparison.tables[BEFORE], comparison.applications());
        let pairs = comparison.rows.pairs.iter();
        let rows: HashMap<&str, u32> =
            pairs.map(|pair| (table.shader(pair.before), pair.before)).collect();
        let jobs: Vec<_> = times.jobs.iter().filter(|job| rows.contains_key(&*job.name)).collect();
        let measure = |unit: Unit| {
            let mut by_application: BTreeMap<&str, Vec<&PairedSample>> = BTreeMap::new();
            let samples: Vec<_> = jobs.iter().map(|job| job.sample(unit)).collect::<Option<_>>()?;
            for (job, sample) in jobs.iter().zip(&samples) {
                let application = applications.of(comparison.tables, BEFORE, rows[&*job.name]);
                by_application.entry(&applications.names[application]).or_default().push(sample);
            }
            let each_job = jobs.iter().zip(&samples).filter(|_| lists_jobs).map(|(job, sample)| {
                (comparison.naming.shader(&job.name), PairedSum::of(&[sample]))
            });
            let each_application =
                by_application.iter().map(|(name, all)| (name, PairedSum::of(all)));
            Some(Measure {
                unit,
                total: PairedSum::of(&Vec::from_iter(&samples)).into(),
                applications: parts(each_application.collect()),
                moved_most: moved_most(parts(each_job.collect())),
            })
        };
        Some(Self {
            repeats: jobs.first()?.costs.len(),
            shaders: jobs.len(),
            shaders_not_timed: rows.len()
                - HashSet::from_iter(jobs.iter().map(|job| &job.name)).len(),
            includes_start_up: times.includes_start_up,
            cpu_seconds: measure(Unit::CpuSeconds)?,
            retired_instructions: measure(Unit::RetiredInstructions),
        })
    }

    pub fn measures(&self) -> impl Iterator<Item = &Measure> {
        [&self.cpu_seconds].into_iter().chain(&self.retired_instructions)
    }
}

fn parts(sums: Vec<(impl AsRef<str>, PairedSum)>) -> Vec<NamedEstimate> {
    let threshold = discovery_threshold(sums.iter().map(|(_, sum)| sum.p_value()));
    let part = |(name, sum): &(_, PairedSum)| NamedEstimate {
        name: printable(AsRef::as_ref(name)).into(),
        estimate: (*sum).into(),
        beyond_chance: threshold.is_some_and(|threshold| sum.p_value() <= threshold),
    };
    sums.iter().map(part).collect()
}

fn moved_most(mut jobs: Vec<NamedEstimate>) -> Vec<NamedEstimate> {
    jobs.retain(|job| job.estimate.least_change() > 0.0);
    jobs.sort_by(|a, b| {
        let by_size = b.estimate.least_change().total_cmp(&a.estimate.least_change());
        b.beyond_chance.cmp(&a.beyond_chance).then(by_size)
    });
    jobs.truncate(LISTED);
    jobs
}

impl From<PairedSum> for Estimate {
    fn from(sum: PairedSum) -> Self {
        Self {
            before: sum.before,
            after: sum.after,
            change: sum.change(),
            interval: sum.interval(),
        }
    }
}

impl Estimate {
    /// How far the interval is from zero, on a scale where a halving equals a doubling.
    pub fn least_change(&self) -> f64 {
        self.interval.low.ln_1p().max(-self.interval.high.ln_1p()).max(0.0)
    }
}
