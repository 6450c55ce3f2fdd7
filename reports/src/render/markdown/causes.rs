//! The causes of a change, with folded diffs.

use super::syntax::{folded, list, prose};
use crate::causes::Causes;
use crate::render::causes::{DESCRIBED, Worded, headline, worded};

const LINES_OF_DIFF: usize = 30;

/// The list of all causes, then a part for each of the first.
pub fn sections(causes: &Causes) -> Vec<String> {
    let all = Vec::from_iter(causes.all.iter().map(worded));
    let line = |it: &Worded| format!("**{}**: {}", prose(&it.heading), prose(&it.figures));
    let overview = format!("**{}.**\n\n{}", headline(causes), list(all.iter().map(line)));
    let described = all.iter().zip(1..=DESCRIBED).map(|(it, number)| {
        let mut text = list(it.details.iter().map(|line| prose(line)));
        for (sentence, diff, command) in &it.examples {
            say!(text, "{}\n\n{}{}", prose(sentence), fenced("diff", diff), fenced("sh", command));
        }
        folded(&format!("Cause {number}"), &text)
    });
    [overview].into_iter().chain(described).collect()
}

/// The fence is longer than any run of backticks in the text.
fn fenced(language: &str, text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    let lines = Vec::from_iter(text.lines().take(LINES_OF_DIFF));
    if lines.is_empty() {
        String::new()
    } else {
        format!("{fence}{language}\n{}\n{fence}\n\n", lines.join("\n"))
    }
}
