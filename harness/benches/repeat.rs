//! Checks the intervals of `compare --repeat`: how often they cover zero when both sides are the same,
//! and how often they find a planted slowdown.
//!
//! With `SLOWDOWN` set, this program is `shaderstat`, with a built-in compiler that burns that
//! percentage of extra CPU time on each shader.

use std::fs::File;
use std::io::{self, BufReader, LineWriter, Write};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;
use shaderstat_common::worker::{ClockId, nanoseconds};

const SLOWDOWN: &str = "SLOWDOWN";

#[derive(Parser)]
struct Args {
    /// How many comparisons to make with the same compiler on both sides
    #[arg(long, default_value = "100")]
    same: usize,
    /// How many to make with a slower after side
    #[arg(long, default_value = "10")]
    slower: usize,
    /// The planted slowdown, in percent
    #[arg(long, default_value = "3")]
    percent: f64,
    #[arg(long, default_value = "5")]
    repeat: String,
    /// A corpus, or more flags for `compare`
    #[arg(last = true)]
    rest: Vec<String>,
}

fn main() -> Result<ExitCode> {
    if std::env::var_os(SLOWDOWN).is_some() {
        return Ok(shaderstat::main(serve_slowly));
    }
    let args = Args::parse_from(std::env::args().filter(|word| word != "--bench"));
    for (runs, percent) in [(args.same, 0.0), (args.slower, args.percent)] {
        let intervals: Vec<_> =
            (0..runs).map(|_| interval(&args, percent)).collect::<Result<_>>()?;
        let count = |test: &dyn Fn(f64, f64) -> bool| {
            intervals.iter().filter(|[low, high]| test(*low, *high)).count()
        };
        if runs > 0 {
            let margin =
                intervals.iter().map(|[low, high]| (high - low) / 2.0).sum::<f64>() / runs as f64;
            let (covering, above) =
                (count(&|low, high| low <= percent && percent <= high), count(&|low, _| low > 0.0));
            println!(
                "a slowdown of {percent}%, {runs} runs: {covering} intervals cover it, {above} are above zero; \
                 their mean margin is {margin:.2}%"
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// The ends of one comparison's interval, in percent.
fn interval(args: &Args, percent: f64) -> Result<[f64; 2]> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(SLOWDOWN, "0").args(["compare", "--format=json", "--repeat", &args.repeat]);
    command
        .arg(format!("--before=env.{SLOWDOWN}=0"))
        .arg(format!("--after=env.{SLOWDOWN}={percent}"));
    let ended = command.args(&args.rest).output()?;
    ensure!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
    let report: Value = serde_json::from_slice(&ended.stdout)?;
    let interval = &report["platforms"][0]["compile_time"]["cpu_seconds"]["total"]["interval"];
    let end = |name: &str| {
        Ok::<_, anyhow::Error>(100.0 * interval[name].as_f64().context("there is no interval")?)
    };
    Ok([end("low")?, end("high")?])
}

fn serve_slowly(input: BufReader<File>, replies: LineWriter<File>) -> io::Result<()> {
    let percent = std::env::var(SLOWDOWN).ok().and_then(|text| text.parse().ok()).unwrap_or(0.0);
    shaderstat_compiler::worker::serve(input, SlowReplies { replies, line: Vec::new(), percent })
}

/// Spins before each reply, and adds the time that this took to the reply's.
struct SlowReplies {
    replies: LineWriter<File>,
    line: Vec<u8>,
    percent: f64,
}

impl Write for SlowReplies {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.line.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let mut reply: Value = serde_json::from_slice(&std::mem::take(&mut self.line))?;
        if let Some(compile) = reply["cpu_ns"].as_u64().filter(|_| self.percent > 0.0) {
            let start = nanoseconds(ClockId::ThreadCPUTime);
            let spent = || nanoseconds(ClockId::ThreadCPUTime) - start;
            while (spent() as f64) < compile as f64 * self.percent / 100.0 {}
            reply["cpu_ns"] = (compile + spent()).into();
        }
        writeln!(self.replies, "{reply}")
    }
}
