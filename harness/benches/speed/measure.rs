//! The time and memory that a command takes.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Result, ensure};

/// Each command's shortest wall time in seconds. They take turns, to share the machine's moods.
pub fn fastest<const N: usize>(rounds: u8, mut commands: [Command; N]) -> Result<[f64; N]> {
    let mut fastest = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (command, fastest) in commands.iter_mut().zip(&mut fastest) {
            let start = Instant::now();
            let ended = command.output()?;
            *fastest = fastest.min(start.elapsed().as_secs_f64());
            let stderr = String::from_utf8_lossy(&ended.stderr);
            ensure!(ended.status.success(), "{command:?} failed:\n{stderr}");
        }
    }
    Ok(fastest)
}

/// The largest sum, in bytes, of the peak resident memory of a command and its living children.
/// Their peaks need not coincide, so it errs on the high side.
pub fn peak_memory(mut command: Command) -> Result<u64> {
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut peak = 0;
    while child.try_wait()?.is_none() {
        let family = children(child.id()).into_iter().chain([child.id()]);
        peak = peak.max(family.filter_map(peak_resident_bytes).sum());
        thread::sleep(Duration::from_millis(5));
    }
    ensure!(child.wait()?.success(), "{command:?} failed");
    ensure!(peak > 0, "measuring memory needs the /proc of Linux");
    Ok(peak)
}

fn children(parent: u32) -> Vec<u32> {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    processes
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .filter(|&process| status(process, "PPid:") == Some(parent.into()))
        .collect()
}

fn peak_resident_bytes(process: u32) -> Option<u64> {
    Some(status(process, "VmHWM:")? << 10)
}

fn status(process: u32, field: &str) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.split_whitespace().next()?.parse().ok()
}
