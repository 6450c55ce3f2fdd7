//! The problems that a reader found in a file: a count of each kind, and its first few lines.

use crate::text::{EXAMPLES, counted};
use std::collections::BTreeMap;

/// A kind of problem in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    Unfinished,
    Unreadable,
    RoundedKey,
    RoundedValue,
    DummyShader,
    UnnamedError,
    DebugCopy,
    Unnamed,
}

impl Finding {
    /// The message for a file that says of itself that rows are missing.
    pub const SAVED_INCOMPLETE: &str =
        "these results were saved from a run or file that had lost rows";

    /// Whether rows are likely to be missing because of it.
    fn loses_rows(self) -> bool {
        matches!(self, Self::Unfinished | Self::Unreadable | Self::RoundedKey)
    }

    /// What it means, in words that quote nothing from the file.
    fn anonymous_text(self) -> &'static str {
        match self {
            Self::Unfinished => "the run crashed or did not finish",
            Self::Unreadable => "some statistics cannot be read",
            Self::RoundedKey => "a spreadsheet has destroyed some pipeline hashes",
            Self::RoundedValue => "a spreadsheet has destroyed some values",
            Self::DummyShader => "the driver used a dummy shader, which looks helped",
            Self::UnnamedError => "an error names no shader",
            Self::DebugCopy => "left out a driver's debug copies of lines",
            Self::Unnamed => "left out statistics that name no shader",
        }
    }

    /// How many lines are worth quoting.
    fn examples(self) -> usize {
        match self {
            Self::Unfinished | Self::Unreadable | Self::DummyShader => EXAMPLES,
            _ => 1,
        }
    }
}

/// The lines that have one kind of problem.
#[derive(Default)]
struct Lines {
    count: usize,
    first: Vec<(u64, String)>,
}

/// All the problems in a file, or in a block of it.
#[derive(Default)]
pub struct Findings(BTreeMap<Finding, Lines>);

impl Findings {
    pub fn add(&mut self, finding: Finding, line: u64, message: &str) {
        let lines = self.0.entry(finding).or_default();
        lines.count += 1;
        if lines.first.len() < finding.examples() {
            lines.first.push((line, message.to_owned()));
        }
    }

    /// Adds the findings of a block that has `offset` lines before it.
    pub fn append(&mut self, block: Self, offset: u64) {
        for (finding, more) in block.0 {
            let lines = self.0.entry(finding).or_default();
            lines.count += more.count;
            lines.first.extend(more.first.into_iter().map(|(line, text)| (line + offset, text)));
            lines.first.truncate(finding.examples());
        }
    }

    pub fn remove(&mut self, finding: Finding) {
        self.0.remove(&finding);
    }

    pub fn lose_rows(&self) -> bool {
        self.0.keys().any(|finding| finding.loses_rows())
    }

    pub fn anonymous_warnings(&self) -> Vec<&'static str> {
        self.0.keys().map(|finding| finding.anonymous_text()).collect()
    }

    pub fn warnings(self, file: &str) -> Vec<String> {
        let mut warnings = Vec::new();
        for Lines { count, first } in self.0.into_values() {
            warnings.extend(first.iter().map(|(line, text)| format!("{file}:{line}: {text}")));
            if let Some(last) = warnings.last_mut().filter(|_| count > first.len()) {
                *last += &format!(" (and {} like it)", counted(count - first.len(), "more line"));
            }
        }
        warnings
    }
}
