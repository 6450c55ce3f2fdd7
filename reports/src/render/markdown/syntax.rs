//! Markdown that GitHub and GitLab read alike, in which a user's text stays text.

use crate::text::{clipped, counted, printable};

/// No list or table grows past this many bytes, so that several fit in a comment.
const PART_BYTES: usize = 9_000;
const NAME_CHARACTERS: usize = 160;
const SENTENCE_CHARACTERS: usize = 1_000;

/// A name as code, in which mentions, references, links and emoji do nothing.
pub fn code(name: &str) -> String {
    let name = printable(name);
    let name = clipped(&name, NAME_CHARACTERS);
    if name.trim().is_empty() {
        return String::new();
    }
    if !name.contains(['`', '|', '\\', '<', '>']) {
        return format!("`{name}`");
    }
    // Renderers disagree on escaped pipes and backticks in a table, but not on entities.
    let entity = |c: char| match c.is_ascii_punctuation() && !matches!(c, '/' | '-') {
        true => format!("&#{};", u32::from(c)),
        false => c.into(),
    };
    format!("<code>{}</code>", name.chars().map(entity).collect::<String>())
}

/// A sentence that may quote a user. Whatever is not plainly a word or a number becomes code.
pub fn prose(text: &str) -> String {
    let word = |word: &str| {
        let inner = word.trim_start_matches('(');
        let core = inner.trim_end_matches([',', '.', ':', ';', ')', '?']);
        let number = core.trim_end_matches('%').parse::<f64>();
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '\'');
        if number.is_ok() || core == "->" || core.chars().all(is_word) {
            return word.to_owned();
        }
        let quoted = core.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        let (start, end) = (&word[..word.len() - inner.len()], &inner[core.len()..]);
        format!("{start}{}{end}", code(quoted.unwrap_or(core)))
    };
    let text = printable(text);
    let text = clipped(&text, SENTENCE_CHARACTERS);
    text.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

/// A heading that ends in `:` aligns its column to the right.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let line = |cells: Vec<&str>| format!("| {} |", cells.join(" | "));
    let names = headings.iter().map(|name| name.trim_end_matches(':'));
    let rules = headings.iter().map(|name| if name.ends_with(':') { "--:" } else { "---" });
    let rows = rows.into_iter().map(|row| line(row.iter().map(String::as_str).collect()));
    let (names, rules) = (line(names.collect()), line(rules.collect()));
    format!("{names}\n{rules}\n{}", bounded(rows))
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let text = bounded(items.into_iter().map(|item| format!("- {item}")));
    if text.trim().is_empty() { String::new() } else { text }
}

/// `title` must be our own words, because Markdown does not apply there.
pub fn folded(title: &str, inside: &str) -> String {
    match inside {
        "" => String::new(),
        _ => format!("<details><summary>{title}</summary>\n\n{inside}</details>\n\n"),
    }
}

fn bounded(mut lines: impl Iterator<Item = String>) -> String {
    let mut text = String::new();
    while let Some(line) = lines.next() {
        if text.len() + line.len() > PART_BYTES {
            let rest = counted(lines.count() + 1, "more line");
            return format!("{text}\nLeft out for length: {rest}.\n\n");
        }
        say!(text, "{line}");
    }
    text + "\n"
}
