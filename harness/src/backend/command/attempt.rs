//! Runs the command once, and decides what can be believed of its output.

use std::ffi::OsStr;
use std::fs;
use std::process::ExitStatus;

use anyhow::{Context, Result};
use memchr::memmem;
use shaderstat_common::system::process::{Ending, Fault, Finished};
use shaderstat_reports::{Outcome, Row};

use super::output::Output;
use super::paths::Paths;
use super::{CSV, CommandBackend, PATHS};
use crate::backend::{Answer, Attempt, Failure, Input, Supervisor, halves};
use crate::build::words::expand;

/// shader-db's runner follows this with the files that its threads were compiling.
const CRASHED: &[u8] = b"=> CRASHED <=";
/// It prints this when it has been through all of its files.
const FINISHED: &[u8] = b" seconds and compiled ";

/// The lines of about this many files may be in the buffer of a process that hangs. To start each
/// of them alone costs far less than to wait for another time-out.
const SUSPECTS_OF_A_HANG: usize = 48;

/// Also tells whether the command gave any row.
pub fn run(
    command: &CommandBackend,
    files: &[&Input],
    supervisor: &mut Supervisor,
) -> Result<(Attempt, bool)> {
    let mut paths = Paths::new(files)?;
    let (texts, status) = execute(command, files, &mut paths, supervisor)?;
    let mut output = Output::read(&texts, files, &paths, &command.catalogue);
    let gave_rows = output.has_unknown_names || output.rows.iter().any(|rows| !rows.is_empty());
    let all: Vec<_> = (0..files.len()).collect();
    let singly = |files: &[usize]| files.iter().map(|&nth| vec![nth]).collect::<Vec<_>>();
    let is_alone = files.len() == 1;
    let mut attempt = Attempt::default();
    match status {
        _ if output.has_unknown_names => attempt.again = singly(&all),
        Ok(status) if status.success() && output.damage.is_none() => {
            // A command may exit quietly before its last files, or take only the first.
            let saw_all = is_alone || memmem::find(&texts[0], FINISHED).is_some();
            let last = output.rows.iter().rposition(|rows| !rows.is_empty());
            let reached = if saw_all { files.len() } else { last.map_or(0, |last| last + 1) };
            attempt.finished =
                (0..reached).map(|nth| (nth, output.take(nth, files[nth]))).collect();
            attempt.again = halves(&all[reached..]);
        }
        status if is_alone => {
            attempt.finished.push((0, blame(files[0], status, output, &texts[1], &paths)))
        }
        status => {
            let mut suspects = all.clone();
            suspects.retain(|&nth| has_crashed(&output.rows[nth]));
            if suspects.is_empty() {
                let last_named = paths.is_named.iter().rposition(|&named| named).unwrap_or(0);
                let is_hang = matches!(status, Err(Fault::TimedOut(_)));
                suspects.extend(all[last_named..].iter().take(if is_hang {
                    SUSPECTS_OF_A_HANG
                } else {
                    2
                }));
            }
            let others: Vec<_> = all.into_iter().filter(|nth| !suspects.contains(nth)).collect();
            attempt.again = [singly(&suspects), halves(&others)].concat();
        }
    }
    Ok((attempt, gave_rows))
}

type Status = Result<ExitStatus, Fault>;

/// Gives standard output, standard error and any CSV file, with tokens for paths.
fn execute(
    backend: &CommandBackend,
    files: &[&Input],
    paths: &mut Paths,
    supervisor: &mut Supervisor,
) -> Result<([Vec<u8>; 3], Status)> {
    let writes_csv = backend.program.words.iter().any(|word| word.to_string_lossy().contains(CSV));
    let scratch =
        writes_csv.then(tempfile::tempdir).transpose().context("cannot make a temporary folder")?;
    let csv =
        scratch.as_ref().map(|folder| folder.path().join("statistics.csv")).unwrap_or_default();
    let mut command = backend.program.command(|word: &OsStr| match word.to_str() {
        Some(PATHS) => files.iter().map(|file| file.path().into()).collect(),
        Some(word) => vec![expand(word, &[(CSV, csv.as_ref())])],
        None => vec![word.to_owned()],
    });
    // Nothing shows how far a command has got inside a file, so it has the time for all its parts.
    let parts = files.iter().map(|file| file.job.parts().count()).max().unwrap_or(1);
    let Finished { stdout, stderr, status, .. } = supervisor
        .run(&mut command, parts, |output| paths.find_new(output))
        .with_context(|| format!("cannot start {}", command.get_program().display()))?;
    paths.find_new([&stdout, &stderr]);
    let texts = match status {
        Err(Fault::Flood(_)) => Default::default(),
        _ => [stdout, stderr, fs::read(csv).unwrap_or_default()],
    };
    Ok((texts.map(|text| paths.tokenise(&text)), status))
}

/// The result of a file that was alone in a process that ended badly.
fn blame(
    file: &Input,
    status: Status,
    mut output: Output,
    stderr: &[u8],
    paths: &Paths,
) -> Result<Answer, Failure> {
    let (status, rows) = (status?, &output.rows[0]);
    let was_refused = rows.iter().any(|row| row.outcome != Outcome::Compiled) && !has_crashed(rows);
    match &output.damage {
        Some(damage) if status.success() && !has_crashed(rows) => Err(Failure::failed(damage)),
        // Many compilers exit with a status after an error that they have reported.
        None if was_refused && status.code().is_some() => {
            output.rows[0].retain(|row| row.outcome != Outcome::Compiled);
            Ok(Answer { is_cacheable: false, ..output.take(0, file)? })
        }
        _ => {
            let before_crash = &stderr[..memmem::find(stderr, CRASHED).unwrap_or(stderr.len())];
            let is_routine =
                |line: &str| line.starts_with("ATTENTION: ") || line.starts_with("*** MESA_");
            let text = paths.restore(&String::from_utf8_lossy(before_crash));
            let lines: Vec<_> = text.lines().filter(|line| !is_routine(line)).collect();
            Err(Fault::Ended(Ending::new(status, lines.join("\n").as_bytes())).into())
        }
    }
}

fn has_crashed(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.outcome == Outcome::Crashed)
}
