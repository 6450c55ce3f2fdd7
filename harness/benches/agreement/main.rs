//! Measures how well a target of the built-in compiler agrees with the Mesa driver that it models,
//! on counts and on what a change does to them.
//!
//! `cargo bench --bench agreement -- MODEL CORPUS... [--before SETTING]... [--after SETTING]...`

mod models;
mod ranks;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use shaderstat_reports::{Catalogue, Outcome, Row, Table, Value};

use models::{MODELS, common_stage};
use ranks::{correlation, ranks};

#[derive(Parser)]
struct Args {
    /// A target of the built-in compiler
    #[arg(value_parser = PossibleValuesParser::new(MODELS.iter().map(|model| model.name)))]
    model: String,
    /// Folders of shaders, absolute or from the root of the repository
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// A setting for the driver without the change, such as mesa=PATH, rev=REV or results=FILE.
    /// With none, only counts are compared
    #[arg(long, value_name = "KEY=VALUE")]
    before: Vec<String>,
    /// A setting for the driver with the change [default: the installed driver]
    #[arg(long, value_name = "KEY=VALUE")]
    after: Vec<String>,
    /// Compile only the shaders whose names match
    #[arg(long, value_name = "GLOB")]
    filter: Vec<String>,
    /// How many of the rows that disagree most are listed for each metric
    #[arg(long, default_value = "5")]
    worst: usize,
    /// Measure this build of shaderstat
    #[arg(long, default_value = env!("CARGO_BIN_EXE_shaderstat"), hide_default_value = true)]
    program: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// The rows that compiled, by shader, stage and variant.
type Rows = BTreeMap<String, Row>;

/// One metric of one compiler, for each shared row.
struct Counts {
    before: Option<Vec<f64>>,
    after: Vec<f64>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let model = MODELS.iter().find(|model| model.name == args.model).context("no such model")?;
    let has_change = !args.before.is_empty();
    let ours = |side: usize| args.rows(model.name, &[model.change[side].to_owned()]);
    let ours = (has_change.then(|| ours(0)).transpose()?, ours(1)?);
    let theirs = |settings| args.rows(model.driver, settings);
    let theirs = (has_change.then(|| theirs(&args.before)).transpose()?, theirs(&args.after)?);

    let all = [ours.0.as_ref(), theirs.0.as_ref(), Some(&theirs.1)];
    let is_shared = |name: &&String| all.iter().flatten().all(|rows| rows.contains_key(*name));
    let shared: Vec<&String> = ours.1.keys().filter(is_shared).collect();
    ensure!(!shared.is_empty(), "the model and the driver have no row in common");
    let [own, other] = [&ours.1, &theirs.1].map(|rows| rows.len() - shared.len());
    println!(
        "{} against {}, on the {} rows that both have.",
        model.name,
        model.driver,
        shared.len()
    );
    println!("Left out: {own} rows of the model, and {other} of the driver.\n");
    println!(
        "| metric | rank correlation of counts | of each row's change | our total | the driver's |"
    );
    println!("|---|--:|--:|--:|--:|");
    let mut lists = String::new();
    for &(metric, their_names) in model.metrics {
        let ours = Counts::new(&ours, &shared, &[metric])?;
        let theirs = Counts::new(&theirs, &shared, their_names)?;
        let changes = ours.changes().zip(theirs.changes());
        let shown = |value: Option<f64>| value.map_or("-".into(), |value| format!("{value:.2}"));
        println!(
            "| {metric} | {} | {} | {} | {} |",
            shown(correlation(&ours.after, &theirs.after)),
            shown(changes.as_ref().and_then(|(ours, theirs)| correlation(ours, theirs))),
            ours.total_change(),
            theirs.total_change(),
        );
        let counts = (ours.after, theirs.after);
        lists += &worst(metric, &shared, &counts, args.worst);
        lists.extend(
            changes.map(|it| worst(&format!("the change of {metric}"), &shared, &it, args.worst)),
        );
    }
    print!("{lists}");
    Ok(())
}

impl Args {
    fn rows(&self, target: &str, settings: &[String]) -> Result<Rows> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let scratch = tempfile::tempdir()?;
        let mut file = scratch.path().join("results.jsonl");
        if let Some(saved) = settings.iter().find_map(|setting| setting.strip_prefix("results=")) {
            ensure!(settings.len() == 1, "saved results take no other setting");
            file = root.join(saved);
        } else {
            let mut command = Command::new(&self.program);
            command.current_dir(root).args(["run", "--target", target, "-o"]).arg(&file);
            command.args(settings.iter().flat_map(|setting| ["--set", setting]));
            command.args(self.filter.iter().flat_map(|filter| ["--filter", filter]));
            let ended = command.args(&self.corpus).output()?;
            let stderr = String::from_utf8_lossy(&ended.stderr);
            ensure!(ended.status.success(), "{command:?} failed:\n{stderr}");
        }
        let name = |row: &Row| {
            let name = format!("{} {} {}", row.shader, common_stage(&row.stage), row.variant);
            name.trim_end().to_owned()
        };
        let table = Table::read(&file, &Catalogue::builtin())?;
        let compiled = table.rows().filter(|row| row.outcome == Outcome::Compiled);
        Ok(compiled.map(|row| (name(&row), row)).collect())
    }
}

impl Counts {
    fn new(
        (before, after): &(Option<Rows>, Rows),
        shared: &[&String],
        names: &[&str],
    ) -> Result<Self> {
        let column = |rows: &Rows| -> Result<Vec<f64>> {
            let value = |&name: &&String| {
                let found =
                    rows[name].metrics.iter().find(|(own, _)| names.contains(&own.as_str()));
                match found.map(|(_, value)| value) {
                    Some(&Value::Unsigned(count)) => Ok(count as f64),
                    Some(&Value::Decimal(count)) => Ok(count),
                    _ => bail!("{name} has no count of {}", names[0]),
                }
            };
            shared.iter().map(value).collect()
        };
        Ok(Self { before: before.as_ref().map(column).transpose()?, after: column(after)? })
    }

    fn changes(&self) -> Option<Vec<f64>> {
        let pairs = self.after.iter().zip(self.before.as_ref()?);
        Some(pairs.map(|(after, before)| after - before).collect())
    }

    fn total_change(&self) -> String {
        let before = self.before.as_ref().map(|counts| counts.iter().sum::<f64>());
        let ratio = before.filter(|&sum| sum > 0.0).map(|sum| self.after.iter().sum::<f64>() / sum);
        ratio.map_or("-".into(), |ratio| format!("{:+.2}%", 100.0 * (ratio - 1.0)))
    }
}

/// Lists the rows whose two ranks are farthest apart.
fn worst(
    what: &str,
    names: &[&String],
    (ours, theirs): &(Vec<f64>, Vec<f64>),
    count: usize,
) -> String {
    let gaps = ranks(ours).into_iter().zip(ranks(theirs)).map(|(a, b)| (a - b).abs());
    let mut gaps: Vec<(usize, f64)> = gaps.enumerate().collect();
    gaps.sort_by(|a, b| b.1.total_cmp(&a.1));
    let line =
        |&(at, _): &(usize, f64)| format!("{:10.2} {:10.2}  {}\n", ours[at], theirs[at], names[at]);
    let lines: String = gaps.iter().take(count).map(line).collect();
    format!("\n{:>10} {:>10}  rows that disagree most on {what}\n{lines}", "ours", "driver's")
}
