//! An experiment whose sides are the commits of a range.

use anyhow::{Context, Result, ensure};
use shaderstat_build::{BuildFailed, Commit, Range};
use shaderstat_common::note;

use crate::backend::worker::DoesNotStart;
use crate::measure::{Affected, Experiment, Measurement};
use crate::output::Status;
use crate::side::NotAtRevision;

pub struct Commits<'a> {
    pub range: Range,
    pub experiment: Experiment<'a>,
}

/// Why a commit has no results.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Gap {
    #[error("does not build")]
    DoesNotBuild,
    #[error("has a compiler that does not start")]
    DoesNotStart,
    #[error("compiles no shader")]
    CompilesNothing,
}

/// One commit of a walk, by its index in the range.
pub struct Step<'a> {
    pub index: usize,
    pub measured: Option<&'a Measurement>,
    pub gap: Option<Gap>,
    /// The last commit before it that has no gap.
    pub base: Option<(usize, &'a Measurement)>,
}

impl<'a> Commits<'a> {
    pub fn open(range: &str, experiment: Experiment<'a>) -> Result<Self> {
        Ok(Self { range: experiment.range(range)?, experiment })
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
            Err(error) if error.is::<DoesNotStart>() => {
                note!("note: at {commit}: {error:#}");
                Ok(Err(Gap::DoesNotStart))
            }
            Err(error) if error.is::<NotAtRevision>() => {
                note!("note: {error}");
                Ok(Err(Gap::CompilesNothing))
            }
            measured => measured.map(Ok).with_context(|| format!("at {commit}")),
        }
    }

    /// Gives `visit` each commit in turn. A gap is an error in the end, which says that the commit has
    /// no `product`.
    pub fn walk(&self, product: &str, mut visit: impl FnMut(Step) -> Result<()>) -> Result<Status> {
        let (mut status, mut gaps, all) = (Status::Done, Vec::new(), &self.range.commits);
        let mut last: Option<(usize, Measurement)> = None;
        for (index, commit) in all.iter().enumerate() {
            let mut measured = self.measure(commit, None)?;
            if let (Some((base, before)), Ok(after)) = (&mut last, &mut measured) {
                self.experiment
                    .at(commit)
                    .follow_up(after, Some((&self.experiment.at(&all[*base]), before)))?;
            }
            let gap = match &measured {
                Ok(measured) => {
                    status = status.max(measured.conclude(Ok(()))?);
                    measured.check_any_compiled().err().map(|_| Gap::CompilesNothing)
                }
                Err(gap) => Some(*gap),
            };
            gaps.extend(gap.map(|gap| format!("{} {gap}", commit.short_id())));
            let base = last.as_ref().map(|(index, before)| (*index, before));
            visit(Step { index, measured: measured.as_ref().ok(), gap, base })?;
            last = measured.ok().filter(|_| gap.is_none()).map(|it| (index, it)).or(last);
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
