//! Finds a batch's paths in a command's output.
//!
//! A path may hold anything, such as a line end, a comma or ` shader:`. So each is replaced with a
//! plain token before the output is read.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use anyhow::Result;

use super::copies::Argument;
use crate::backend::Input;

pub struct Paths<'a> {
    files: &'a [&'a Input<'a>],
    pub arguments: &'a [Argument],
    finder: AhoCorasick,
    /// How far each of the two outputs has been searched.
    searched: [usize; 2],
    /// Whether the output has named each argument.
    is_named: Vec<bool>,
}

impl<'a> Paths<'a> {
    pub fn new(files: &'a [&'a Input<'a>], arguments: &'a [Argument]) -> Result<Self> {
        let paths = arguments.iter().map(|argument| argument.path.as_os_str().as_encoded_bytes());
        let finder = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(paths)?;
        Ok(Self {
            files,
            arguments,
            finder,
            searched: [0; 2],
            is_named: vec![false; arguments.len()],
        })
    }

    /// The place of the last job that the output has named.
    pub fn last_named(&self) -> Option<usize> {
        Some(self.arguments[self.is_named.iter().rposition(|&named| named)?].job)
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
        let tokens: Vec<_> = (0..self.arguments.len()).map(|nth| format!("<<{nth}>>")).collect();
        self.finder.replace_all_bytes(output, &tokens)
    }

    /// The place of the job that a row's name stands for, and what follows the job's name in the row's.
    pub fn resolve(&self, name: &str) -> Option<(usize, String)> {
        let (nth, suffix) = name.strip_prefix("<<")?.split_once(">>")?;
        let Argument { job, variant, .. } = self.arguments.get(nth.parse::<usize>().ok()?)?;
        (suffix.is_empty() || suffix.starts_with(':')).then(|| (*job, format!("{suffix}{variant}")))
    }

    /// Gives each token in a message the name that reports have for its file.
    pub fn restore(&self, message: &str) -> String {
        let mut pieces = message.split("<<");
        let mut restored = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let token = piece.split_once(">>").and_then(|(nth, rest)| {
                Some((self.arguments.get(nth.parse::<usize>().ok()?)?, rest))
            });
            match token {
                Some((Argument { job, variant, .. }, rest)) => {
                    restored.extend([&*self.files[*job].job.name(), variant, rest])
                }
                None => restored.extend(["<<", piece]),
            }
        }
        restored
    }
}
