//! A translator that the user gives: a command that turns one file into SPIR-V.

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use shaderstat_common::system::{digest::Digest, process::Limits};

/// A corpus is listed before its translator is built, so the [`Launch`] comes later.
#[derive(Debug)]
pub struct OutsideTranslator {
    /// What messages call it.
    pub name: String,
    /// The extensions of the source files that it takes, in lower case.
    pub extensions: Vec<String>,
    /// Whether `spirv-val` checks its output, if that is installed.
    pub validates: bool,
    /// Must be set before the first shader is loaded.
    pub launch: OnceLock<Launch>,
}

/// How a translator is run.
#[derive(Debug)]
pub struct Launch {
    /// The program and its arguments, with `{in}`, `{out}`, `{stage}`, `{entry}` and `{folder}`.
    pub words: Vec<OsString>,
    /// Where it runs.
    pub folder: PathBuf,
    /// Its whole environment.
    pub variables: BTreeMap<OsString, OsString>,
    /// For one file.
    pub limits: Limits,
    /// What two machines that have the same translator agree on.
    pub version: String,
    /// A hash of all that its output depends on but the input. Without one, no output outlasts the run.
    pub identity: Option<Digest>,
    /// Its files, with the check that they are still those of `identity`.
    pub files: Option<Arc<dyn Unchanged>>,
}

/// Files that may be replaced while they are in use.
pub trait Unchanged: Send + Sync + std::fmt::Debug {
    /// Says what has changed, if anything has.
    fn check(&self) -> Result<(), String>;
}

impl OutsideTranslator {
    pub(crate) fn takes(&self, name: &std::path::Path) -> bool {
        let extension = name.extension().unwrap_or_default();
        self.extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
