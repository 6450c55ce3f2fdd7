//! Makes rows of an OpenGL driver's debug messages, and gives each the code that the driver printed.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use shaderstat_common::Stage;
use shaderstat_common::protocol::{Listing, Reply, ReplyRow};
use shaderstat_common::system::digest::digest;
use shaderstat_reports::{
    Catalogue, Outcome, Row, Table, Value, short_stage_name, stages_without_row,
};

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
    match listings.iter().all(|it| it.stage.is_some()) {
        true => add_code_by_stage(&mut rows, listings),
        false => add_code_by_place(&mut rows, &indexes, listings),
    }
    for stage in stages_without_row(stages, rows.iter().map(|row| row.stage.as_str())) {
        let reason = format!("the driver gives no statistics for {stage} shaders");
        rows.extend(failure(&stage.abbreviation().to_uppercase(), Outcome::Unsupported, &reason));
    }
    rows
}

/// A driver prints a stage's code, then the statistics of the rows that it made of that stage.
/// `indexes` has the place of each row's message.
fn add_code_by_place(rows: &mut [ReplyRow], indexes: &[usize], listings: &[Listing]) {
    let row_of = |listing: &Listing| {
        indexes.partition_point(|&index| index < listing.after_messages).min(indexes.len() - 1)
    };
    let groups = Vec::from_iter(listings.chunk_by(|a, b| row_of(a) == row_of(b)));
    let ends = groups.iter().skip(1).map(|next| row_of(&next[0])).chain([rows.len()]);
    for (group, end) in groups.iter().zip(ends) {
        divide(rows[row_of(&group[0])..end].iter_mut().collect(), &Vec::from_iter(*group));
    }
}

/// Zink reports only once the Vulkan driver has printed every stage, in an order of its own.
fn add_code_by_stage(rows: &mut [ReplyRow], listings: &[Listing]) {
    let names = Vec::from_iter(rows.iter().map(|row| short_stage_name(&row.stage)));
    // Stages that are merged are printed as the last of them.
    let name_of = |listing: &Listing| {
        let own = short_stage_name(listing.stage.as_deref()?);
        let merged = || names.iter().find(|name| name.ends_with(&format!("_{own}")));
        names.iter().find(|name| **name == own).or_else(merged)
    };
    let listings = Vec::from_iter(listings.iter().map(|it| (name_of(it), it)));
    for name in BTreeSet::from_iter(&names) {
        // Code that no row's name fits must still count somewhere.
        let own = listings.iter().filter(|(of, _)| of.is_none_or(|of| of == name));
        let rows = rows.iter_mut().zip(&names).filter(|(_, of)| *of == name);
        divide(rows.map(|(row, _)| row).collect(), &Vec::from_iter(own.map(|(_, it)| *it)));
    }
}

/// Rows have a listing each if their numbers agree, and else share them all.
fn divide(mut rows: Vec<&mut ReplyRow>, listings: &[&Listing]) {
    if rows.len() == listings.len() {
        return rows.iter_mut().zip(listings.chunks(1)).for_each(|(row, own)| set_code(row, own));
    }
    // With too few, the other rows came from a cache in the driver, which prints no code.
    let sharing = if listings.len() > rows.len() { rows.len() } else { listings.len().min(1) };
    rows.iter_mut().take(sharing).for_each(|row| set_code(row, listings));
}

fn set_code(row: &mut ReplyRow, listings: &[&Listing]) {
    // V3D, known by its metrics, prints each strategy that it tries. It keeps one of this length.
    let metric = |wanted| row.metrics.iter().find(|(name, _)| name == wanted).map(|(_, it)| it);
    let length = metric("inst-and-stalls").and(metric("inst"));
    let is_kept = |it: &&Listing| length == Some(&Value::Unsigned(it.lines as u64));
    let has_kept = listings.iter().any(is_kept);
    let own = Vec::from_iter(listings.iter().filter(|it| !has_kept || is_kept(it)));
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
        let messages = [
            "VS shader: 4 inst",
            "BVERT shader: 2 inst",
            "a remark",
            "FS shader: 9 inst, 9 inst-and-stalls",
        ]
        .map(String::from);
        let listing = |(after_messages, lines, code): (usize, usize, &str)| Listing {
            after_messages,
            stage: None,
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
    fn listings_that_name_their_stages_may_come_in_any_order() {
        let messages = ["VS shader: 4 inst", "FS shader: 9 inst", "Binning VS shader: 2 inst"];
        let listings = ["VERT", "BVERT", "FRAG"].map(|stage| Listing {
            after_messages: 0,
            stage: Some(stage.into()),
            hash: 0,
            lines: 1,
            code: Some(stage.into()),
        });
        let rows = rows(&messages.map(String::from), &listings, &[]);
        let code = Vec::from_iter(rows.iter().flat_map(|row| row.code.as_deref()));
        assert_eq!(code, ["VERT", "FRAG", "BVERT"]);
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
