//! Platforms times sides: what every command that compiles is about.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use shaderstat_build::{Commit, Range, Revision};
use shaderstat_common::note;

use super::{Affected, Measurement, Session};
use crate::backend::worker::DoesNotStart;
use crate::output::Platform;
use crate::side::{
    CompilerSpec, CorpusSpec, Probe, Setting, Settings, Side, SideSpec, Source, mesa,
};

/// The part of a side that the commits of a range change.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Part {
    #[default]
    Compiler,
    Translator,
    Corpus,
}

/// An experiment as the user gives it.
#[derive(Default)]
pub struct Design {
    pub corpus: CorpusSpec,
    /// Targets and sets of them, each with or without `=PATH`.
    pub targets: Vec<String>,
    /// The settings of every side.
    pub shared: Vec<Setting>,
    /// The name of each side, and its own settings. The first is the one that others are held against.
    pub sides: Vec<(String, Vec<Setting>)>,
    /// Whether the sides come from the commits of a range.
    pub is_of_commits: bool,
    pub commits_of: Part,
    pub skips_missing: bool,
    /// Whether the time that the compilers take is measured.
    pub is_timed: bool,
    /// What every shader is compiled for. More is found out later, where it is needed.
    pub probe: Probe,
}

/// Sides on platforms, checked as far as that can be done without building anything.
#[derive(Clone)]
pub struct Experiment<'a> {
    pub session: &'a Session,
    pub probe: Probe,
    pub is_timed: bool,
    commits_of: Part,
    /// Each platform has the same sides, in the same order.
    pub platforms: Vec<(Platform, Vec<SideSpec>)>,
}

impl<'a> Experiment<'a> {
    pub fn new(design: &Design, session: &'a Session) -> Result<Self> {
        let config = &session.launcher.config;
        let mut settings = design.sides.iter().flat_map(|(_, own)| own).chain(&design.shared);
        let chooses_target = !design.targets.is_empty()
            || settings.any(|it| [Setting::TARGET, "compiler", "command"].contains(&&*it.key));
        let targets = if chooses_target { &design.targets } else { config.default_targets() };
        let (targets, paths): (Vec<_>, Vec<_>) =
            config.targets_with_paths(targets)?.into_iter().unzip();
        let has_target = |settings: &[Setting]| settings.iter().any(|it| it.key == Setting::TARGET);
        ensure!(
            targets.is_empty() || !has_target(&design.shared),
            "give the target with --target or with --set, not with both"
        );
        let is_single = targets.len() < 2;
        ensure!(
            is_single || !design.sides.iter().any(|(_, own)| has_target(own)),
            "a side cannot have a target of its own when --target is repeated"
        );
        let platforms = match is_single {
            true => vec![Platform { name: String::new(), target: targets.into_iter().next() }],
            false => Vec::from_iter(
                targets.into_iter().map(|name| Platform { target: Some(name.clone()), name }),
            ),
        };
        let platforms = platforms.into_iter().zip(paths.into_iter().chain([Vec::new()]));
        let platforms =
            platforms.map(|(it, paths)| Ok((it.clone(), sides_on(&it, paths, design, session)?)));
        let mut experiment = Self {
            session,
            probe: design.probe,
            is_timed: design.is_timed,
            commits_of: design.commits_of,
            platforms: platforms.collect::<Result<_>>()?,
        };
        if design.is_timed {
            experiment.compilers_mut().for_each(CompilerSpec::prefer_speed);
        }
        mesa::announce(experiment.specs().filter_map(SideSpec::compiler));
        if !is_single {
            experiment.leave_out_useless_platforms(design)?;
        }
        mesa::share_builds(experiment.compilers_mut().collect())?;
        Ok(experiment)
    }

    pub fn specs(&self) -> impl Iterator<Item = &SideSpec> {
        self.platforms.iter().flat_map(|(_, sides)| sides)
    }

    fn compilers_mut(&mut self) -> impl Iterator<Item = &mut CompilerSpec> {
        self.platforms.iter_mut().flat_map(|(_, sides)| sides).filter_map(SideSpec::compiler_mut)
    }

    /// The part of it that is on one platform.
    pub fn on(&self, platform: usize) -> Self {
        Self { platforms: vec![self.platforms[platform].clone()], ..*self }
    }

    /// Whether every side has a compiler that passes this test.
    pub fn compiles_with(&self, test: impl Fn(&CompilerSpec) -> bool) -> bool {
        self.specs().all(|spec| spec.compiler().is_some_and(&test))
    }

    /// The commits of `A..B`, in the repository of the part that they change.
    pub fn range(&self, range: &str) -> Result<Range> {
        let corpora = self.specs().filter_map(SideSpec::corpus);
        let recipe = match self.commits_of {
            Part::Compiler => self.specs().find_map(|spec| spec.compiler()?.recipe.clone()),
            Part::Translator => { corpora }
                .next()
                .map(|it| it.translator_recipes())
                .transpose()?
                .and_then(|mut all| all.pop()),
            Part::Corpus => {
                let paths = corpora.flat_map(|it| it.paths.clone()).collect();
                return CorpusSpec { paths, ..CorpusSpec::default() }.repository()?.range(range);
            }
        };
        let recipe = recipe.context("the compiler has no repository")?;
        let range = recipe.repository.range(range)?;
        recipe.check_revision(&range.commits[0].id).map(|()| range)
    }

    /// The same experiment with the part that the commits change as one of them has it.
    pub fn at(&self, commit: &Commit) -> Self {
        let mut experiment = self.clone();
        for (platform, sides) in &mut experiment.platforms {
            for side in sides {
                side.name = side_name(platform, commit.short_id());
                let Source::Compiled(corpus, compiler) = &mut side.source else { continue };
                match self.commits_of {
                    Part::Compiler => compiler.revision = Revision::Named(commit.id.clone()),
                    Part::Translator => corpus.build_translators_at(&commit.id),
                    Part::Corpus => corpus.revision = Some(commit.id.clone()),
                }
            }
        }
        experiment
    }

