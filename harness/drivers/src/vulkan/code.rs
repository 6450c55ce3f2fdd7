//! Finds an executable's machine code, among its representations or in what the driver printed.

use super::driver::Executable;
use crate::capture;
use crate::listing::{self, Finder};
use crate::problem::{Problem, Result};

/// Where the code of one job is.
pub struct Code<'a> {
    finder: Option<&'a Finder>,
    printed: Vec<u8>,
}

impl<'a> Code<'a> {
    /// Compiles, and keeps what the driver prints if the finder reads that.
    pub fn of<T>(
        finder: Option<&'a Finder>,
        compile: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Self)> {
        let (compiled, printed) = match finder.is_some_and(Finder::reads_output) {
            true => capture::capturing(compile).map_err(Problem::failed)?,
            false => (compile(), Vec::new()),
        };
        Ok((compiled?, Self { finder, printed }))
    }

    pub fn hash_and_text(
        &self,
        executable: &Executable,
        with_text: bool,
    ) -> (Option<u64>, Option<String>) {
        // Drivers give the machine code last.
        let last = executable.representations.last().map(|(_, text)| text);
        let Some(finder) = self.finder else { return (None, last.filter(|_| with_text).cloned()) };
        let mut found = finder.find(match last {
            Some(text) if !finder.reads_output() => text.as_bytes(),
            _ => &self.printed,
        });
        // A driver may turn any earlier stage into another, so those share their code.
        found.retain(|it| {
            it.stage.as_ref().is_none_or(|it| (it == "FRAGMENT") == executable.is_fragment)
        });
        let text = Vec::from_iter(found.into_iter().map(|it| it.text)).join(&b'\n');
        let hash = (!text.is_empty()).then(|| listing::hash(&text));
        (hash, hash.filter(|_| with_text).map(|_| finder.shown(&text)))
    }
}
