//! The report formats.

/// Appends a formatted line to a `String`.
macro_rules! say {
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write;
        writeln!($text, $($format)*).expect("writing to a string cannot fail")
    }};
}

mod by_platform;
pub mod causes;
mod colours;
mod commit;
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

pub use commit::commit_heading;
pub use lists::extremes;

use crate::compare::{Comparison, different_devices, different_targets, unasked_differences};
use crate::platforms::{Caveat, PlatformReport};
use crate::{Error, Format, Options};

/// Renders one of Mesa's formats.
pub fn render(
    platform: &str,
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
        Format::FossilDb => fossil_db::render(platform, comparison, options, notes)?,
        Format::Nv => nv::render(comparison, options, notes),
        _ => shader_db::render(comparison, options, notes)?,
    };
    let mut lists = String::new();
    if format != Format::FossilDb && options.lists_changes() {
        let tally = lists::tally(comparison, options, &mut Vec::new())?;
        lists = lists::changes(comparison, &tally, options, notes)?;
    }
    lists += &extremes(comparison, options, notes)?;
    if !lists.is_empty() && !body.text.ends_with("\n\n") {
        body.text.push('\n');
    }
    body.text += &lists;
    if let Some(profile) = &mut body.profile {
        let is_unsaid =
            |_: &String| comparison.is_own() && !body.text.contains(&comparison.quiet_sentence());
        let remarks = comparison
            .code_remark()
            .filter(is_unsaid)
            .into_iter()
            .chain(comparison.idle_settings());
        let remarks = remarks.chain(unasked_differences(comparison.tables, comparison.naming));
        profile.caveats.splice(..0, caveats(comparison).chain(remarks.map(Caveat::Remark)));
        // Stderr has these too, but only the text is pasted into a commit message.
        let note = |caveat: &Caveat| format!("Note: {}.\n\n", caveat.sentence());
        body.text.insert_str(0, &String::from_iter(profile.caveats.iter().map(note)));
    }
    Ok(body)
}

/// The caveats that apply to every format.
fn caveats(comparison: &Comparison) -> impl Iterator<Item = Caveat> {
    // A report on only the affected shaders inflates its percentages.
    let partial = comparison.partial().filter(|_| comparison.is_only_affected());
    let gpus =
        different_targets(comparison.tables).or_else(|| different_devices(comparison.tables));
    partial.map(Caveat::Remark).into_iter().chain(gpus.map(Caveat::DifferentGpus))
}
