//! Measures how well a target of the built-in compiler agrees with the Mesa driver that it models,
//! on counts and on what a change does to them.
//!
//! `cargo bench --bench agreement -- MODEL CORPUS... [--before SETTING]... [--after SETTING]...`

mod models;
mod ranks;
mod table;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::PossibleValuesParser;
use shaderstat_reports::{Catalogue, Outcome, Row, Table};

use models::{MODELS, common_stage};
use table::{Rows, count, report};

#[derive(Parser)]
struct Args {
    /// A target of the built-in compiler, or one feature of it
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

fn main() -> Result<()> {
    let args = Args::parse();
    let model = MODELS.iter().find(|model| model.name == args.model).context("no such model")?;
    let has_change = !args.before.is_empty();
    let ours = |side: usize| args.rows(model.target, &[model.change[side].to_owned()]);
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
        model.target,
        model.driver,
        shared.len()
    );
    println!("Left out: {own} rows of the model, and {other} of the driver.");
    if !model.parts_by_loops {
        return report(model, &ours, &theirs, &shared, args.worst);
    }
    // The source decides, since two compilers unroll different loops.
    let rolled = args.rows("v3d", &["unroll=off".to_owned()])?;
    let has_loops = |name: &&String| Some(count(rolled.get(*name)?, "loops")? > 0.0);
    for (wanted, title) in [(false, "without"), (true, "with")] {
        let part: Vec<_> =
            shared.iter().copied().filter(|it| has_loops(it) == Some(wanted)).collect();
        println!("\nThe {} rows {title} loops:", part.len());
        report(model, &ours, &theirs, &part, args.worst)?;
    }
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
