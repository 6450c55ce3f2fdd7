//! What a side is, once its settings are resolved and checked. Nothing is built or started yet.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use shaderstat_build::{Recipe, Revision};

use super::config::{self, Config};
use super::corpus::CorpusSpec;
use super::definition::{Definition, Interface};
use super::driver::DriverTarget;
use super::environment;
use super::mesa::MesaSide;
use super::settings::{Choice, Setting, Settings};
use crate::backend::command::PATHS;
use crate::output::Platform;
use crate::serve::OwnWorker;

pub const TAKES_NO_SPIRV: &str =
    "translator= and preprocess= make SPIR-V, which an OpenGL driver or a command is not given";

/// One side on one platform.
#[derive(Clone)]
pub struct SideSpec {
    /// What messages call it. The only side of a run needs no name.
    pub name: Option<String>,
    pub source: Source,
}

/// Where a side's rows come from.
#[derive(Clone)]
pub enum Source {
    Compiled(Box<CorpusSpec>, Box<CompilerSpec>),
    Saved(PathBuf),
}

#[derive(Clone)]
pub enum Target {
    /// A name that the compiler knows.
    Model(String),
    /// The driver and GPU that must answer.
    Driver(Box<DriverTarget>),
}

/// A compiler and its environment.
#[derive(Clone)]
pub struct CompilerSpec {
    /// What results call it, unless it names itself.
    pub(super) name: String,
    pub(super) definition: Definition,
    pub(super) target: Option<Target>,
    /// Where its driver comes from, unless its definition builds it.
    pub(super) mesa: Option<MesaSide>,
    /// How it is built, unless it is used as it is installed.
    pub recipe: Option<Recipe>,
    pub revision: Revision,
    pub(super) env: BTreeMap<String, String>,
    /// What its worker is told.
    pub(super) options: Vec<Setting>,
}

impl SideSpec {
    pub fn resolve(
        settings: Settings,
        corpus: &CorpusSpec,
        platform: &Platform,
        config: &Config,
    ) -> Result<Self> {
        let source = match &settings.source {
            Choice::Results(path) => Source::Saved(platform.results_in(path)?),
            _ => {
                let mut corpus = corpus.with(settings.inputs.clone(), config)?;
                let compiler = CompilerSpec::resolve(settings, config)?;
                corpus.only_glsl = compiler.definition.interface == Interface::Own(OwnWorker::Gl);
                ensure!(
                    corpus.translators().next().is_none()
                        || !(corpus.only_glsl || compiler.is_command()),
                    TAKES_NO_SPIRV
                );
                Source::Compiled(Box::new(corpus), Box::new(compiler))
            }
        };
        Ok(Self { name: None, source })
    }

    pub fn compiler(&self) -> Option<&CompilerSpec> {
        if let Source::Compiled(_, compiler) = &self.source { Some(compiler) } else { None }
    }

    pub fn corpus(&self) -> Option<&CorpusSpec> {
        if let Source::Compiled(corpus, _) = &self.source { Some(corpus) } else { None }
    }

    pub fn corpus_mut(&mut self) -> Option<&mut CorpusSpec> {
        if let Source::Compiled(corpus, _) = &mut self.source { Some(corpus) } else { None }
    }

    pub fn compiler_mut(&mut self) -> Option<&mut CompilerSpec> {
        if let Source::Compiled(_, compiler) = &mut self.source { Some(compiler) } else { None }
    }
}

