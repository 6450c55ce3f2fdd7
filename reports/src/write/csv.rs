//! Fossilize's columns, quoted where they need it.

use super::log::text;
use crate::read::csv::layout::{DATABASE, EXECUTABLE, PIPELINE_HASH, PIPELINE_TYPE};
use crate::read::marks;
use crate::spreadsheet::escape_cell;
use crate::stage::{self, StageKey};
use crate::table::{CODE_HASH, CONTENT_HASH, CPU_NS, FIXED_COLUMNS};
use crate::{Table, Value, fossil};
use std::io::{self, Write};

const DURATIONS: [&str; 3] = ["PSO wall duration (ns)", "PSO duration (ns)", FIXED_COLUMNS[CPU_NS]];
/// The one statistic that a driver gives as true or false.
const BOOLEAN: &str = "Early preamble";
const SUBGROUP_SIZE: &str = "Subgroup size";

pub fn write(table: &Table, to: &mut impl Write) -> io::Result<()> {
    let has_values =
        |metric: &&str| table.column(metric).is_some_and(|c| c.cells().next().is_some());
    // RADV's own hash is the hash of the code, and the replayer has no second column for it.
    let is_repeated =
        table.column("Hash").is_some_and(|it| it.cells().eq(table.columns[CODE_HASH].cells()));
    let own = FIXED_COLUMNS.into_iter().filter(|metric| *metric != FIXED_COLUMNS[CONTENT_HASH]);
    let own = own.filter(|metric| !is_repeated || *metric != FIXED_COLUMNS[CODE_HASH]);
    let others = table.metrics.iter().skip(FIXED_COLUMNS.len()).chain(own).filter(has_values);
    let others = others.filter(|metric| !DURATIONS.contains(metric) && *metric != SUBGROUP_SIZE);
    let marks = marks::of(table);
    let others = others.chain(marks.iter().map(String::as_str));
    let metrics: Vec<&str> = DURATIONS.into_iter().chain([SUBGROUP_SIZE]).chain(others).collect();
    let columns: Vec<_> = metrics.iter().map(|metric| table.column(metric)).collect();
    let kinds: Vec<_> = (0..table.stages.len() as u32)
        .map(|id| match StageKey::new(table.stage_by_id(id).0, "").name.as_str() {
            // Fossilize has no type for ray tracing.
            "cs" | "cl" | "rgen" | "ray_generation" | "rint" | "rahit" | "rchit" | "rmiss"
            | "rcall" => "COMPUTE",
            _ => "GRAPHICS",
        })
        .collect();

    let mut csv = csv::Writer::from_writer(to);
    let mut record = |key: [&str; 3], executable: &str, mut values: Vec<String>| {
        values.insert(DURATIONS.len(), escape_cell(executable));
        csv.write_record(key.map(escape_cell).into_iter().chain(values)).map_err(io_error)
    };
    let headings = metrics.iter().map(|metric| escape_cell(metric)).collect();
    record([DATABASE, PIPELINE_TYPE, PIPELINE_HASH], EXECUTABLE, headings)?;
    for row in (0..table.len() as u32).filter(|&row| table.failure(row).is_none()) {
        let shader = table.shader(row);
        let (database, pipeline) = fossil::split(shader).unwrap_or((shader, fossil::NO_PIPELINE));
        let values = metrics.iter().zip(&columns).map(|(metric, column)| {
            match column.and_then(|column| table.value(column.get(row))) {
                None => String::new(),
                Some(Value::Unsigned(hash)) if metric.contains(" hash") => format!("{hash:#018x}"),
                Some(Value::Unsigned(flag @ ..=1)) if *metric == BOOLEAN => (flag == 1).to_string(),
                Some(Value::Label(label)) => escape_cell(&label),
                Some(value) => text(&value),
            }
        });
        let kind = kinds[table.stage_ids[row as usize] as usize];
        record([database, kind, pipeline], &stage::label(table.stage(row)), values.collect())?;
    }
    csv.flush()
}

/// Keeps the kind of an error, by which callers know a closed pipe.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
