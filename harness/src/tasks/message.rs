//! Puts statistics into a commit message, in place of earlier ones.
//!
//! Their heading has a checksum of the lines below it. That tells where they end, and that the user
//! has written nothing among them.

use anyhow::{Context, Result};
use shaderstat_common::system::digest::{self, digest};

const HEADING: [&str; 2] = ["Shader statistics (shaderstat ", "):"];

/// A message without the statistics of earlier runs.
pub struct Message<'a> {
    /// The user's text, in the pieces that those statistics divided it into. New ones follow the first.
    pieces: Vec<&'a str>,
}

impl<'a> Message<'a> {
    /// Fails if earlier statistics were edited.
    pub fn parse(text: &'a str) -> Result<Self> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for (offset, line) in lines(text).skip(1) {
            let sum =
                line.trim_end().strip_prefix(HEADING[0]).and_then(|it| it.strip_suffix(HEADING[1]));
            let Some(sum) = sum.filter(|_| offset >= start) else { continue };
            let below = &text[offset + line.len()..];
            let mut ends = lines(below).map(|(offset, line)| offset + line.len());
            let end = ends.find(|&end| checksum(&below[..end]) == sum).with_context(|| {
                format!(
                    "the lines below `{}` were edited; remove them, or that line",
                    line.trim_end()
                )
            })?;
            pieces.push(&text[start..offset]);
            start = offset + line.len() + end;
        }
        if pieces.is_empty() {
            start = start_of_trailers(text);
            pieces.push(&text[..start]);
        }
        pieces.push(&text[start..]);
        Ok(Self { pieces })
    }

    pub fn with(&self, statistics: &str) -> String {
        let statistics = Vec::from_iter(statistics.lines().map(str::trim_end)).join("\n");
        let [open, close] = HEADING;
        let block =
            format!("{open}{}{close}\n\n{}", checksum(&statistics), statistics.trim_matches('\n'));
        let mut pieces = self.pieces.clone();
        pieces.insert(1, &block);
        let pieces =
            pieces.iter().map(|it| it.trim_matches('\n')).filter(|it| !it.trim().is_empty());
        Vec::from_iter(pieces).join("\n\n") + "\n"
    }
}

/// Each line with its end, after its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len(), line))
    })
}

/// It ignores spacing, which git and editors tidy.
fn checksum(text: &str) -> String {
    format!("{:.6}", digest::short(digest(text.split_whitespace())))
}

/// The offset of the last paragraphs that hold trailers, or else the end. The subject is never one.
fn start_of_trailers(text: &str) -> usize {
    fn key(line: &str) -> Option<&str> {
        let key = line.split_once(": ")?.0;
        (!key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
            .then_some(key)
    }
    let is_trailer = |line: &str| key(line).is_some() || line.starts_with("(cherry picked from ");
    let are_trailers = |paragraph: &&[(usize, &str)]| {
        let mut lines = paragraph.iter().map(|(_, line)| *line);
        lines.clone().any(|line| key(line).is_some_and(|key| key.ends_with("-by")))
            || (is_trailer(paragraph[0].1)
                && lines.all(|it| is_trailer(it) || it.starts_with([' ', '\t'])))
    };
    let all = Vec::from_iter(lines(text));
    let paragraphs = all.split(|(_, line)| line.trim().is_empty()).filter(|it| !it.is_empty());
    let paragraphs = Vec::from_iter(paragraphs.skip(1));
    let first = paragraphs.into_iter().rev().take_while(are_trailers).last();
    first.map_or(text.len(), |paragraph| paragraph[0].0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amended(text: &str, statistics: &str) -> String {
        Message::parse(text).unwrap().with(statistics)
    }

    #[test]
    fn statistics_go_above_the_trailers() {
        let block = amended("x", "total: 1 -> 2\n").replacen("x\n\n", "", 1);
        for (words, trailers) in [
            ("ir3: Fold\n", ""),
            ("ir3: Fold\n\nWhy: it is\nsmaller.\n", ""),
            ("ir3: Fold\n\n    code\n", "\nFixes: 1234 (\"a\")\n\nAcked-by: B\n  C\n"),
            ("ir3: Fold\n", "\n[b: rebased]\nSigned-off-by: A\n(cherry picked from commit 1)\n"),
        ] {
            let expected = format!("{words}\n{block}{trailers}");
            assert_eq!(amended(&format!("{words}{trailers}"), "total: 1 -> 2"), expected);
        }
    }

    #[test]
    fn only_earlier_statistics_are_replaced() {
        let parts =
            ["a", "é b", "", "", "  c", "Acked-by: d", "LOST: 0", "e: f", "---", HEADING[0]];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let mut text = || {
                String::from_iter(
                    (0..6).map(|_| format!("{}\n", parts[random.usize(..parts.len())])),
                )
            };
            let [own, old, new, later] = [(); 4].map(|()| format!("x\n{}", text()));
            let twice = amended(&(amended(&own, &old) + &later), &new);
            let once = amended(&own, &new);
            assert_eq!(amended(&once, &new), once);
            assert!(twice.split_whitespace().eq((once + &later).split_whitespace()), "{twice}");
        }
        assert!(Message::parse(&amended("x", "a\nb").replace("a\n", "a (good)\n")).is_err());
    }
}
