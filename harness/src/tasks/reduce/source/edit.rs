//! One small change to a source.

use std::ops::Range;

use super::tokens::{Kind, Tokens};

/// Ranges of bytes, in order, each with the text that replaces it.
pub struct Edit(Vec<(Range<usize>, &'static str)>);

impl Edit {
    pub fn remove(tokens: &Tokens, range: Range<usize>) -> Self {
        Self::replace(tokens, range, "")
    }

    pub fn replace(tokens: &Tokens, range: Range<usize>, text: &'static str) -> Self {
        Self(vec![(tokens.bytes_with_space(range), text)])
    }

    /// Removes all of `whole` but `part`, which takes its place.
    pub fn keep(tokens: &Tokens, whole: Range<usize>, part: Range<usize>) -> Self {
        let start_of = |index: usize| tokens.all[index].bytes.start;
        let head = match tokens.is(part.start, Kind::Directive) {
            true => tokens.bytes_with_space(whole.start..part.start),
            false => start_of(whole.start)..start_of(part.start),
        };
        Self(vec![(head, ""), (tokens.bytes_with_space(part.end..whole.end), "")])
    }
}

/// Edits must come in the order of the source. One that overlaps an earlier one is left out.
pub fn apply(source: &str, edits: &[Edit]) -> String {
    let (mut edited, mut copied) = (String::new(), 0);
    for Edit(changes) in edits {
        if changes[0].0.start < copied {
            continue;
        }
        for (bytes, text) in changes {
            edited += &source[copied..bytes.start.max(copied)];
            edited += text;
            copied = bytes.end.max(copied);
        }
    }
    edited + &source[copied..]
}

/// Leaves between two tokens either one space, or one line end and the indentation after it.
pub fn comments_and_blank_lines(tokens: &Tokens) -> Vec<Edit> {
    let starts = [0].into_iter().chain(tokens.all.iter().map(|token| token.bytes.end));
    let ends = tokens.all.iter().map(|token| token.bytes.start).chain([tokens.source.len()]);
    let tidy = |(start, end): (usize, usize)| {
        let gap = &tokens.source[start..end];
        let (bytes, text) = match gap.rfind('\n') {
            _ if start == 0 => (start..end, ""),
            Some(line_end) if gap[line_end..].trim().is_empty() => (start..start + line_end, ""),
            Some(_) => (start..end, "\n"),
            None => (start..end, " "),
        };
        (bytes.len() > text.len()).then(|| Edit(vec![(bytes, text)]))
    };
    starts.zip(ends).filter_map(tidy).collect()
}