impl CompilerSpec {
    fn resolve(settings: Settings, config: &Config) -> Result<Self> {
        let given = settings.target().map(str::to_owned);
        let Settings { source, revision, env, options, .. } = settings;
        let here = |interface| Definition::new(interface, &config.here);
        let mut spec = Self {
            name: "command".to_owned(),
            definition: here(Interface::Own(OwnWorker::Builtin)),
            target: given.clone().map(Target::Model),
            mesa: None,
            recipe: None,
            revision: revision.clone().unwrap_or(Revision::WorkingTree),
            env,
            options,
        };
        let is_ours = matches!(source, Choice::Builtin | Choice::Vulkan);
        let preset = given.as_ref().filter(|_| is_ours).map(|target| config.driver_target(target));
        match (source, preset.transpose()?.flatten()) {
            (Choice::Vulkan, None) if let Some(family) = &given => {
                bail!(
                    "compiler=vulkan takes no target; leave it out, and give --target radv:{family}"
                )
            }
            (Choice::Vulkan, Some((_, target))) => {
                bail!(
                    "--target {} chooses its own compiler, so leave out compiler=vulkan",
                    target.name()
                )
            }
            (_, Some((preset, target))) => spec.use_driver(preset, target, config)?,
            (Choice::Vulkan, None) => spec.definition = here(Interface::Own(OwnWorker::Vulkan)),
            (Choice::Builtin, None) if revision.is_some() => {
                spec.definition =
                    here(Interface::Worker(vec!["{install}/bin/shaderstat-worker".into()]));
                spec.definition.files = Some(Vec::new());
                spec.recipe = Some(Recipe::builtin(&config.here)?);
            }
            (Choice::Builtin | Choice::Results(_), None) => {}
            (Choice::Command(words), None) => {
                spec.definition = here(Interface::Command { words, batch: None })
            }
            (Choice::Defined(name), None) => {
                spec.definition = config.compiler(&name)?;
                ensure!(
                    config.own.compilers[&name].driver.is_none(),
                    "{name} is a driver; choose it with --target {name}:GPU alone"
                );
                (spec.recipe, spec.name) = (spec.definition.recipe(&name)?, name);
            }
        }
        // Any other worker may have options of these names.
        ensure!(
            !is_ours || spec.recipe.is_some() || !spec.options.iter().any(MesaSide::takes),
            "mesa= and meson.NAME= need a driver of Mesa, such as --target radv:navi31"
        );
        spec.check(revision).map(|()| spec)
    }

    fn use_driver(
        &mut self,
        preset: Definition,
        mut target: DriverTarget,
        config: &Config,
    ) -> Result<()> {
        if let Some(name) = self.env.keys().find(|name| environment::chooses_gpu(name)) {
            bail!(
                "the target chooses the driver and the GPU, so leave out env.{name}; a side can have its own target="
            );
        }
        self.options.retain(|option| option.key != Setting::TARGET);
        match preset.interface {
            Interface::Own(OwnWorker::Gl) => {
                self.options.insert(0, Setting::new("driver", &target.driver.name))
            }
            Interface::Own(OwnWorker::Vulkan) => {
                self.options.insert(0, Setting::new("pipelines", "whole"))
            }
            _ => {}
        }
        self.recipe = preset.recipe(&target.preset)?;
        if self.recipe.is_none() {
            let mesa = MesaSide::new(&mut self.options, &mut target, &config.here)?;
            (self.recipe, self.mesa) = (mesa.recipe(&target)?, Some(mesa));
        }
        (self.definition, self.target) = (preset, Some(Target::Driver(Box::new(target))));
        Ok(())
    }

    /// A setting that the compiler is never told of would give a report of no change.
    fn check(&self, revision: Option<Revision>) -> Result<()> {
        match (revision, &self.recipe) {
            (Some(Revision::Named(name)), Some(recipe)) => recipe.check_revision(&name)?,
            (Some(Revision::Edited(_)), None) => {
                bail!("source.WORD= needs a compiler that shaderstat builds from a checkout")
            }
            (Some(_), None) if self.mesa.is_some() => bail!(
                "rev= needs a compiler that shaderstat can build. For Mesa, run this inside a \
                 checkout, or give --set mesa=CHECKOUT"
            ),
            (Some(_), None) => bail!(
                "rev= needs a compiler that shaderstat can build: the built-in one, a driver of \
                 Mesa with --target DRIVER:GPU, or one with `build` in {}",
                config::FILE
            ),
            _ => {}
        }
        let Interface::Command { words, .. } = &self.definition.interface else { return Ok(()) };
        ensure!(
            words[1..].iter().any(|word| word == PATHS),
            "a command needs {{}} as an argument of its own, to stand for the shaders' paths"
        );
        if let Some(Setting { key, .. }) = self.options.iter().find(|it| it.key != Setting::TARGET)
        {
            bail!("a command has no option `{key}`; give it an argument, or env.NAME=VALUE");
        }
        match (&self.target, self.definition.runs_with("{target}")) {
            (Some(_), false) => {
                bail!("this command takes no target, since it does not use {{target}}")
            }
            (None, true) => bail!("this command uses {{target}}, so it needs --target"),
            _ => Ok(()),
        }
    }

    pub fn is_command(&self) -> bool {
        self.definition.is_command()
    }

    pub fn driver(&self) -> Option<&DriverTarget> {
        if let Some(Target::Driver(driver)) = &self.target { Some(driver) } else { None }
    }

    pub(super) fn target_name(&self) -> Option<String> {
        self.target.as_ref().map(|target| match target {
            Target::Model(name) => name.clone(),
            Target::Driver(driver) => driver.name(),
        })
    }
}
