//! How a compiler's process is started.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use super::environment::Environment;
use super::libraries;
use crate::revision::Install;

#[derive(Clone)]
pub struct Program {
    pub(super) start: Start,
    pub(super) environment: Environment,
    /// A build is not removed while it is held.
    pub(super) install: Option<Arc<Install>>,
}

#[derive(Clone)]
pub enum Start {
    /// This program, with a hidden command.
    Itself(fn() -> io::Result<Command>),
    /// A program and its arguments, run in a folder.
    Words(Vec<OsString>, PathBuf),
}

impl Program {
    pub fn command(&self) -> io::Result<Command> {
        self.command_with(|word| vec![word.to_owned()])
    }

    /// `expand` gives the words that stand for each argument.
    pub fn command_with(&self, expand: impl Fn(&OsStr) -> Vec<OsString>) -> io::Result<Command> {
        let mut command = match &self.start {
            Start::Itself(command) => command()?,
            Start::Words(words, folder) => {
                let mut command = command_in(folder, &words[0]);
                command.args(words[1..].iter().flat_map(|word| expand(word)));
                command
            }
        };
        self.environment.apply(&mut command);
        Ok(command)
    }

    /// Adds the program, the arguments that name files, the build, and the libraries of them all.
    pub(super) fn add_files(&self, files: &mut Vec<PathBuf>) -> io::Result<()> {
        let (words, folder) = match &self.start {
            Start::Itself(command) => {
                files.push(command()?.get_program().into());
                return Ok(());
            }
            Start::Words(words, folder) => (words, folder),
        };
        let program = which::which_in(&words[0], self.environment.get("PATH"), folder);
        let named = words[1..].iter().map(|word| folder.join(word));
        let named = program.into_iter().chain(named.filter(|path| path.is_file()));
        let built = self.install.iter().flat_map(|install| install.folders());
        files.extend(named.chain(built));
        files.extend(libraries::of(files, &self.environment, folder)?);
        Ok(())
    }
}

/// Whether a program's relative path starts from its own folder or from ours is left open by
/// [`Command`], so it is settled here.
pub fn command_in(folder: &Path, program: &OsStr) -> Command {
    let is_path = program.as_encoded_bytes().contains(&b'/');
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.current_dir(folder);
    command
}
