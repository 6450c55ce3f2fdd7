//! Runs the commands of one build, and keeps what they print.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::FormattedDuration;
use shaderstat_common::note;
use shaderstat_common::system::process::ProcessGroup;
use shaderstat_common::text::{printable, shortened};

use super::git::LOCATION_VARIABLES;
use super::heartbeat::Heartbeat;
use super::stale;

const TAIL_LINES: usize = 30;
/// Ninja repeats a command that failed, which in Mesa fills a screen.
const TAIL_COLUMNS: usize = 400;
/// How often a build says how far it is, where no bar is drawn.
const HEARTBEAT: Duration = Duration::from_secs(30);

/// A revision that does not build, as opposed to a machine that cannot build.
#[derive(Debug, thiserror::Error)]
#[error("{revision} does not build: {cause}. The end of {}:\n{tail}", log.display())]
pub struct BuildFailed {
    revision: String,
    cause: String,
    log: PathBuf,
    tail: String,
}

/// The log of the build of one revision.
pub(super) struct BuildLog {
    file: File,
    path: PathBuf,
    workspace: PathBuf,
    /// What messages call the revision.
    revision: String,
    /// The running command's last line of progress, if it prints such lines and they are not logged.
    progress: Arc<Mutex<Option<String>>>,
    _heartbeat: Option<Heartbeat>,
}

impl BuildLog {
    pub fn create(path: PathBuf, workspace: &Path, revision: String) -> io::Result<Self> {
        let (file, progress) = (File::create(&path)?, Arc::new(Mutex::new(None)));
        let (log, latest) = (path.clone(), Arc::clone(&progress));
        let beat = move |elapsed| {
            let line = latest.lock().expect("no thread panicked").clone();
            let line = line.or_else(|| Some(tail(&log).ok()?.lines().last()?.trim().to_owned()));
            let line = shortened(&line.unwrap_or_default(), 100);
            note!("still building after {}: {}", FormattedDuration(elapsed), printable(&line));
        };
        let _heartbeat = (!io::stderr().is_terminal()).then(|| Heartbeat::start(HEARTBEAT, beat));
        Ok(Self { file, path, workspace: workspace.to_owned(), revision, progress, _heartbeat })
    }

    /// Fails with [`BuildFailed`] if the command does, and with an [`io::Error`] if it cannot start.
    pub fn run(&mut self, command: &mut Command) -> Result<()> {
        command.stdout(self.file.try_clone()?);
        self.supervise(command, |_| Ok(()))
    }

    /// Runs a command, and logs of its standard output only the lines that `is_kept` accepts. The
    /// others tell its progress.
    pub fn run_filtered(
        &mut self,
        command: &mut Command,
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let (mut file, progress) = (self.file.try_clone()?, Arc::clone(&self.progress));
        self.supervise(command.stdout(Stdio::piped()), |child| {
            for line in BufReader::new(child.stdout.take().expect("it is piped")).split(b'\n') {
                let line = String::from_utf8_lossy(&line?).into_owned();
                if is_kept(&line) {
                    writeln!(file, "{line}")?;
                } else {
                    *progress.lock().expect("no thread panicked") = Some(line);
                }
            }
            *progress.lock().expect("no thread panicked") = None;
            Ok(())
        })
    }

    /// The error for a revision that does not build, for this reason.
    pub fn failure(&self, cause: String) -> anyhow::Error {
        let (revision, log) = (self.revision.clone(), self.path.clone());
        self.tail()
            .map_or_else(Into::into, |tail| BuildFailed { revision, cause, log, tail }.into())
    }

    pub fn tail(&self) -> io::Result<String> {
        tail(&self.path)
    }

    fn supervise(
        &mut self,
        command: &mut Command,
        watch: impl FnOnce(&mut Child) -> io::Result<()>,
    ) -> Result<()> {
        let program = command.get_program().to_string_lossy().into_owned();
        let words = [command.get_program()].into_iter().chain(command.get_args());
        writeln!(self.file, "$ {}", shell_words::join(words.map(|word| word.to_string_lossy())))?;
        command.stdin(Stdio::null()).stderr(self.file.try_clone()?);
        // The cache may be inside the user's checkout, which the build must not take for its own.
        command.env("GIT_CEILING_DIRECTORIES", &self.workspace);
        for name in LOCATION_VARIABLES {
            command.env_remove(name);
        }
        let group = ProcessGroup::new()?;
        stale::watch_generators(command, &self.workspace)?;
        let ended = group
            .spawn(command)
            .and_then(|mut child| watch(&mut child).and_then(|()| child.wait()));
        match ended.with_context(|| format!("cannot run `{program}`"))? {
            status if status.success() => Ok(()),
            status => Err(self.failure(format!("`{program}` ended with {status}"))),
        }
    }
}

fn tail(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(fs::metadata(path)?.len().saturating_sub(64 << 10)))?;
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).replace('\t', "    ");
    let lines: Vec<_> =
        text.lines().map(|line| format!("  {:.TAIL_COLUMNS$}", printable(line))).collect();
    Ok(lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n"))
}
