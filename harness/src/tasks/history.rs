//! Compiles a corpus at the commits of a range.

use anyhow::{Context, Result};
use shaderstat_reports::Table;

use crate::build::{BuildFailed, Commit, Range, Revision};
use crate::measure::tally::{self, Tally};
use crate::measure::{Affected, Session};
use crate::output::{self, Status};
use crate::side::Spec;

/// A range of commits, and what is measured at each.
pub struct History {
    pub range: Range,
    /// The name and settings of each platform. A single platform has an empty name.
    pub platforms: Vec<(String, Spec)>,
    pub session: Session,
}

/// What one commit made of the corpus.
pub struct Measured {
    /// One for each platform.
    pub tables: Vec<Table>,
    tallies: Vec<Tally>,
}

impl History {
    pub fn open(range: &str, platforms: Vec<(String, Spec)>, session: Session) -> Result<Self> {
        let spec = Spec { revision: Some(Revision::WorkingTree), ..platforms[0].1.clone() };
        let recipe = session.options.plan(&spec)?.recipe;
        let range = recipe.context("the compiler has no repository")?.repository.range(range)?;
        Ok(Self { range, platforms, session })
    }

    /// Gives nothing, and says why, if the commit does not build.
    pub fn measure(&self, commit: &Commit, only: Option<&Affected>) -> Result<Option<Measured>> {
        let side = |(platform, spec): &(String, Spec)| {
            let name = format!("{platform} {}", commit.short_id());
            let revision = Some(Revision::Named(commit.id.clone()));
            (Some(name.trim_start().to_owned()), Spec { revision, ..spec.clone() })
        };
        match self.session.options.sides(self.platforms.iter().map(side).collect()) {
            Err(error) if error.is::<BuildFailed>() => {
                output::note!("note: {error}");
                Ok(None)
            }
            sides => {
                let sides = sides.with_context(|| format!("at {commit}"))?;
                let (tables, tallies) = self.session.measure(&sides, only)?;
                Ok(Some(Measured { tables, tallies }))
            }
        }
    }
}

impl Measured {
    pub fn any_compiled(&self) -> bool {
        self.tallies.iter().all(|tally| tally.check_any_compiled().is_ok())
    }

    /// Says how many shaders did not compile, and whether any is miscompiled.
    pub fn conclude(&self) -> Result<Status> {
        tally::conclude(&self.tallies, Ok(()))
    }
}
