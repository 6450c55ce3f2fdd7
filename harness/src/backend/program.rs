//! How a compiler's process is started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use crate::build::words::command_in;
use crate::serve::mesa::SHIM_SUFFIX;
use crate::serve::this_program;

#[derive(Clone)]
pub struct Program {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    /// Its whole environment.
    pub variables: BTreeMap<OsString, OsString>,
}

impl Program {
    pub fn has_shim(&self) -> bool {
        let preloaded = self.variables.get(OsStr::new("LD_PRELOAD"));
        preloaded.is_some_and(|list| list.to_string_lossy().contains(SHIM_SUFFIX))
    }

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
