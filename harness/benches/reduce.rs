//! Reduces the shaders that a change hurts most, and checks that each result still shows it.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

#[derive(Parser)]
struct Args {
    /// Folders or files of shaders [default: the built-in corpus]
    corpus: Vec<String>,
    #[arg(short, long, default_value = "instructions")]
    metric: String,
    /// `spv`, or the extension of the sources
    #[arg(long, default_value = "spv")]
    extension: String,
    /// The seconds that each reduction may take
    #[arg(long, default_value = "100")]
    budget: String,
    /// The program to run, if not the one that is built with this benchmark
    #[arg(long, default_value = env!("CARGO_BIN_EXE_shaderstat"))]
    program: String,
    /// The flags that make the two sides
    #[arg(last = true, required = true)]
    sides: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse_from(std::env::args().filter(|word| word != "--bench"));
    let folder = tempfile::tempdir()?;
    let result = folder.path().join("small").with_extension(&args.extension);
    let (mut names, mut shares) = (args.hurt(&args.corpus)?, Vec::new());
    names.sort();
    names.dedup();
    for name in &names {
        let (start, mut command) = (Instant::now(), args.command("reduce"));
        command.arg(name).args(&args.corpus).args(["--budget", &args.budget, "-o"]).arg(&result);
        let printed = run(&mut command)?;
        let seconds = start.elapsed().as_secs_f64();
        let original = printed.split_once(" -> ").and_then(|(head, _)| head.rsplit(' ').next());
        let original: u64 = original.context("reduce printed no size")?.parse()?;
        let bytes = result.metadata()?.len();
        ensure!(!args.hurt(&[&result])?.is_empty(), "{name} is no longer worse");
        if args.extension == "spv" {
            run(Command::new("spirv-val")
                .args(["--target-env", "vulkan1.3", "--scalar-block-layout"])
                .arg(&result))?;
        }
        shares.push(bytes as f64 * 100.0 / original as f64);
        println!(
            "{original:>8} -> {bytes:>6} bytes {:>5.1}% {seconds:>4.0} s  {name}",
            shares[shares.len() - 1]
        );
    }
    ensure!(!shares.is_empty(), "no shader is worse");
    shares.sort_by(f64::total_cmp);
    let median = (shares[(shares.len() - 1) / 2] + shares[shares.len() / 2]) / 2.0;
    println!("the median of {} is {median:.1}% of the original", shares.len());
    Ok(())
}

impl Args {
    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args([name, "-m", &self.metric]).args(&self.sides);
        command
    }

    /// The names of the ten most HURT rows.
    fn hurt(&self, corpus: &[impl AsRef<Path>]) -> Result<Vec<String>> {
        let mut command = self.command("compare");
        command.arg("--format=json").args(corpus.iter().map(AsRef::as_ref));
        let report: Value = serde_json::from_str(&run(&mut command)?)?;
        let rows =
            report["platforms"][0]["metrics"][0]["most_hurt"].as_array().into_iter().flatten();
        Ok(rows.filter_map(|row| Some(row["shader"].as_str()?.to_owned())).collect())
    }
}

fn run(command: &mut Command) -> Result<String> {
    let ended = command.output()?;
    ensure!(ended.status.success(), "{command:?}: {}", String::from_utf8_lossy(&ended.stderr));
    Ok(String::from_utf8(ended.stdout)?)
}
