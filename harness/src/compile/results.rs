//! Turns one side's answers into its table of results.

use anyhow::Result;
use shaderstat_corpora::Shader;
use shaderstat_reports::{Outcome, Row, Table};

use super::load::NotLoaded;
use super::pool::Answers;
use super::summary::Tally;
use crate::runner::FileResult;
use crate::side::Server;
use crate::worker::Answer;
use crate::worker::protocol::{Reply, Verification};

/// All that one side made of a corpus, in the order of the corpus.
pub struct Results {
    pub table: Table,
    pub tally: Tally,
    /// For each row, the place of its shader among those that were compiled.
    pub places: Vec<usize>,
}

impl Results {
    pub fn new(side: Option<String>, verify: bool) -> Self {
        Self { table: Table::new(), tally: Tally::new(side, verify), places: Vec::new() }
    }

    /// Gives every shader a row or more, from the answers of the `index`th worker.
    pub fn add_answers(
        &mut self,
        shaders: &[&Shader],
        answers: &Answers,
        (index, side): (usize, &Server),
    ) -> Result<()> {
        for (place, (shader, content)) in shaders.iter().zip(&answers.contents).enumerate() {
            let rows = match content {
                Ok(content) => {
                    rows(shader, side, &answers.by_content[content][index], &mut self.tally)?
                }
                Err(NotLoaded { outcome, reason }) => {
                    vec![(failed_row(shader, side, *outcome, reason), None)]
                }
            };
            for (mut row, verification) in rows {
                row.content_hash = content.as_ref().ok().map(ToString::to_string);
                self.add(place, row, verification)?;
            }
        }
        Ok(())
    }

    /// Adds what a command made of the file whose first shader is at `place`.
    pub fn add_file(&mut self, place: usize, result: FileResult) -> Result<()> {
        self.table.add_loose_seconds(result.cpu_seconds);
        if result.is_csv {
            self.table.set_fossil_db();
        }
        for warning in result.warnings {
            self.table.warn(warning);
        }
        (result.rows.into_iter()).try_for_each(|row| self.add(place, row, None))
    }

    fn add(
        &mut self,
        place: usize,
        mut row: Row,
        verification: Option<Verification>,
    ) -> Result<()> {
        // A value that no table can hold costs its row, not the run.
        if let Err(error) = self.table.push(&row) {
            row.metrics.clear();
            row.outcome = row.outcome.max(Outcome::Failed);
            row.reason = error.to_string();
            self.table.push(&row)?;
        }
        self.tally.add(place, &row, verification);
        self.places.push(place);
        Ok(())
    }
}

fn rows(
    shader: &Shader,
    side: &Server,
    answer: &Answer,
    tally: &mut Tally,
) -> Result<Vec<(Row, Option<Verification>)>> {
    let Reply { mut cpu_ns, rows, .. } = match answer {
        Answer::Reply(line) => Reply::parse(line)?,
        Answer::Fault(fault) => {
            return Ok(vec![(failed_row(shader, side, fault.outcome(), fault), None)]);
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
            tally.add_note(&row, note);
        }
        // Reports add this up, so only the first row of a compile has it.
        row.cpu_ns = cpu_ns.take();
        (row, replied.verification)
    });
    Ok(rows.collect())
}

/// It has the stage name that the compiler would have given, so that it pairs with the other side.
fn failed_row(shader: &Shader, side: &Server, outcome: Outcome, reason: &impl ToString) -> Row {
    let stage = shader.stage().map_or("", |stage| side.stage_name(stage));
    let mut row = Row::new(shader.name(), stage);
    row.outcome = outcome;
    row.reason = reason.to_string();
    row
}
