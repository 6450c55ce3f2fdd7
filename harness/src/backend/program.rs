//! How a compiler's process is started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::serve::this_program;
use shaderstat_common::system::words::command_in;

#[derive(Clone)]
pub struct Program {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    /// Its whole environment.
    pub variables: BTreeMap<OsString, OsString>,
}

impl Program {
    /// `expand` gives the words that stand for each argument.
    pub fn command(&self, expand: impl Fn(&OsStr) -> Vec<OsString>) -> Command {
        let mut command = command_in(&self.folder, &self.words[0]);
        command.args(self.words[1..].iter().flat_map(|word| expand(word)));
        command.env_clear().envs(&self.variables);
        if this_program().is_ok_and(|path| path == self.words[0]) {
            command.arg0("shaderstat");
        }
        command
    }
}
