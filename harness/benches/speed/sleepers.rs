//! How near many workers come to the least possible time. They only sleep, so any machine will do.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::{AS_PROGRAM, measure, spirv};

/// How many jobs there are of each kind, and their milliseconds. The slow ones come last by name.
const QUICK: (usize, usize) = (20_000, 20);
const SLOW: (usize, usize) = (5, 6000);

pub fn print(rounds: u8, scratch: &Path) -> Result<()> {
    let write = |kind: &str, (count, milliseconds): (usize, usize), bytes| {
        let folder = scratch.join("sleepers").join(kind);
        fs::create_dir_all(&folder)?;
        (0..count).try_for_each(|index| {
            let module = spirv::module(&format!("{milliseconds}ms-{index}"), bytes);
            fs::write(folder.join(format!("{index}.spv")), module)
        })
    };
    let (program, mut runs) = (env::current_exe()?, 0);
    let mut time = |flags: &str| {
        let mut command = Command::new(&program);
        command.env(AS_PROGRAM, "1").env("SHADERSTAT_CACHE", scratch.join("cache"));
        // Each run is of another compiler, so that no result comes from the cache.
        runs += 1;
        let arguments = format!("run sleepers -o results.jsonl --set env.RUN={runs} {flags}");
        command.current_dir(scratch).args(arguments.split(' '));
        measure::fastest(1, [command]).map(|[seconds]| seconds)
    };
    println!("Sleeping workers: {} jobs of {} ms, {} of {} ms", QUICK.0, QUICK.1, SLOW.0, SLOW.1);
    write("quick", QUICK, 200)?;
    for (order, slow_bytes, flag) in [("by size", 20_000, " --no-cache"), ("by time", 200, "")] {
        write("slow", SLOW, slow_bytes)?;
        if flag.is_empty() {
            println!("  -j64, with no clue {:.2} s", time("-j64")?);
        }
        for workers in [64, 256] {
            let limit = ((QUICK.0 * QUICK.1 + SLOW.0 * SLOW.1) / workers).max(SLOW.1) as f64 / 1e3;
            let mut best = f64::INFINITY;
            for _ in 0..rounds {
                best = best.min(time(&format!("-j{workers}{flag}"))?);
            }
            let what = format!("-j{workers}, {order}");
            println!(
                "  {what:<18} {best:.2} s, {:.2} times the limit of {limit:.2} s",
                best / limit
            );
        }
    }
    Ok(())
}
