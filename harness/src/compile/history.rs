//! Compiles a corpus at the commits of a range.

use anyhow::{Context, Result, ensure};
use shaderstat_reports::Table;

use super::summary::{self, Tally};
use super::{Affected, Flags, Session};
use crate::revision::{BuildFailed, Commit, Revision};
use crate::side::Spec;
use crate::{Status, output};

/// The arguments of a command that goes through commits.
#[derive(clap::Args)]
#[group(skip)]
pub struct Range {
    /// The commits after A, up to B, along first parents
    #[arg(value_name = "A..B")]
    range: String,
    /// The GPU to compile for; repeat it to compare on several
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    flags: Flags,
}

pub struct History<'a> {
    /// The one that the range starts from, then those in it, oldest first.
    pub commits: Vec<Commit>,
    /// The name of each, which is empty if it is the only one, and its settings.
    pub platforms: Vec<(&'a str, Spec)>,
    session: Session<'a>,
}

/// What one commit made of the corpus.
pub struct Measured {
    /// One for each platform.
    pub tables: Vec<Table>,
    tallies: Vec<Tally>,
}

impl<'a> History<'a> {
    pub fn open(Range { range, targets, flags }: &'a Range) -> Result<Self> {
        ensure!(flags.shard.is_none(), "--shard goes with `run` and `compare`");
        let mut platforms = Vec::new();
        for (name, target) in super::platforms(targets)? {
            let spec = flags.spec(target, &[])?;
            ensure!(spec.revision.is_none(), "the range gives the revisions, so leave out rev=");
            platforms.push((name, spec));
        }
        let session = Session::open(flags, true)?;
        let spec = Spec { revision: Some(Revision::WorkingTree), ..platforms[0].1.clone() };
        let plan = session.workshop.plan(&spec)?;
        let commits =
            plan.recipe().context("the compiler has no repository")?.repository.range(range)?;
        Ok(Self { commits, platforms, session })
    }

    /// Gives nothing, and says why, if the commit does not build.
    pub fn measure(&self, commit: &Commit, only: Option<&Affected>) -> Result<Option<Measured>> {
        let side = |(platform, spec): &(&str, Spec)| {
            let name = format!("{platform} {}", commit.short_id());
            let revision = Some(Revision::Named(commit.id.clone()));
            (Some(name.trim_start().to_owned()), Spec { revision, ..spec.clone() })
        };
        match self.session.workshop.sides(self.platforms.iter().map(side).collect()) {
            Err(error) if error.is::<BuildFailed>() => {
                output::note(format_args!("note: {error}"));
                Ok(None)
            }
            sides => {
                let sides = sides.with_context(|| format!("at {commit}"))?;
                let (tables, tallies) = self.session.compile(&sides, only)?;
                Ok(Some(Measured { tables, tallies }))
            }
        }
    }

    pub fn print_notes(&self) {
        self.session.print_notes();
    }
}

impl Measured {
    pub fn any_compiled(&self) -> bool {
        (self.tallies.iter()).all(|tally| tally.check_any_compiled().is_ok())
    }

    /// Says how many shaders did not compile, and whether any is miscompiled.
    pub fn conclude(&self) -> Result<Status> {
        summary::conclude(&self.tallies, Ok(()))
    }
}
