//! Times `shaderstat history` on made-up results, in which every revision changes every metric.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use wait4::Wait4;

const METRICS: [&str; 9] = [
    "inst",
    "threads",
    "loops",
    "uniforms",
    "max-temps",
    "spills",
    "fills",
    "sfu-stalls",
    "cycles",
];

#[derive(Parser)]
struct Args {
    #[arg(long, default_value = "200")]
    revisions: u64,
    #[arg(long, default_value = "20000")]
    rows: usize,
}

fn main() -> Result<()> {
    let args = Args::parse_from(std::env::args().filter(|word| word != "--bench"));
    let (folder, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(1));
    let mut rows: Vec<[u32; 9]> =
        (0..args.rows).map(|_| METRICS.map(|_| random.u32(200..900))).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
    command.current_dir(&folder).args(["history", "-o", "trend.html"]);
    for revision in 0..args.revisions {
        for _ in 0..args.rows / 20 {
            rows[random.usize(..args.rows)]
                .iter_mut()
                .for_each(|value| *value = *value + random.u32(..3) - 1);
        }
        command.arg(format!("{revision}.jsonl"));
        write_results(&folder.path().join(format!("{revision}.jsonl")), revision, &rows)?;
    }
    let start = Instant::now();
    let ended = command.spawn()?.wait4()?;
    ensure!(ended.status.success(), "shaderstat failed");
    println!(
        "{:.1} s wall, {:.1} s CPU, {} MB of memory, a page of {:.1} MB",
        start.elapsed().as_secs_f64(),
        (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        ended.rusage.maxrss / 1_000_000,
        folder.path().join("trend.html").metadata()?.len() as f64 / 1e6
    );
    Ok(())
}

/// Writes all that `run` would, hashes and times included.
fn write_results(path: &Path, revision: u64, rows: &[[u32; 9]]) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let details = serde_json::json!({
        "revision": format!("{:040x}", u128::from(revision + 1) * 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced),
        "commit-time": (1_700_000_000 + revision * 86_400).to_string(),
        "commit-subject": format!("Change number {revision}"),
    });
    writeln!(
        file,
        r#"{{"format":"shaderstat-results","version":1,"provenance":{{"target":"v3d","details":{details}}}}}"#
    )?;
    for (row, values) in rows.iter().enumerate() {
        write!(
            file,
            r#"{{"shader":"shaders/app{}/{row}.shader_test","stage":"MESA_SHADER_FRAGMENT","outcome":"compiled","metrics":"#,
            row / 500
        )?;
        serde_json::to_writer(&mut file, &Vec::from_iter(METRICS.iter().zip(values)))?;
        writeln!(
            file,
            r#","code_hash":"{:016x}","content_hash":"{row:064x}","cpu_ns":{}}}"#,
            values[0],
            values[1] * 1000
        )?;
    }
    writeln!(file, r#"{{"end":true,"rows":{}}}"#, rows.len())?;
    Ok(file.flush()?)
}
