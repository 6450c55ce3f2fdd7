//! Reads the statistics in an OpenGL driver's debug messages.

use std::sync::LazyLock;

use shaderstat_common::protocol::{Reply, ReplyRow};
use shaderstat_reports::{Catalogue, Outcome, Row, Table};

/// The reason for a program that links on a driver which reports nothing.
const NO_STATISTICS: &str = "it links, but the driver gives no statistics";

pub fn rows(messages: &[String]) -> Vec<ReplyRow> {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(Catalogue::builtin);
    let log: String = messages.iter().map(|message| format!("program - {message}\n")).collect();
    let reply_row = |row: Row| ReplyRow {
        variant: Some(row.variant).filter(|variant| !variant.is_empty()),
        reason: (row.outcome != Outcome::Compiled).then_some(row.reason),
        outcome: row.outcome,
        ..ReplyRow::compiled(&row.stage, row.metrics)
    };
    let (outcome, reason) =
        match Table::read_from(log.as_bytes(), "the driver's messages", &CATALOGUE) {
            Err(error) => (Outcome::Failed, error.to_string()),
            Ok(table) if table.is_incomplete() => (Outcome::Failed, table.warnings().join("; ")),
            Ok(table) if table.is_empty() => (Outcome::Unsupported, NO_STATISTICS.to_owned()),
            Ok(table) => return table.rows().map(reply_row).collect(),
        };
    Reply::failure("", outcome, reason).rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &[&str]) -> Vec<ReplyRow> {
        rows(&Vec::from_iter(messages.iter().map(ToString::to_string)))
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
