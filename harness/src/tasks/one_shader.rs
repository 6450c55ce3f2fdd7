//! An experiment on one shader, for the commands that look at its code.

use anyhow::{Context, Result, bail};
use shaderstat_common::{Stage, note};
use shaderstat_corpora::{Corpus, Shader};

use super::diff;
use crate::backend::{Backend, Job, Unit};
use crate::measure::Experiment;
use crate::output::{self, Platform, Status};
use crate::side::{Kind, Probe, Side, SideSpec, Source};

/// The `N` sides of each platform, started.
pub struct OneShader<const N: usize> {
    name: String,
    platforms: Vec<(Platform, Vec<Side>)>,
}

impl<const N: usize> OneShader<N> {
    /// Every side must compile. The name is checked before anything is built.
    pub fn start(name: &str, experiment: &Experiment, probe: Probe) -> Result<Self> {
        for spec in experiment.specs() {
            if let Source::Compiled(corpus, _) = &spec.source {
                find(&*experiment.session.corpus(corpus)?, name)?;
            }
        }
        let platforms = experiment.start(probe)?;
        for side in platforms.iter().flat_map(|(_, sides)| sides) {
            if let Kind::Broken(why) = &side.kind {
                bail!("{}: {why}", side.name.as_deref().unwrap_or_default());
            }
        }
        Ok(Self { name: name.to_owned(), platforms })
    }

    /// The stages and entry points that the name stands for.
    pub fn shaders(&self, platform: usize, side: usize) -> Result<Vec<&Shader>> {
        find(self.platforms[platform].1[side].corpus().expect("it compiles"), &self.name)
    }

    pub fn corpora(&self, platform: usize) -> [&Corpus; N] {
        std::array::from_fn(|side| {
            &**self.platforms[platform].1[side].corpus().expect("it compiles")
        })
    }

    pub fn backends(&self, platform: usize) -> [&dyn Backend; N] {
        let sides = &self.platforms[platform].1;
        std::array::from_fn(|side| &*sides[side].compiler().expect("it compiles").backend)
    }

    /// Prints the text for each of its jobs on each platform, under a title.
    pub fn print(&self, text: impl Fn(usize, [Job; N]) -> Result<String>) -> Result<Status> {
        let mut all = Vec::new();
        for (index, (platform, _)) in self.platforms.iter().enumerate() {
            let unit = Unit::shared_by(self.backends(index).map(Backend::unit));
            let unit = unit.context("diff needs two compilers that take the same jobs")?;
            let shaders =
                (0..N).map(|side| self.shaders(index, side)).collect::<Result<Vec<_>>>()?;
            let jobs = shaders.iter().map(|it| unit.jobs(it)).collect::<Result<Vec<_>>>()?;
            for own in jobs[0].iter().map(title) {
                let on_side = |jobs: &Vec<_>| jobs.iter().copied().find(|job| title(job) == own);
                let jobs = jobs.iter().map(on_side).collect::<Option<Vec<_>>>();
                let jobs = jobs.and_then(|it| it.try_into().ok()).context("only one side has it");
                let on = if platform.name.is_empty() { "" } else { ", on " };
                let title = format!("{own}{on}{}", platform.name);
                let text = jobs.and_then(|jobs| text(index, jobs));
                all.push(text.map(|text| format!("{title}\n{text}")).context(title));
            }
        }
        // One stage of a file may have nothing to show, while the others do.
        let (sections, mut errors): (Vec<_>, Vec<_>) = all.into_iter().partition(Result::is_ok);
        let sections: Vec<String> = sections.into_iter().flatten().collect();
        if sections.is_empty() && !errors.is_empty() {
            errors.remove(0)?;
        }
        errors.into_iter().filter_map(Result::err).for_each(|error| note!("note: {error:#}"));
        output::write(None, |out| out.write_all(sections.join("\n").as_bytes()))?;
        Ok(Status::Done)
    }
}

/// Each target may have a corpus of its own. If none has the shader, all stay, to say why.
pub fn keep_platforms_with(name: &str, experiment: &mut Experiment) {
    let session = experiment.session;
    let may_have = |(_, sides): &(Platform, Vec<SideSpec>)| {
        let mut corpora = sides.iter().filter_map(SideSpec::corpus);
        corpora.any(|spec| session.corpus(spec).map_or(true, |it| find(&it, name).is_ok()))
    };
    if experiment.platforms.len() > 1 && experiment.platforms.iter().any(may_have) {
        experiment.platforms.retain(may_have);
    }
}

fn find<'a>(corpus: &'a Corpus, name: &str) -> Result<Vec<&'a Shader>> {
    diff::find(&Vec::from_iter(corpus.shaders_and_libraries()), name)
}

fn title(job: &Job) -> String {
    match job.shaders {
        [only] if !job.is_pipeline() => {
            format!("{}, {} shader", job.name(), only.stage().map_or("", Stage::name))
        }
        _ => job.name().into_owned(),
    }
}
