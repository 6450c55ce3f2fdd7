//! The report of `compare --preview`.

use anyhow::{Result, ensure};
use shaderstat_common::note;
use shaderstat_reports::{Format, Options, Report};

use crate::measure::{Pair, PreviewSet};

/// The other formats have verdicts and intervals, which a sample cannot support.
pub fn check_formats(options: &Options) -> Result<()> {
    ensure!(
        options.format.iter().chain(&options.other_formats).copied().all(Format::is_mesa),
        "--preview gives only plain text: the shader-db, fossil-db or nv format"
    );
    Ok(())
}

/// Adds each set of a pair under a heading of its own.
pub fn add(pair: Pair, report: &mut Report) -> Result<()> {
    let mut has_figures = false;
    for PreviewSet { name, covered, size, tables: [before, after] } in pair.preview_sets()? {
        let heading = format!("{} preview ({name})", pair.platform.name);
        let heading = heading.trim_start();
        if covered == 0 {
            note!("note: {heading}: there was no time for any of these {size} shaders");
        } else if let Err(why) = report.add(heading, &before, &after) {
            // A few shaders may well all fail on one side.
            note!("note: {heading}: no figures for these {covered} shaders: {why}");
        } else {
            has_figures = true;
        }
    }
    ensure!(has_figures, "the preview has nothing to compare; see the notes, or give it more time");
    Ok(())
}
