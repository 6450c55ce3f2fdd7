//! Finds machine code in a driver's text, by the patterns of its preset.

use anyhow::{Context, Result};
use regex_automata::Input;
use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;
use shaderstat_common::protocol::ListingPatterns;
use shaderstat_common::system::digest::digest;

/// Mesa's log starts each line so.
const LOG_PREFIX: &str = "^MESA: info: ?";
/// A shim may complain in the middle of any listing.
const OF_SHIM: &str = "^DRM_SHIM: .*\n";

pub struct Finder {
    start: Option<Regex>,
    end: Option<Regex>,
    /// What differs between runs for the same code.
    ignored: Regex,
    /// What counts for the hash, but would only clutter a diff.
    hidden: Option<Regex>,
    /// Its first group names the stage of the listing that it is in or before.
    stage: Option<Regex>,
}

/// A piece of machine code as text.
pub struct Found {
    /// Where it starts in the driver's text.
    pub offset: usize,
    pub stage: Option<String>,
    pub hash: u64,
    pub text: Vec<u8>,
}

impl Finder {
    pub fn new(patterns: &ListingPatterns) -> Result<Self> {
        let ListingPatterns { start, end, ignore, hide, stage, .. } = patterns;
        let compile = |pattern: String| {
            let syntax = syntax::Config::new().multi_line(true).unicode(false).utf8(false);
            let built = Regex::builder()
                .syntax(syntax)
                .configure(Config::new().utf8_empty(false))
                .build(&pattern);
            built.with_context(|| {
                format!("`{pattern}` of the driver's `listing` is no regular expression")
            })
        };
        // In these patterns, the start of a line is after any prefix of the log.
        let in_log = |pattern: &String| {
            pattern
                .replace("[^", "[\0")
                .replace('^', &format!("(?:{LOG_PREFIX}|^)"))
                .replace("[\0", "[^")
        };
        let ignore = ignore.as_ref().map(|pattern| in_log(pattern) + "|").unwrap_or_default();
        Ok(Self {
            start: start.as_ref().map(in_log).map(compile).transpose()?,
            end: end.as_ref().map(in_log).map(compile).transpose()?,
            ignored: compile(format!("{ignore}{OF_SHIM}|{LOG_PREFIX}"))?,
            hidden: hide.clone().map(compile).transpose()?,
            stage: stage.as_ref().map(in_log).map(compile).transpose()?,
        })
    }

    /// Whether listings are cut from what the driver prints, and not given one by one.
    pub fn reads_output(&self) -> bool {
        self.start.is_some()
    }

    /// Without a pattern for the start, the whole text is one listing. None is empty.
    pub fn find(&self, text: &[u8]) -> Vec<Found> {
        let from =
            |pattern: &Regex, at: usize| Some(pattern.find(Input::new(text).range(at..))?.start());
        let (mut all, mut at, mut stage) = (Vec::new(), 0, None);
        while at < text.len()
            && let Some(offset) = self.start.as_ref().map_or(Some(at), |start| from(start, at))
        {
            let second_line = text[offset..]
                .iter()
                .position(|&byte| byte == b'\n')
                .map_or(text.len(), |end| offset + end + 1);
            let next = [&self.end, &self.start]
                .into_iter()
                .flatten()
                .find_map(|pattern| from(pattern, second_line));
            let end = next.unwrap_or(text.len());
            stage = self.last_stage(&text[at..end]).or(stage);
            at = end;
            let text = without(&self.ignored, &text[offset..at]);
            if !text.is_empty() {
                all.push(Found { offset, stage: stage.clone(), hash: hash(&text), text });
            }
        }
        all
    }

    fn last_stage(&self, text: &[u8]) -> Option<String> {
        let name = self.stage.as_ref()?.captures_iter(text).last()?.get_group(1)?;
        Some(String::from_utf8_lossy(&text[name.range()]).into_owned())
    }

    pub fn shown(&self, text: &[u8]) -> String {
        let text = self.hidden.as_ref().map_or(text.to_vec(), |hidden| without(hidden, text));
        String::from_utf8_lossy(&text).into_owned()
    }
}

pub fn hash(text: &[u8]) -> u64 {
    u64::from_le_bytes(*digest([text]).as_bytes().first_chunk().expect("it is longer"))
}

fn without(pattern: &Regex, text: &[u8]) -> Vec<u8> {
    Vec::from_iter(pattern.split(text).map(|span| &text[span.range()])).concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(u64, String)> {
        let [start, end, ignore, hide] =
            ["^Code ", "^$", "^Code [^\n]*\n|^;.*\n", "^[0-9a-f]+: "].map(|it| Some(it.to_owned()));
        let patterns = ListingPatterns { start, end, ignore, hide, ..Default::default() };
        let finder = Finder::new(&patterns).unwrap();
        finder.find(text.as_bytes()).iter().map(|it| (it.hash, finder.shown(&it.text))).collect()
    }

    #[test]
    fn only_the_code_counts_for_the_hash_and_its_encoding_is_not_shown() {
        let plain = found("NIR\nCode 1\n1f: max\n; prog 7\n\nNIR\nCode 2\n2e: end\n");
        assert_eq!([&*plain[0].1, &plain[1].1], ["max\n", "end\n"]);
        let logged = found(
            "MESA: info: Code 9\nMESA: info: 1f: max\nMESA: info: ; prog 8\nMESA: info: \nmore",
        );
        assert_eq!(logged, plain[..1]);
        assert_ne!(found("Code 1\n1e: max\n")[0].0, plain[0].0);
    }
}
