//! The report formats.

/// Appends a formatted line to a `String`.
macro_rules! say {
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write;
        writeln!($text, $($format)*).expect("writing to a string cannot fail")
    }};
}

mod colours;
pub mod compile_time;
pub mod csv;
pub mod figures;
mod fossil_db;
pub mod html;
pub mod json;
pub mod junit;
mod lists;
pub mod markdown;
mod markup;
mod nv;
mod shader_db;
pub mod trend_csv;
pub mod verdict;

pub use lists::extremes;

use crate::compare::Comparison;
use crate::platforms::ChangeProfile;
use crate::{Error, Format, Options};

/// The report on one platform.
pub struct PlatformReport {
    pub text: String,
    pub profile: ChangeProfile,
}

/// Renders one of Mesa's formats.
pub fn render(
    comparison: &Comparison,
    format: Format,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<PlatformReport, Error> {
    // The nv format has a rule of its own for what one side lacks.
    if format != Format::Nv {
        comparison.note_metrics(notes);
    }
    let mut body = match format {
        Format::FossilDb => fossil_db::render(comparison, options, notes)?,
        Format::Nv => nv::render(comparison, options, notes),
        _ => shader_db::render(comparison, options, notes)?,
    };
    let mut lists = String::new();
    if format != Format::FossilDb && options.lists_changes() {
        let tally = lists::tally(comparison, options, &mut Vec::new())?;
        lists = lists::changes(comparison, &tally, options, notes)?;
    }
    lists += &extremes(comparison, options, notes)?;
    if format != Format::FossilDb && !lists.is_empty() {
        body.text.push('\n');
    }
    body.text += &lists;
    // Such a report inflates percentages. The note goes in its text, which is what gets pasted.
    if let Some(partial) = comparison.partial().filter(|_| comparison.is_only_affected()) {
        body.text.insert_str(0, &format!("Note: {partial}.\n\n"));
    }
    Ok(body)
}
