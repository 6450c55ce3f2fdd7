//! Runs `spirv-reduce`, which starts a script for each candidate. That script only passes the
//! question on to this process, over the pipes that it inherits, so the compilers stay running.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use shaderstat_common::system::process::ProcessGroup;

use super::tools::{ANY_LAYOUT, Tools};
use crate::tasks::reduce::search::Search;
use shaderstat_common::note;

/// Comes before the name of a candidate's file, among the program's own messages.
const QUESTION: &str = "shaderstat candidate ";

/// How often a wait for the program looks at the deadline.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub fn run(search: &mut Search, tools: &Tools) -> Result<()> {
    let folder = search.folder().to_owned();
    fs::write(
        folder.join("ask.sh"),
        format!("echo \"{QUESTION}$1\"; read -r status; exit \"$status\"\n"),
    )?;
    fs::write(folder.join("start.spv"), search.best())?;
    let mut command = Command::new("spirv-reduce");
    command.args([
        ANY_LAYOUT,
        "--step-limit=1000000",
        "start.spv",
        "-o",
        "end.spv",
        "--",
        "sh",
        "ask.sh",
    ]);
    command.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let group = ProcessGroup::new()?;
    let mut child = group.spawn(&mut command).context("cannot run spirv-reduce")?;
    let (mut answers, printed) =
        child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(printed).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    while !search.deadline.has_passed() {
        let line = match lines.recv_timeout(POLL_INTERVAL) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let Some((_, file)) = line.split_once(QUESTION) else { continue };
        let module = fs::read(folder.join(file))?;
        fs::remove_file(folder.join(file))?;
        let is_accepted = search.try_candidate(&module, |module| tools.is_valid(module))?;
        writeln!(answers, "{}", u8::from(!is_accepted))?;
    }
    if search.deadline.has_passed() {
        group.kill();
    }
    let status = child.wait()?;
    if !status.success() && !search.deadline.has_passed() {
        note!("note: spirv-reduce ended early, with {status}");
    }
    Ok(())
}
