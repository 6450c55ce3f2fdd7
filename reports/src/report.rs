//! One message about the comparisons of one platform or more.

use crate::compare::Comparison;
use crate::platforms::{self, Movement, Platform};
use crate::text::printable;
use crate::{Catalogue, Error, Format, Options, Table, render};

/// A report, built one platform at a time so that only two tables need be in memory.
#[derive(Debug)]
pub struct Report {
    options: Options,
    catalogue: Catalogue,
    platforms: Vec<Platform>,
    notes: Vec<String>,
}

impl Report {
    /// A report on nothing yet.
    pub fn new(options: Options, catalogue: Catalogue) -> Self {
        Self {
            options,
            catalogue,
            platforms: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Compares the two sides of a platform. A report on a single one needs no name for it.
    pub fn add(&mut self, platform: &str, before: &Table, after: &Table) -> Result<(), Error> {
        let comparison = Comparison::new([before, after], &self.options, &self.catalogue)?;
        let usual = if before.is_csv {
            Format::FossilDb
        } else {
            Format::ShaderDb
        };
        let mut notes = comparison.notes();
        let body = render::render(
            &comparison,
            self.options.format.unwrap_or(usual),
            &self.options,
            &mut notes,
        )?;
        self.keep(platform, before, body.text, Some(body.movement), &notes);
        Ok(())
    }

    /// Lists the worst or best shaders of results that have no other side.
    pub fn add_alone(&mut self, platform: &str, results: &Table) -> Result<(), Error> {
        if self.options.worst.is_none() && self.options.best.is_none() {
            return Err(Error::Invalid(
                "one side alone can only show its worst or best shaders".into(),
            ));
        }
        let comparison = Comparison::new([results; 2], &self.options, &self.catalogue)?;
        let mut notes = comparison.notes();
        let text = render::extremes(&comparison, &self.options, &mut notes)?;
        self.keep(platform, results, text, None, &notes);
        Ok(())
    }

    /// The report itself. Platforms with similar results share a heading, and the first is shown.
    pub fn text(&self) -> String {
        platforms::message(&self.platforms)
    }

    /// Warnings, and whatever the numbers leave out, a line each. Show them beside the text.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    fn keep(
        &mut self,
        name: &str,
        input: &Table,
        text: String,
        movement: Option<Movement>,
        notes: &[String],
    ) {
        let name = printable(name).into_owned();
        let prefix = if name.is_empty() {
            String::new()
        } else {
            format!("{name}: ")
        };
        let distinct: indexmap::IndexSet<_> = notes.iter().collect();
        self.notes.extend(
            distinct
                .iter()
                .map(|note| format!("{prefix}{}", printable(note))),
        );
        let section = if input.is_csv {
            "fossil-db"
        } else {
            "shader-db"
        };
        self.platforms.push(Platform {
            name,
            section,
            text,
            movement,
        });
    }
}
