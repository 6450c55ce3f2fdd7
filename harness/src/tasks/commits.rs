//! An experiment whose sides are the commits of a range.

use anyhow::{Context, Result, ensure};
use shaderstat_build::{BuildFailed, Commit, Range};
use shaderstat_common::note;

use crate::measure::{Affected, Experiment, Measurement};
use crate::output::Status;

pub struct Commits<'a> {
    pub range: Range,
    pub experiment: Experiment<'a>,
}

/// Why a commit has no results.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Gap {
    #[error("does not build")]
    DoesNotBuild,
    #[error("compiles no shader")]
    CompilesNothing,
}

impl<'a> Commits<'a> {
    pub fn open(range: &str, experiment: Experiment<'a>) -> Result<Self> {
        let recipe = experiment.specs().find_map(|spec| spec.compiler()?.recipe.as_ref());
        let recipe = recipe.context("the compiler has no repository")?;
        let range = recipe.repository.range(range)?;
        recipe.check_revision(&range.commits[0].id)?;
        Ok(Self { range, experiment })
    }

    pub fn measure(
        &self,
        commit: &Commit,
        only: Option<&Affected>,
    ) -> Result<Result<Measurement, Gap>> {
        match self.experiment.at(commit).measure(only) {
            Err(error) if error.is::<BuildFailed>() => {
                note!("note: {error}");
                Ok(Err(Gap::DoesNotBuild))
            }
            measured => measured.map(Ok).with_context(|| format!("at {commit}")),
        }
    }

    /// Gives `visit` each commit in turn, by its index, with its results and any gap in them.
    /// A gap is an error in the end, which says that the commit has no `product`.
    pub fn walk(
        &self,
        product: &str,
        mut visit: impl FnMut(usize, Option<Measurement>, Option<Gap>) -> Result<()>,
    ) -> Result<Status> {
        let (mut status, mut gaps) = (Status::Done, Vec::new());
        for (index, commit) in self.range.commits.iter().enumerate() {
            let measured = self.measure(commit, None)?;
            let gap = match &measured {
                Ok(measured) => {
                    status = status.max(measured.conclude(Ok(()))?);
                    measured.check_any_compiled().err().map(|_| Gap::CompilesNothing)
                }
                Err(gap) => Some(*gap),
            };
            gaps.extend(gap.map(|gap| format!("{} {gap}", commit.short_id())));
            visit(index, measured.ok(), gap)?;
        }
        self.experiment.session.print_notes();
        ensure!(
            gaps.is_empty() || status == Status::Failed,
            "some commits have no {product}: {}",
            gaps.join(", ")
        );
        Ok(status)
    }
}
