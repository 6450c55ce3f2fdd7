//! Compares the CPU time of the built-in compiler with RADV's, shader by shader.
//!
//! `cargo bench --bench radv -- [CORPUS]...`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use clap::Parser;
use shaderstat_reports::{Catalogue, Outcome, Table};

const SLOWEST_SHOWN: usize = 10;

#[derive(Parser)]
struct Args {
    /// Folders of shaders, absolute or from the root of the repository [default: the built-in corpus]
    corpus: Vec<PathBuf>,
    /// The built-in compiler's target
    #[arg(long, default_value = "v3d")]
    target: String,
    /// The family that RADV compiles for
    #[arg(long, default_value = "navi21")]
    family: String,
    /// How many times each shader is compiled on each side; the fastest counts
    #[arg(long, default_value = "1", value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// Give up on a shader after this many seconds
    #[arg(long, default_value = "60")]
    timeout: String,
    /// Measure this build of shaderstat
    #[arg(long, default_value = env!("CARGO_BIN_EXE_shaderstat"), hide_default_value = true)]
    program: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// A shader's name, and its content, which tells apart the stages of one file.
type Key = (String, String);

/// The CPU times of a shader that both compile, in milliseconds.
struct Times {
    name: String,
    is_graphics: bool,
    ours: f64,
    radv: f64,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let scratch = tempfile::tempdir()?;
    let files = ["ours.jsonl", "radv.jsonl"].map(|name| scratch.path().join(name));
    let mut fastest = [BTreeMap::new(), BTreeMap::new()];
    let mut tables = Vec::new();
    for _ in 0..args.rounds {
        compile(&args, &files)?;
        let read = |file: &PathBuf| Table::read(file, &Catalogue::builtin());
        tables = files.iter().map(read).collect::<Result<_, _>>()?;
        for (table, fastest) in tables.iter().zip(&mut fastest) {
            keep_fastest(table, fastest);
        }
    }
    for (name, (table, fastest)) in ["Built-in", "RADV"].iter().zip(tables.iter().zip(&fastest)) {
        let about = table.provenance();
        let [version, target] =
            [&about.version, &about.target].map(|it| it.as_deref().unwrap_or(""));
        let count = |outcome| table.rows().filter(|row| row.outcome == outcome).count();
        let (compiled, timed_out) = (fastest.len(), count(Outcome::TimedOut));
        println!("{name}: {version}, {target}: {compiled} shaders compile, {timed_out} time out");
    }
    let [ours, radv] = fastest;
    let both = radv.into_iter().filter_map(|(key, (radv, is_graphics))| {
        Some(Times { ours: ours.get(&key)?.0, name: key.0, is_graphics, radv })
    });
    summarise(both.collect())
}

/// One thread gives each shader to the two in turn, so they share the machine's moods.
fn compile(args: &Args, [ours, radv]: &[PathBuf; 2]) -> Result<()> {
    let mut command = Command::new(&args.program);
    command
        .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))
        .args(["compare", "-j1", "--no-cache", "--timeout", &args.timeout])
        .args(["--before", &format!("target={}", args.target)])
        .args(["--after", &format!("target=radv:{}", args.family), "--after", "pipelines=stages"])
        .args([Path::new("--save-before"), ours, Path::new("--save-after"), radv])
        .args(&args.corpus);
    let ended = command.output()?;
    // The report may well be refused, as it is of two GPUs. The results are saved before that.
    let stderr = String::from_utf8_lossy(&ended.stderr);
    ensure!(ours.exists() && radv.exists(), "{command:?} failed:\n{stderr}");
    Ok(())
}

/// One row of each compile carries the time of all of its variants.
fn keep_fastest(table: &Table, fastest: &mut BTreeMap<Key, (f64, bool)>) {
    for row in table.rows().filter(|row| row.outcome == Outcome::Compiled) {
        if let (Some(nanoseconds), Some(content)) = (row.cpu_ns, row.content_hash) {
            let is_graphics = row.stage != "compute";
            let time =
                &mut fastest.entry((row.shader, content)).or_insert((f64::MAX, is_graphics)).0;
            *time = time.min(nanoseconds as f64 / 1e6);
        }
    }
}

fn summarise(mut all: Vec<Times>) -> Result<()> {
    ensure!(!all.is_empty(), "no shader compiles on both");
    let line = |title: &str, ours: f64, radv: f64| {
        println!("{ours:12.2} {radv:12.2} {:7.3}  {title}", ours / radv);
    };
    println!("\n{:>12} {:>12} {:>7}", "ours, ms", "RADV, ms", "ratio");
    for (kind, is_graphics) in [("all", None), ("graphics", Some(true)), ("compute", Some(false))] {
        let chosen = |times: &&Times| is_graphics.is_none_or(|it| it == times.is_graphics);
        let group: Vec<_> = all.iter().filter(chosen).collect();
        let sum = |term: &dyn Fn(&Times) -> f64| group.iter().map(|times| term(times)).sum::<f64>();
        let count = group.len();
        if count > 0 {
            let mean = |logarithms: f64| (logarithms / count as f64).exp();
            let means = [sum(&|it| it.ours.ln()), sum(&|it| it.radv.ln())].map(mean);
            line(&format!("geometric mean, {kind} ({count})"), means[0], means[1]);
            line(&format!("total, {kind}"), sum(&|it| it.ours), sum(&|it| it.radv));
        }
    }
    let slower = all.iter().filter(|times| times.ours > times.radv).count();
    println!("\nOurs is slower on {slower} of {} shaders. Its slowest:", all.len());
    all.sort_by(|one, other| other.ours.total_cmp(&one.ours));
    for times in all.iter().take(SLOWEST_SHOWN) {
        line(&times.name, times.ours, times.radv);
    }
    Ok(())
}
