//! Makes rows of an OpenGL driver's debug messages, and gives each the code that the driver printed.

use std::sync::LazyLock;

use shaderstat_common::Stage;
use shaderstat_common::protocol::{Listing, Reply, ReplyRow};
use shaderstat_common::system::digest::digest;
use shaderstat_reports::{Catalogue, Outcome, Row, Table, Value, stages_without_row};

/// The reason for a program that links on a driver which reports nothing.
const NO_STATISTICS: &str = "it links, but the driver gives no statistics";

/// `stages` are those of the program. One for which the driver says nothing gets a row that says so.
pub fn rows(messages: &[String], listings: &[Listing], stages: &[Stage]) -> Vec<ReplyRow> {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::builtin);
    let log: String = messages
        .iter()
        .enumerate()
        .map(|(index, message)| format!("{index} - {message}\n"))
        .collect();
    let failure = |stage: &str, outcome, reason: &str| Reply::failure(stage, outcome, reason).rows;
    let table = match Table::read_from(log.as_bytes(), "the driver's messages", &CATALOGUE) {
        Err(error) => return failure("", Outcome::Failed, &error.to_string()),
        Ok(table) if table.is_incomplete() => {
            return failure("", Outcome::Failed, &table.warnings().join("; "));
        }
        Ok(table) if table.is_empty() => return failure("", Outcome::Unsupported, NO_STATISTICS),
        Ok(table) => table,
    };
    let reply_row = |row: Row| {
        let reply_row = ReplyRow {
            variant: Some(row.variant).filter(|variant| !variant.is_empty()),
            reason: (row.outcome != Outcome::Compiled).then_some(row.reason),
            outcome: row.outcome,
            ..ReplyRow::compiled(&row.stage, row.metrics)
        };
        (row.shader.parse().unwrap_or(usize::MAX), reply_row)
    };
    let (indexes, mut rows): (Vec<usize>, Vec<_>) = table.rows().map(reply_row).unzip();
    add_code(&mut rows, &indexes, listings);
    for stage in stages_without_row(stages, rows.iter().map(|row| row.stage.as_str())) {
        let reason = format!("the driver gives no statistics for {stage} shaders");
        rows.extend(failure(&stage.abbreviation().to_uppercase(), Outcome::Unsupported, &reason));
    }
    rows
}

/// A driver prints a stage's code, then the statistics of the rows that it made of that stage.
/// `indexes` has the place of each row's message.
fn add_code(rows: &mut [ReplyRow], indexes: &[usize], listings: &[Listing]) {
    if rows.len() == listings.len() {
        return rows.iter_mut().zip(listings.chunks(1)).for_each(|(row, own)| set_code(row, own));
    }
    let row_of = |listing: &Listing| {
        indexes.partition_point(|&index| index < listing.after_messages).min(indexes.len() - 1)
    };
    let groups = Vec::from_iter(listings.chunk_by(|a, b| row_of(a) == row_of(b)));
    let ends = groups.iter().skip(1).map(|next| row_of(&next[0])).chain([rows.len()]);
    for (group, end) in groups.iter().zip(ends) {
        let rows = &mut rows[row_of(&group[0])..end];
        match rows.len() {
            1 => set_code(&mut rows[0], group),
            count if count == group.len() => {
                rows.iter_mut().zip(group.chunks(1)).for_each(|(row, own)| set_code(row, own))
            }
            count if count < group.len() => rows.iter_mut().for_each(|row| set_code(row, group)),
            // The others came from a cache in the driver, which prints no code.
            _ => set_code(&mut rows[0], group),
        }
    }
}

fn set_code(row: &mut ReplyRow, listings: &[Listing]) {
    // A driver that tries several strategies prints each, and keeps the one with this many instructions.
    let length = row.metrics.iter().find(|(name, _)| name == "inst").map(|(_, value)| value);
    let is_kept = |it: &&Listing| length == Some(&Value::Unsigned(it.lines as u64));
    let own = listings.iter().find(is_kept).map_or(listings, std::slice::from_ref);
    let joined = digest(own.iter().map(|listing| listing.hash.to_le_bytes()));
    row.code_hash = joined.as_bytes().first_chunk().copied().map(u64::from_le_bytes);
    row.code = own
        .iter()
        .map(|listing| listing.code.as_deref())
        .collect::<Option<Vec<_>>>()
        .map(|all| all.join("\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &[&str]) -> Vec<ReplyRow> {
        rows(&Vec::from_iter(messages.iter().map(ToString::to_string)), &[], &[])
    }

    #[test]
    fn each_message_of_statistics_is_a_row() {
        let rows = read(&[
            "VS shader: 4 inst\n",
            "a remark",
            "FS SIMD16 shader: 9 inst, 1:2 spills:fills",
        ]);
        let found = rows.iter().map(|row| (&*row.stage, row.variant.as_deref(), row.metrics.len()));
        assert_eq!(Vec::from_iter(found), [("VS", None, 1), ("FS", Some("SIMD16"), 3)]);
    }

    #[test]
    fn each_row_gets_its_own_code_and_a_silent_stage_gets_a_row() {
        let messages =
            ["VS shader: 4 inst", "BVERT shader: 2 inst", "a remark", "FS shader: 9 inst"]
                .map(String::from);
        let listing = |(after_messages, lines, code): (usize, usize, &str)| Listing {
            after_messages,
            hash: 0,
            lines,
            code: Some(code.into()),
        };
        let listings =
            [(0, 4, "vs"), (0, 2, "binning"), (2, 12, "given up"), (3, 9, "fs")].map(listing);
        let rows = rows(&messages, &listings, &[Stage::Vertex, Stage::Geometry, Stage::Fragment]);
        let found = Vec::from_iter(rows.iter().map(|row| (&*row.stage, row.code.as_deref())));
        assert_eq!(
            found,
            [("VS", Some("vs")), ("BVERT", Some("binning")), ("FS", Some("fs")), ("GS", None)]
        );
        assert_eq!(rows[3].outcome, Outcome::Unsupported);
    }

    #[test]
    fn silence_and_damage_are_never_a_compiled_program() {
        let silent = read(&[]).remove(0);
        assert_eq!(
            (silent.outcome, silent.reason.as_deref()),
            (Outcome::Unsupported, Some(NO_STATISTICS))
        );
        let damaged = read(&["VS shader: 4 inst", "FS shader: 1 inst, 2x3 loops"]);
        assert_eq!(damaged[0].outcome, Outcome::Failed);
    }
}
