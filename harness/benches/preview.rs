//! Checks that `--preview` finds the sign of known changes in a tenth of the time, and soon finds a
//! regression again. No run has a cached result to start from.
//!
//! `cargo bench --bench preview -- ../shader-db/shaders`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The target, the flag that makes the change, and the metric that it is known for.
const CHANGES: [[&str; 3]; 3] = [
    ["v3d", "--before=sink-uniforms=off", "max-temps"],
    ["bifrost", "--before=pair-uniforms=components", "instructions"],
    ["freedreno:750", "--after=env.IR3_SHADER_DEBUG=nouboopt", "instructions"],
];

#[derive(Parser)]
struct Args {
    /// A folder of shaders, absolute or from the root of the repository
    corpus: PathBuf,
    /// Take only the change on this target
    #[arg(long, value_parser = CHANGES.map(|[target, ..]| target))]
    only: Option<String>,
    /// A cache for the benchmark alone, whose translations are kept and whose results are removed
    #[arg(long, default_value = concat!(env!("CARGO_TARGET_TMPDIR"), "/preview-cache"))]
    cache: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let cache = std::path::absolute(&args.cache)?;
    for [target, change, metric] in CHANGES {
        if args.only.as_deref().is_some_and(|only| only != target) {
            continue;
        }
        let compare = |preview: Option<f64>, keeps_history: bool| {
            forget(&cache, keeps_history)?;
            let mut command = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
            command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
            command.env("SHADERSTAT_CACHE", &cache).arg("compare").arg(&args.corpus);
            command.args(["--target", target, change]);
            command.args(preview.map(|seconds| format!("--preview={seconds}")));
            let (start, ended) = (Instant::now(), command.output()?);
            ensure!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
            Ok((String::from_utf8(ended.stdout)?, start.elapsed().as_secs_f64()))
        };
        // The first run also translates the shaders.
        if !target.contains(':') {
            compare(None, false)?;
        }
        let (whole, seconds) = compare(None, false)?;
        let truth = growth(&whole, metric).context("the report lacks the metric")?;
        println!("{target}: {metric} {truth:+.2}% in {seconds:.1} s");

        let (soon, took) = compare(Some(1.0), true)?;
        let (known, found) = (hurt(&whole), hurt(&soon));
        let again = known.intersection(&found).count();
        println!("  --preview 1 finds {again} of {} regressions again in {took:.2} s", known.len());

        for (when, keeps_history) in [("after that run", true), ("with no earlier run", false)] {
            let (report, took) = compare(Some(seconds / 10.0), keeps_history)?;
            println!("  a tenth of the time, {when}, in {took:.2} s");
            for set in report.split("preview (").skip(1) {
                let name = set.split(')').next().unwrap_or_default();
                let covers = set.lines().find_map(|line| line.split_once("it covers "));
                let figure = growth(set, metric).context("the preview lacks the metric")?;
                let sign = if figure * truth > 0.0 { "the same sign" } else { "NOT the same sign" };
                println!("    {name}: {figure:+.2}%, {sign}; {}", covers.unwrap_or_default().1);
            }
        }
    }
    Ok(())
}

fn forget(cache: &Path, keeps_history: bool) -> Result<()> {
    for entry in fs::read_dir(cache.join("results-v1")).into_iter().flatten() {
        let path = entry?.path();
        if path.is_dir() && !(keeps_history && path.ends_with("history")) {
            fs::remove_dir_all(path)?;
        }
    }
    Ok(())
}

/// The change of a metric's total, in percent.
fn growth(report: &str, metric: &str) -> Option<f64> {
    let (_, rest) = report.split_once(&format!("total {metric} in shared programs: "))?;
    let mut numbers = rest.split_whitespace().step_by(2).map(|word| word.parse::<f64>().ok());
    let (before, after) = (numbers.next()??, numbers.next()??);
    Some((after / before - 1.0) * 100.0)
}

/// The lines that name a row as worse in a metric.
fn hurt(report: &str) -> HashSet<&str> {
    report.lines().filter(|line| line.contains(" HURT:  ")).collect()
}
