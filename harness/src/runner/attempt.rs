//! Runs the command once, and decides what can be believed of its output.

use std::ffi::OsStr;
use std::fs;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result};
use memchr::memmem;
use shaderstat_reports::{Outcome, Row};

use super::paths::Paths;
use super::rows::Reading;
use super::{CSV, File, FileResult, PATHS, Runner};
use crate::config;
use crate::worker::{Ending, Fault, Limits, once};

/// shader-db's runner follows this with the files that its threads were compiling.
const CRASHED: &[u8] = b"=> CRASHED <=";
/// It prints this when it has been through all of its files.
const FINISHED: &[u8] = b" seconds and compiled ";

/// The lines of about this many files may be in the buffer of a process that hangs. To start each
/// of them alone costs far less than to wait for another time-out.
const SUSPECTS_OF_A_HANG: usize = 48;

/// Files are numbered by their place in the batch.
#[derive(Default)]
pub struct Attempt {
    pub finished: Vec<(usize, FileResult)>,
    /// The other files, in smaller batches.
    pub again: Vec<Vec<usize>>,
    pub gave_rows: bool,
}

pub fn run(runner: &Runner, files: &[&File]) -> Result<Attempt> {
    let mut paths = Paths::new(files)?;
    let (outputs, ending) = execute(runner, files, &mut paths)?;
    let mut reading = Reading::new(&outputs, files, &paths, &runner.catalogue);
    let mut attempt = Attempt {
        gave_rows: reading.has_strays || reading.rows.iter().any(|rows| !rows.is_empty()),
        ..Attempt::default()
    };
    let all: Vec<_> = (0..files.len()).collect();
    let is_alone = files.len() == 1;
    match ending {
        _ if reading.has_strays => attempt.again = singly(&all),
        Ok((status, time)) if status.success() && reading.damage.is_none() => {
            // A command may exit quietly before its last files, or take only the first.
            let is_through = is_alone || memmem::find(&outputs[0], FINISHED).is_some();
            let last = reading.rows.iter().rposition(|rows| !rows.is_empty());
            let reached = if is_through { files.len() } else { last.map_or(0, |last| last + 1) };
            let seconds = time.as_secs_f64() / reached.max(1) as f64;
            attempt.finished =
                (0..reached).map(|nth| (nth, reading.take(nth, files[nth], seconds))).collect();
            attempt.again = halves(&all[reached..]);
        }
        ending if is_alone => {
            let result = blame(files[0], ending, reading, &outputs[1], &paths);
            attempt.finished.push((0, result));
        }
        ending => {
            let mut suspects: Vec<_> =
                all.iter().copied().filter(|&nth| is_crashed(&reading.rows[nth])).collect();
            let stop = paths.named.iter().rposition(|&named| named).unwrap_or(0);
            if suspects.is_empty() {
                let count =
                    if matches!(ending, Err(Fault::TimedOut(_))) { SUSPECTS_OF_A_HANG } else { 2 };
                suspects.extend(all[stop..].iter().take(count));
            }
            let others: Vec<_> = all.into_iter().filter(|nth| !suspects.contains(nth)).collect();
            attempt.again = [singly(&suspects), halves(&others)].concat();
        }
    }
    Ok(attempt)
}

type Ended = Result<(ExitStatus, Duration), Fault>;

/// Gives standard output, standard error and any CSV file, with tokens for paths.
fn execute(runner: &Runner, files: &[&File], paths: &mut Paths) -> Result<([Vec<u8>; 3], Ended)> {
    let scratch = runner.writes_csv.then(tempfile::tempdir).transpose();
    let scratch = scratch.context("cannot make a temporary folder")?;
    let csv =
        scratch.as_ref().map(|folder| folder.path().join("statistics.csv")).unwrap_or_default();
    let command = runner.program.command_with(|word: &OsStr| match word.to_str() {
        Some(PATHS) => files.iter().map(|file| file.path.clone().into()).collect(),
        Some(word) => vec![config::expand(word, &[(CSV, csv.as_ref())])],
        None => vec![word.to_owned()],
    })?;
    let program = command.get_program().to_string_lossy().into_owned();
    // Nothing shows how far a command has got inside a file, so it has the time for all its parts.
    let parts = files.iter().map(|file| file.parts.len()).max().unwrap_or(1);
    let time = runner.limits.time.saturating_mul(parts.try_into().unwrap_or(u32::MAX));
    let finished =
        once::run(command, Limits { time, ..runner.limits }, |output| paths.advance(output))
            .with_context(|| format!("cannot start {program}"))?;
    let [mut stdout, mut stderr] = finished.output;
    paths.advance([&stdout, &stderr]);
    // A flood is not worth reading.
    if matches!(finished.ending, Err(Fault::Flood(_))) {
        (stdout, stderr) = Default::default();
    }
    let outputs = [stdout, stderr, fs::read(csv).unwrap_or_default()];
    Ok((outputs.map(|output| paths.tokenise(&output)), finished.ending))
}

/// The result of a file that was alone in a process that ended badly.
fn blame(
    file: &File,
    ending: Ended,
    mut reading: Reading,
    stderr: &[u8],
    paths: &Paths,
) -> FileResult {
    let status = match ending {
        Ok((status, _)) => status,
        Err(fault) => return FileResult::lost(file, fault.outcome(), &fault.to_string()),
    };
    let rows = &reading.rows[0];
    let was_refused = rows.iter().any(|row| row.outcome != Outcome::Compiled) && !is_crashed(rows);
    match &reading.damage {
        Some(damage) if status.success() && !is_crashed(rows) => {
            FileResult::lost(file, Outcome::Failed, damage)
        }
        // Many compilers exit with a status after an error that they have reported.
        None if was_refused && status.code().is_some() => {
            reading.rows[0].retain(|row| row.outcome != Outcome::Compiled);
            FileResult { is_lasting: false, ..reading.take(0, file, 0.0) }
        }
        _ => {
            let before = &stderr[..memmem::find(stderr, CRASHED).unwrap_or(stderr.len())];
            let is_routine =
                |line: &&str| line.starts_with("ATTENTION: ") || line.starts_with("*** MESA_");
            let text = paths.restore(&String::from_utf8_lossy(before));
            let words: Vec<_> = text.lines().filter(|line| !is_routine(line)).collect();
            let fault = Fault::Ended(Ending::new(status, words.join("\n").as_bytes()));
            FileResult::lost(file, fault.outcome(), &fault.to_string())
        }
    }
}

fn is_crashed(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.outcome == Outcome::Crashed)
}

fn singly(files: &[usize]) -> Vec<Vec<usize>> {
    files.iter().map(|&nth| vec![nth]).collect()
}

fn halves(files: &[usize]) -> Vec<Vec<usize>> {
    files.chunks(files.len().div_ceil(2).max(1)).map(<[usize]>::to_vec).collect()
}
