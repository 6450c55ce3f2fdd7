//! One message about the comparisons of one platform or more.

use crate::compare::Comparison;
use crate::render::shader_db;
use crate::text::printable;
use crate::{Catalogue, Error, Options, Table};

/// A report, built one platform at a time so that only two tables need be in memory.
#[derive(Debug)]
pub struct Report {
    options: Options,
    catalogue: Catalogue,
    texts: Vec<String>,
    notes: Vec<String>,
}

impl Report {
    /// A report on nothing yet.
    pub fn new(options: Options, catalogue: Catalogue) -> Self {
        Self {
            options,
            catalogue,
            texts: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Compares the two sides of a platform. A report on a single one needs no name for it.
    pub fn add(&mut self, platform: &str, before: &Table, after: &Table) -> Result<(), Error> {
        let comparison = Comparison::new([before, after], &self.options, &self.catalogue)?;
        let mut notes = comparison.notes();
        let text = shader_db::render(&comparison, &self.options, &mut notes)?;
        self.texts.push(if platform.is_empty() {
            text
        } else {
            format!("{platform}\n{text}")
        });
        self.notes
            .extend(notes.iter().map(|note| printable(note).into_owned()));
        Ok(())
    }

    /// The report itself.
    pub fn text(&self) -> String {
        self.texts.join("\n")
    }

    /// Warnings, and whatever the numbers leave out, a line each. Show them beside the text.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
