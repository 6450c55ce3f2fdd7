//! Measures the built-in compiler on a corpus, and the harness with a worker that does nothing.
//!
//! `cargo bench --bench speed -- [CORPUS]...`

mod growth;
mod idle;
mod measure;
mod sleepers;
#[path = "../../tests/mock/spirv.rs"]
mod spirv;
mod variants;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Result, ensure};
use clap::Parser;
use shaderstat_reports::{Catalogue, Outcome, Table};

/// With this set, the benchmark is `shaderstat` with the idle worker linked in.
const AS_PROGRAM: &str = "BE_SHADERSTAT";

#[derive(Parser)]
struct Args {
    /// Folders of shaders, absolute or from the root of the repository [default: the built-in corpus]
    corpus: Vec<PathBuf>,
    /// How many times each timing is taken; the fastest counts
    #[arg(long, default_value = "3", value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// How many files the idle worker is given
    #[arg(long, default_value = "100000")]
    files: usize,
    /// How many variants of the corpus's shaders are compared
    #[arg(long, default_value = "20000")]
    variants: usize,
    /// Take only one set of figures
    #[arg(long, value_parser = ["compiler", "growth", "harness", "sleepers", "variants"])]
    only: Option<String>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<ExitCode> {
    if env::var_os(AS_PROGRAM).is_some() {
        return Ok(shaderstat::main(idle::serve));
    }
    let args = Args::parse();
    let scratch = tempfile::tempdir()?;
    let wants = |set: &str| args.only.as_deref().is_none_or(|only| only == set);
    if wants("compiler") {
        compiler(&args, scratch.path())?;
    }
    if wants("growth") {
        growth::print(args.rounds, scratch.path())?;
    }
    if wants("harness") {
        harness(&args, scratch.path())?;
    }
    if wants("sleepers") {
        sleepers::print(args.rounds, scratch.path())?;
    }
    if wants("variants") {
        variants::print(&args.corpus, args.variants, scratch.path())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn compiler(args: &Args, scratch: &Path) -> Result<()> {
    let shaderstat = |arguments: &[&str], output: &Path| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
        command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
        command.args(arguments).arg("--no-cache").args(&args.corpus).arg("-o").arg(output);
        command
    };
    let results = scratch.join("results.jsonl");
    let run = |jobs| shaderstat(&["run", jobs], &results);
    // The run on one core comes last, so its results are the ones read below.
    let [two, one] = measure::fastest(args.rounds, [run("-j2"), run("-j1")])?;

    let table = Table::read(&results, &Catalogue::builtin())?;
    let mut times: Vec<_> = table
        .rows()
        .filter(|row| row.outcome == Outcome::Compiled)
        .filter_map(|row| Some((row.cpu_ns?, row.shader)))
        .collect();
    times.sort();
    let milliseconds = |nanoseconds: u64| nanoseconds as f64 / 1e6;
    let (worst, slowest) = &times[times.len() - 1];
    println!("Built-in compiler: {} of {} shaders compile", times.len(), table.len());
    println!("  CPU time, median   {:.2} ms", milliseconds(times[times.len() / 2].0));
    println!("  CPU time, worst    {:.0} ms, {slowest}", milliseconds(*worst));
    // A shader that timed out has no time, and would be the worst.
    let timed_out = table.rows().filter(|row| row.outcome == Outcome::TimedOut);
    println!("  timed out          {}", timed_out.count());
    println!("  run -j1            {one:.2} s");
    println!("  run -j2            {two:.2} s, {:.2} times as fast", one / two);
    let compare = ["compare", "-j2", "--before", "sink-uniforms=off"];
    print_memory(shaderstat(&compare, &scratch.join("report.txt")))
}

fn harness(args: &Args, scratch: &Path) -> Result<()> {
    const FILE_BYTES: usize = 8192;
    for index in 0..args.files {
        let folder = scratch.join(format!("shaders/application-{}", index / 1000));
        fs::create_dir_all(&folder)?;
        // Identical shaders would be compiled only once.
        let module = spirv::module(&format!("main{index}"), FILE_BYTES);
        fs::write(folder.join(format!("{index}.spv")), module)?;
    }
    let program = env::current_exe()?;
    let shaderstat = |arguments: &str| {
        let mut command = Command::new(&program);
        command.env(AS_PROGRAM, "1").current_dir(scratch);
        command.args(arguments.split(' ')).arg("--no-cache");
        command
    };
    let run = |jobs| shaderstat(&format!("run shaders -o results.jsonl -j{jobs}"));
    let seconds = measure::fastest(args.rounds, [run(1), run(2)])?;
    let table = Table::read(&scratch.join("results.jsonl"), &Catalogue::builtin())?;
    let compiled = table.rows().filter(|row| row.outcome == Outcome::Compiled);
    ensure!(compiled.count() == args.files, "some shaders were lost");

    println!("Idle worker: {} files of {FILE_BYTES} bytes", args.files);
    for (jobs, seconds) in (1..).zip(seconds) {
        let rate = args.files as f64 / seconds;
        println!("  run -j{jobs}            {seconds:.2} s, {rate:.0} shaders a second");
    }
    print_memory(shaderstat("compare shaders -j2"))
}

fn print_memory(compare: Command) -> Result<()> {
    let megabytes = measure::peak_memory(compare)? as f64 / 1e6;
    println!("  compare -j2        {megabytes:.0} MB at its peak, workers included");
    Ok(())
}
