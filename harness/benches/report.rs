//! Times `shaderstat report` on large results, beside Mesa's scripts if their folder is given.
//!
//! `cargo bench --bench report -- --help` lists the options.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use wait4::Wait4;

#[derive(Parser)]
struct Args {
    /// A checkout of Mesa's shader-db; its scripts take minutes
    #[arg(long, value_name = "FOLDER")]
    peer: Option<PathBuf>,
    /// A Python that has scipy and attrs
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// Logs to use instead of 200,000 made-up V3D rows a side
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"])]
    logs: Vec<PathBuf>,
    /// CSV files to use instead of 2,000,000 made-up RADV rows a side
    #[arg(long, num_args = 2, value_names = ["BEFORE", "AFTER"])]
    csv: Vec<PathBuf>,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

struct Case {
    extension: &'static str,
    script: &'static str,
    flags: &'static [&'static str],
    rows: u64,
    /// The line of a row on a side, after the header if it is the first.
    line: fn(u64, u64) -> String,
}

const LOGS: Case =
    Case { extension: "txt", script: "report.py", flags: &["-s"], rows: 200_000, line: v3d_line };
const CSV: Case = Case {
    extension: "csv",
    script: "report-fossil.py",
    flags: &[],
    rows: 2_000_000,
    line: radv_line,
};

fn main() -> Result<()> {
    let args = Args::parse();
    let folder = tempfile::tempdir()?;
    for (case, given) in [(LOGS, &args.logs), (CSV, &args.csv)] {
        let path =
            |name: &str, side| folder.path().join(format!("{name}-{side}.{}", case.extension));
        let (mut whole, mut tenth) = (given.clone(), Vec::new());
        let mut lines = 0;
        for side in 0..2 {
            if given.is_empty() {
                whole.push(path("whole", side));
                write_lines(
                    &whole[side],
                    (0..case.rows).map(|row| Ok((case.line)(row, side as u64))),
                )?;
            }
            let read = || File::open(&whole[side]).map(|file| BufReader::new(file).lines());
            lines = read()?.count();
            tenth.push(path("tenth", side));
            write_lines(&tenth[side], read()?.take(lines / 10))?;
        }

        println!("{} {}, {lines} lines a side", case.script, case.flags.join(" "));
        let output = path("output", 0);
        let ours = |words: &[&str], files: &[PathBuf]| -> Result<Cost> {
            let mut command = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
            command.args(words).args(files);
            let mut costs =
                (0..5).map(|_| measure(&mut command, &output)).collect::<Result<Vec<_>>>()?;
            costs.sort_by(|a, b| a.wall.total_cmp(&b.wall));
            Ok(costs[2])
        };
        ours(&["gate"], &whole)?.print("the gate");
        ours(&["gate", "--format=html"], &whole)?
            .print(&format!("with a {:.1} MB page", fs::metadata(&output)?.len() as f64 / 1e6));
        let words = [&["report"], case.flags].concat();
        ours(&words, &tenth)?.print("shaderstat, a tenth");
        let cost = ours(&words, &whole)?;
        cost.print("shaderstat");
        if let Some(peer) = &args.peer {
            let our_text = fs::read(&output)?;
            let mut command = Command::new(&args.python);
            command.arg(peer.join(case.script)).args(&whole).args(case.flags);
            let theirs = measure(&mut command, &output)?;
            theirs.print("Mesa's script");
            let text = if our_text == fs::read(&output)? { "the same" } else { "DIFFERENT" };
            println!("  {:.0} times as fast; the reports are {text}", theirs.wall / cost.wall);
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Cost {
    wall: f64,
    cpu: f64,
    peak_bytes: u64,
}

impl Cost {
    fn print(self, name: &str) {
        let (Self { wall, cpu, .. }, megabytes) = (self, self.peak_bytes / 1_000_000);
        println!("  {name:<20}{wall:>8.3} s wall{cpu:>9.3} s CPU{megabytes:>6} MB");
    }
}

fn measure(command: &mut Command, output: &Path) -> Result<Cost> {
    let messages = output.with_extension("stderr");
    command.stdout(File::create(output)?).stderr(File::create(&messages)?);
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    let is_gate = command.get_args().next().is_some_and(|word| word == "gate");
    ensure!(
        ended.status.success() || (is_gate && ended.status.code() == Some(1)),
        "{command:?} failed: {}",
        fs::read_to_string(messages)?
    );
    let cpu = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
    Ok(Cost { wall, cpu, peak_bytes: ended.rusage.maxrss })
}

fn write_lines(path: &Path, lines: impl Iterator<Item = std::io::Result<String>>) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for line in lines {
        writeln!(file, "{}", line?)?;
    }
    Ok(file.flush()?)
}

fn scramble(seed: u64) -> u64 {
    let mixed = (seed ^ seed >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
}

/// A value from 1 to about `top`, which differs between the sides in a third of the rows.
fn value(row: u64, side: u64, top: u64) -> u64 {
    let random = scramble(row * 100_003 + top);
    1 + random % top + u64::from(row.is_multiple_of(3)) * side * (random >> 62)
}

fn v3d_line(row: u64, side: u64) -> String {
    let stage = ["VERTEX", "VERTEX_BIN", "FRAGMENT"][row as usize % 3];
    let [inst, uniforms, temps, stalls, nops] =
        [900, 90, 60, 5, 30].map(|top| value(row, side, top));
    format!(
        "shaders/app{}/{}.shader_test - MESA_SHADER_{stage} shader: {inst} inst, 4 threads, 0 loops, \
         {uniforms} uniforms, {temps} max-temps, 0:0 spills:fills, {stalls} sfu-stalls, \
         {} inst-and-stalls, {nops} nops",
        row / 3000,
        row / 3,
        inst + stalls
    )
}

fn radv_line(row: u64, side: u64) -> String {
    const HEADER: &str = "Database,Pipeline type,Pipeline hash,PSO wall duration (ns),\
        PSO duration (ns),Stage duration (ns),Executable name,Subgroup size,Driver pipeline hash,\
        SGPRs,VGPRs,Spilled SGPRs,Spilled VGPRs,Code size,LDS size,Scratch size,Subgroups per SIMD,\
        Hash,Instructions,Copies,Branches,Latency,Inverse Throughput,VMEM Clause,SMEM Clause,\
        Pre-Sched SGPRs,Pre-Sched VGPRs\n";
    let cells = |tops: &[u64]| -> String {
        tops.iter().map(|&top| format!(",{}", value(row, side, top))).collect()
    };
    format!(
        "{}fossils/app{}.foz,GRAPHICS,{:016x}{},{} Shader,64,{:#018x}{}",
        if row == 0 { HEADER } else { "" },
        row / 10_000,
        scramble(row / 2),
        cells(&[9_000_000, 8_000_000, 4_000_000]),
        ["Vertex", "Fragment"][row as usize % 2],
        scramble(!(row / 2)),
        cells(&[
            128,
            96,
            1,
            1,
            9000,
            4096,
            1,
            32,
            4_000_000_000,
            1500,
            90,
            20,
            7000,
            900,
            9,
            14,
            60,
            50
        ]),
    )
}
