//! The line that introduces one commit's report.

use super::markdown::code;
use crate::text::printable;
use crate::{Format, Options};

/// `commit ID SUBJECT`, with no line end. The subject stays text in the options' format. An
/// anonymous report leaves it out, because it may name a shader.
pub fn commit_heading(short_id: &str, subject: &str, options: &Options) -> String {
    let subject = match options.format {
        _ if options.naming().is_anonymous() => String::new(),
        Some(Format::Markdown) => code(subject),
        _ => printable(subject).into(),
    };
    format!("commit {} {subject}", printable(short_id)).trim_end().to_owned()
}
