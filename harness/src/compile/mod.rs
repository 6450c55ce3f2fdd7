//! Compiles a corpus on one side or more.

mod affected;
mod files;
mod filter;
mod flags;
mod history;
mod load;
mod merge;
mod pool;
mod results;
mod save;
mod session;
mod shard;
mod summary;

use anyhow::{Result, ensure};
use shaderstat_reports::Table;

pub use affected::Affected;
pub use filter::with_files;
pub use flags::Flags;
pub use history::{History, Measured, Range};
pub use merge::merge;
pub use save::ResultFile;
pub use session::Session;

use crate::side::Spec;
use crate::{Status, output};

/// Compiles the corpus, and hands `finish` a table for each side to write the command's result.
/// A side comes with its name. Several come in pairs, before and after.
///
/// Problems are named before that result and summed up after it, where a terminal shows them last.
pub fn run(
    flags: &Flags,
    sides: Vec<(Option<String>, Spec)>,
    finish: impl FnOnce(&[Table]) -> Result<()>,
) -> Result<Status> {
    let session = Session::open(flags, sides.iter().any(|(_, spec)| spec.compiles()))?;
    let sides = session.workshop.sides(sides)?;
    if sides.len() > 1 && sides.chunks(2).all(|pair| pair[0].is_same_as(&pair[1])) {
        output::note(
            "note: both sides have the same settings; change one with --before or --after",
        );
    }
    let (tables, tallies) = session.compile(&sides, None)?;
    session.print_notes();
    summary::name_problems(&tallies);
    let written = match flags.shard {
        // A shard may hold only shaders that fail, or none. `merge` judges the whole.
        Some(shard) => {
            output::note(format_args!("note: these results are only shard {shard}"));
            Ok(())
        }
        None => tallies.iter().try_for_each(summary::Tally::check_any_compiled),
    };
    summary::conclude(&tallies, written.and_then(|()| finish(&tables)))
}

/// The name and the target of each platform that `--target` asks for. The only one has no name.
pub fn platforms(targets: &[String]) -> Result<Vec<(&str, Option<&str>)>> {
    if targets.len() < 2 {
        return Ok(vec![("", targets.first().map(String::as_str))]);
    }
    for (index, name) in targets.iter().enumerate() {
        ensure!(!targets[..index].contains(name), "--target {name} is given twice");
    }
    Ok(targets.iter().map(|name| (&**name, Some(&**name))).collect())
}
