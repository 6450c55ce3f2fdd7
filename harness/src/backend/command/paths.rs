//! Finds a batch's paths in a command's output.
//!
//! A path may hold anything, such as a line end, a comma or ` shader:`. So each is replaced with a
//! plain token before the output is read.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use anyhow::Result;

use crate::backend::Input;

pub struct Paths<'a> {
    files: &'a [&'a Input<'a>],
    finder: AhoCorasick,
    /// How far each of the two outputs has been searched.
    searched: [usize; 2],
    /// Whether the output has named each file.
    pub is_named: Vec<bool>,
}

impl<'a> Paths<'a> {
    pub fn new(files: &'a [&'a Input<'a>]) -> Result<Self> {
        let paths = files.iter().map(|file| file.path().as_os_str().as_encoded_bytes());
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(paths)?;
        Ok(Self { files, finder, searched: [0; 2], is_named: vec![false; files.len()] })
    }

    /// Looks at what is new in growing outputs, and tells whether it names a new file.
    pub fn find_new(&mut self, outputs: [&[u8]; 2]) -> bool {
        let mut has_advanced = false;
        for (output, searched) in outputs.into_iter().zip(&mut self.searched) {
            // A path may have been cut in two by the last read.
            let new = &output[searched.saturating_sub(self.finder.max_pattern_len())..];
            *searched = output.len();
            for found in self.finder.find_iter(new) {
                has_advanced |= !std::mem::replace(&mut self.is_named[found.pattern()], true);
            }
        }
        has_advanced
    }

    pub fn tokenise(&self, output: &[u8]) -> Vec<u8> {
        let tokens: Vec<_> = (0..self.files.len()).map(|nth| format!("<<{nth}>>")).collect();
        self.finder.replace_all_bytes(output, &tokens)
    }

    /// The file that a row's name stands for, and the `:ENTRY` or `:HASH` after it.
    pub fn resolve<'n>(&self, name: &'n str) -> Option<(usize, &'n str)> {
        let (nth, suffix) = name.strip_prefix("<<")?.split_once(">>")?;
        let nth = nth.parse().ok().filter(|&nth| nth < self.files.len())?;
        (suffix.is_empty() || suffix.starts_with(':')).then_some((nth, suffix))
    }

    /// Gives each token in a message the name that reports have for its file.
    pub fn restore(&self, message: &str) -> String {
        let name = |message: String, (nth, file): (usize, &&Input)| {
            message.replace(&format!("<<{nth}>>"), &file.job.name())
        };
        match message.contains("<<") {
            true => self.files.iter().enumerate().fold(message.to_owned(), name),
            false => message.to_owned(),
        }
    }
}
