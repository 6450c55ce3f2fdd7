//! Compiles a corpus once on each side, for `run` and `compare`.

use anyhow::Result;
use shaderstat_reports::Table;

use crate::measure::Session;
use crate::measure::tally::{self, Tally};
use crate::output::{self, Status};
use crate::side::Side;

/// Compiles the corpus, and hands `finish` a table for each side to write the command's result.
///
/// Problems are named before that result and summed up after it, where a terminal shows them last.
pub fn run(
    session: &Session,
    sides: &[Side],
    finish: impl FnOnce(&[Table]) -> Result<()>,
) -> Result<Status> {
    let (tables, tallies) = session.measure(sides, None)?;
    session.print_notes();
    tally::name_problems(&tallies);
    let written = match session.selection.shard {
        // A shard may hold only shaders that fail, or none. `merge` judges the whole.
        Some(shard) => {
            output::note!("note: these results are only shard {shard}");
            Ok(())
        }
        None => tallies.iter().try_for_each(Tally::check_any_compiled),
    };
    tally::conclude(&tallies, written.and_then(|()| finish(&tables)))
}