    /// Builds and starts the sides of each platform.
    pub fn start(&self, probe: Probe) -> Result<Vec<(Platform, Vec<Side>)>> {
        let mut compilers = self.specs().filter_map(SideSpec::compiler);
        compilers.try_for_each(|spec| self.session.launcher.check_words(spec))?;
        self.session.start(&self.platforms, probe)
    }

    /// `only` narrows the session's selection of shaders.
    pub fn measure(&self, only: Option<&Affected>) -> Result<Measurement> {
        self.session.measure(self.start(self.probe)?, only, true)
    }

    fn leave_out_useless_platforms(&mut self, design: &Design) -> Result<()> {
        let is_compared = design.is_of_commits || design.sides.len() > 1;
        let launcher = &self.session.launcher;
        self.platforms.retain(|(platform, sides)| {
            let mut drivers =
                sides.iter().filter_map(SideSpec::compiler).flat_map(CompilerSpec::driver);
            let why_missing = |side: &SideSpec| match &side.source {
                Source::Saved(path) => (!path.exists()).then(String::new),
                // What is built has no need to be installed.
                Source::Compiled(_, spec) if spec.recipe.is_some() => None,
                Source::Compiled(_, spec) => {
                    let error =
                        launcher.start(spec, None, design.probe).err()?.downcast::<DoesNotStart>();
                    error.ok().filter(|it| it.is_missing).map(|it| it.message)
                }
            };
            // A driver that only one side has is not missing, but broken.
            let why = match is_compared && drivers.any(|it| !it.gives_statistics()) {
                true => {
                    Some("its driver gives no statistics; `run` still shows its crashes".to_owned())
                }
                false if design.skips_missing => sides
                    .iter()
                    .map(why_missing)
                    .collect::<Option<Vec<_>>>()
                    .and_then(|all| all.into_iter().find(|why| !why.is_empty())),
                false => None,
            };
            why.inspect(|why| note!("note: left out {}: {why}", platform.name)).is_none()
        });
        ensure!(!self.platforms.is_empty(), "every target is left out");
        Ok(())
    }
}

/// `paths` are those that the command gives for this platform alone.
fn sides_on(
    platform: &Platform,
    paths: Vec<PathBuf>,
    design: &Design,
    session: &Session,
) -> Result<Vec<SideSpec>> {
    let (config, mut corpus) = (&session.launcher.config, design.corpus.clone());
    if !paths.is_empty() {
        corpus.paths = paths;
    } else if let Some(target) = platform.target.as_ref().filter(|_| corpus.paths.is_empty()) {
        corpus.paths = config.default_corpus(target);
    }
    let target = platform.target.as_ref().map(|target| Setting::new(Setting::TARGET, target));
    let shared = [target.as_slice(), &design.shared].concat();
    let mut all = design
        .sides
        .iter()
        .map(|(_, own)| Settings::new(&shared, own))
        .collect::<Result<Vec<_>>>()?;
    for settings in all.iter_mut().filter(|_| design.is_of_commits) {
        let mut input = |key| (key, settings.inputs.remove(key).is_some());
        let (key, is_given) = match design.commits_of {
            Part::Compiler => {
                ("rev= and source.WORD", settings.revision.replace(Revision::WorkingTree).is_some())
            }
            Part::Translator => input(Setting::TRANSLATOR_REVISION),
            Part::Corpus => input(Setting::CORPUS_REVISION),
        };
        ensure!(!is_given, "the range gives the revisions, so leave out {key}=");
    }
    Settings::build_alike(&mut all);
    let resolve = |(settings, (label, own)): (Settings, &(String, Vec<Setting>))| {
        let resolve = |settings| SideSpec::resolve(settings, &corpus, platform, config);
        let mut spec = resolve(settings.clone()).map_err(|error| {
            let mut unbuilt = settings;
            unbuilt.revision = None;
            match design.is_of_commits && resolve(unbuilt).is_ok() {
                true => {
                    anyhow!("{error:#}. For commits that change shaders or a translator, give --of")
                }
                false => error,
            }
        })?;
        // A path that all sides share may differ between two runs by accident.
        if let Some((corpus, Setting { key, value })) =
            spec.corpus_mut().zip(own.iter().rfind(|it| it.key == Setting::CORPUS))
        {
            corpus.recorded.insert(key.clone(), value.clone());
        }
        match &spec.source {
            Source::Saved(_) => ensure!(
                session.selection.shard.is_none(),
                "--shard cannot divide results=; merge the shards, then compare"
            ),
            Source::Compiled(_, compiler) => ensure!(
                !session.launcher.verify || !compiler.is_command(),
                "--verify needs a compiler that can check its code, and a command cannot"
            ),
        }
        Ok(SideSpec { name: side_name(platform, label), ..spec })
    };
    let mut sides = all.into_iter().zip(&design.sides).map(resolve).collect::<Result<Vec<_>>>()?;
    CorpusSpec::name_alike(sides.iter_mut().filter_map(SideSpec::corpus_mut).collect())?;
    let corpora = Vec::from_iter(sides.iter().filter_map(SideSpec::corpus));
    ensure!(
        !design.is_timed || corpora.iter().all(|it| *it == corpora[0]),
        "--repeat times two compilers on the same shaders, so the sides cannot differ in those"
    );
    Ok(sides)
}

fn side_name(platform: &Platform, label: &str) -> Option<String> {
    Some(format!("{} {label}", platform.name).trim().to_owned()).filter(|name| !name.is_empty())
}
