//! An experiment on one shader, for the commands that look at its code.

use std::sync::Arc;

use anyhow::{Context, Result};
use shaderstat_common::{Stage, note};
use shaderstat_corpora::{Corpus, Shader};

use super::diff;
use crate::backend::{Backend, Job};
use crate::measure::Experiment;
use crate::output::{self, Status};
use crate::side::{Probe, Side, Source};

/// The `N` sides of one platform, started.
pub struct OneShader<const N: usize> {
    name: String,
    corpus: Arc<Corpus>,
    sides: Vec<Side>,
}

impl<const N: usize> OneShader<N> {
    /// Every side must compile. The name is checked before anything is built.
    pub fn start(name: &str, experiment: &Experiment, probe: Probe) -> Result<Self> {
        let Source::Compiled(corpus, _) = &experiment.platforms[0].1[0].source else {
            unreachable!("it compiles")
        };
        let mut one = Self {
            name: name.to_owned(),
            corpus: experiment.session.corpus(corpus)?,
            sides: Vec::new(),
        };
        one.shaders()?;
        one.sides = experiment.start(probe)?.remove(0).1;
        Ok(one)
    }

    /// The stages and entry points that the name stands for.
    pub fn shaders(&self) -> Result<Vec<&Shader>> {
        diff::find(&Vec::from_iter(self.corpus.shaders_and_libraries()), &self.name)
    }

    pub fn backends(&self) -> [&dyn Backend; N] {
        std::array::from_fn(|side| &*self.sides[side].compiler().expect("it compiles").backend)
    }

    /// Prints the text for each of its jobs under a title.
    pub fn print(&self, text: impl Fn(Job) -> Result<String>) -> Result<Status> {
        let units = self.backends().map(Backend::unit);
        let unit = units.iter().try_fold(units[0], |shared, &unit| shared.shared_with(unit));
        let (unit, shaders) =
            (unit.context("diff needs two compilers that take the same jobs")?, self.shaders()?);
        let describe = |job: Job| {
            let title = match job.shaders {
                [only] if !job.is_pipeline() => {
                    format!("{}, {} shader", job.name(), only.stage().map_or("", Stage::name))
                }
                _ => job.name().into_owned(),
            };
            text(job).map(|text| format!("{title}\n{text}")).context(title)
        };
        // One stage of a file may have nothing to show, while the others do.
        let (sections, mut errors): (Vec<_>, Vec<_>) =
            unit.jobs(&shaders)?.into_iter().map(describe).partition(Result::is_ok);
        let sections: Vec<String> = sections.into_iter().flatten().collect();
        if sections.is_empty() {
            errors.remove(0)?;
        }
        errors.into_iter().filter_map(Result::err).for_each(|error| note!("note: {error:#}"));
        output::write(None, |out| out.write_all(sections.join("\n").as_bytes()))?;
        Ok(Status::Done)
    }
}
