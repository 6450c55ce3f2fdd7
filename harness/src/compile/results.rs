//! Turns one side's answers into its table of results.

use anyhow::Result;
use shaderstat_corpora::Shader;
use shaderstat_reports::{Outcome, Row, Table};

use super::Flags;
use super::load::NotLoaded;
use super::pool::Answers;
use super::summary::{Tally, suffix};
use crate::output;
use crate::side::Side;
use crate::worker::Answer;
use crate::worker::protocol::{Reply, Verification};

/// All that one side made of a corpus.
pub struct Results {
    pub table: Table,
    pub tally: Tally,
}

impl Results {
    /// Gives every shader a row or more, in the order of the corpus. `side` is the `index`th.
    pub(super) fn new(
        flags: &Flags,
        shaders: &[&Shader],
        answers: &Answers,
        (index, side): (usize, &Side),
    ) -> Result<Self> {
        let mut table = Table::new();
        let mut tally = Tally::new(side.name.clone(), flags.verify);
        for (position, (shader, content)) in shaders.iter().zip(&answers.contents).enumerate() {
            let rows = match content {
                Ok(content) => rows(
                    shader,
                    side,
                    &answers.by_content[content][index],
                    &mut tally.notes,
                )?,
                Err(NotLoaded { outcome, reason }) => {
                    vec![(failed_row(shader, side, *outcome, reason), None)]
                }
            };
            for (mut row, verification) in rows {
                row.content_hash = content.as_ref().ok().map(ToString::to_string);
                // A value that no table can hold costs its row, not the run.
                if let Err(error) = table.push(&row) {
                    row.metrics.clear();
                    row.outcome = row.outcome.max(Outcome::Failed);
                    row.reason = error.to_string();
                    table.push(&row)?;
                }
                tally.add(position, &row, verification);
            }
        }

        let mut provenance = side.provenance();
        if !flags.filters.is_empty() {
            let filters: Vec<_> = flags.filters.iter().map(|filter| filter.text()).collect();
            (provenance.details).insert("filters".to_owned(), serde_json::to_string(&filters)?);
        }
        if let Some(verified) = tally.verified() {
            (provenance.details).insert("verify".to_owned(), verified.to_string());
        }
        table.set_provenance(provenance);
        Ok(Self { table, tally })
    }
}

fn rows(
    shader: &Shader,
    side: &Side,
    answer: &Answer,
    notes: &mut Vec<String>,
) -> Result<Vec<(Row, Option<Verification>)>> {
    let Reply { mut cpu_ns, rows } = match answer {
        Answer::Reply(line) => Reply::parse(line)?,
        Answer::Fault(fault) => {
            return Ok(vec![(
                failed_row(shader, side, fault.outcome(), fault),
                None,
            )]);
        }
    };
    let rows = rows.into_iter().map(|replied| {
        let mut row = Row::new(shader.name(), replied.stage);
        row.variant = replied.variant.unwrap_or_default();
        row.outcome = replied.outcome;
        row.reason = replied.reason.unwrap_or_default();
        row.metrics = replied.metrics;
        row.code_hash = replied.code_hash.map(|hash| hash.0);
        for note in &replied.notes {
            let name = format!("{} {} {}", row.shader, row.stage, row.variant);
            let line = format!(
                "{}{}: {note}",
                name.trim_end(),
                suffix(side.name.as_slice())
            );
            notes.push(output::printable(&line).to_string());
        }
        // Reports add this up, so only the first row of a compile has it.
        row.cpu_ns = cpu_ns.take();
        (row, replied.verification)
    });
    Ok(rows.collect())
}

/// It has the stage name that the compiler would have given, so that it pairs with the other side.
fn failed_row(shader: &Shader, side: &Side, outcome: Outcome, reason: &impl ToString) -> Row {
    let stage = shader.stage().map_or("", |stage| side.stage_name(stage));
    let mut row = Row::new(shader.name(), stage);
    row.outcome = outcome;
    row.reason = reason.to_string();
    row
}
