//! Runs the command once, and decides what can be believed of its output.

use std::ffi::OsStr;
use std::fs;
use std::process::ExitStatus;

use anyhow::{Context, Result};
use memchr::memmem;
use shaderstat_common::system::process::{Ending, Fault, Finished};
use shaderstat_reports::{Outcome, Row};

use super::copies::Arguments;
use super::output::Output;
use super::paths::Paths;
use super::{CSV, CommandBackend, PATHS, messages};
use crate::backend::{Answer, Attempt, Failure, Input, Supervisor, halves};
use crate::output::relay_once;
use shaderstat_common::system::words::expand;

/// shader-db's runner follows this with the files that its threads were compiling.
const CRASHED: &[u8] = b"=> CRASHED <=";
/// It prints this when it has been through all of its files.
const FINISHED: &[u8] = b" seconds and compiled ";

const UNNAMED_VARIANTS: &str =
    "the command's rows do not name its paths, so the variants cannot be told apart";

/// The lines of about this many files may be in the buffer of a process that hangs. To start each
/// of them alone costs far less than to wait for another time-out.
const SUSPECTS_OF_A_HANG: usize = 48;

/// Gives what came of the files, and whether the command gave any row.
pub fn run(
    command: &CommandBackend,
    files: &[&Input],
    supervisor: &mut Supervisor,
) -> Result<(Attempt, bool)> {
    let mut arguments = Arguments::new(files)?;
    if !arguments.refused.is_empty() {
        let finished: Vec<_> =
            arguments.refused.drain(..).map(|(nth, failure)| (nth, Err(failure))).collect();
        let mut others: Vec<_> = arguments.list.iter().map(|argument| argument.job).collect();
        others.dedup();
        return Ok((Attempt { finished, again: halves(&others) }, false));
    }
    let mut paths = Paths::new(files, &arguments.list)?;
    let (texts, status) = execute(command, files, &mut paths, supervisor)?;
    let mut output = Output::read(&texts, files, &paths, &command.catalogue);
    let gave_rows = output.has_unknown_names || output.rows.iter().any(|rows| !rows.is_empty());
    let all: Vec<_> = (0..files.len()).collect();
    let singly = |files: &[usize]| files.iter().map(|&nth| vec![nth]).collect::<Vec<_>>();
    let is_alone = files.len() == 1;
    let messages = messages::of(&texts[1], &paths);
    if is_alone {
        supervisor.printed.extend(messages.as_bytes());
    }
    let mut attempt = Attempt::default();
    match status {
        _ if output.has_unknown_names && is_alone => {
            attempt.finished.push((0, Err(Failure::failed(UNNAMED_VARIANTS))))
        }
        _ if output.has_unknown_names => attempt.again = singly(&all),
        Ok(status) if status.success() && output.damage.is_none() => {
            // A command may exit quietly before its last files, or take only the first.
            let saw_all = is_alone || memmem::find(&texts[0], FINISHED).is_some();
            let last = output.rows.iter().rposition(|rows| !rows.is_empty());
            let reached = if saw_all { files.len() } else { last.map_or(0, |last| last + 1) };
            // Only a run of its own shows which messages are about a file that has no row.
            let is_in_doubt =
                |&nth: &usize| !is_alone && !messages.is_empty() && output.rows[nth].is_empty();
            let (silent, answered): (Vec<_>, Vec<_>) = (0..reached).partition(is_in_doubt);
            if !is_alone && !answered.is_empty() {
                relay_once("for a batch of files", messages.as_bytes());
            }
            attempt.finished =
                answered.into_iter().map(|nth| (nth, output.take(nth, files[nth]))).collect();
            attempt.again = [singly(&silent), halves(&all[reached..])].concat();
        }
        status if is_alone => {
            attempt.finished.push((0, blame(files[0], status, output, &texts[1], &paths)))
        }
        status => {
            let mut suspects = all.clone();
            suspects.retain(|&nth| has_crashed(&output.rows[nth]));
            if suspects.is_empty() {
                let last_named = paths.last_named().unwrap_or(0);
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
        Some(PATHS) => paths.arguments.iter().map(|argument| (&argument.path).into()).collect(),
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
            Err(Fault::Ended(Ending::new(status, messages::of(before_crash, paths).as_bytes()))
                .into())
        }
    }
}

fn has_crashed(rows: &[Row]) -> bool {
    rows.iter().any(|row| row.outcome == Outcome::Crashed)
}
