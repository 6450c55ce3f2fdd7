//! Checks what a side asks for as far as that can be done without building anything.

use anyhow::{Context, Result, bail, ensure};

use super::definition::Definition;
use super::driver::DriverTarget;
use super::mesa::{Mesa, MesaSide};
use super::spec::{BUILTIN, Setting, Source, Spec};
use super::{config, environment, targets};
use crate::backend::command::PATHS;
use crate::build::{Recipe, Revision};
use crate::serve::OwnWorker;

/// A compiler that has yet to be built and started.
pub struct Plan {
    pub definition: Definition,
    /// How it is built, unless it is used as it is installed.
    pub recipe: Option<Recipe>,
    /// The driver and GPU that must answer.
    pub driver: Option<DriverTarget>,
    /// Where that driver comes from, unless its definition builds it.
    pub mesa: Option<MesaSide>,
    /// What its worker is told.
    pub options: Vec<Setting>,
}

impl Plan {
    pub fn new(spec: &Spec) -> Result<Self> {
        let folder = std::env::current_dir().context("cannot find the current folder")?;
        let (mut definition, mut recipe) =
            (Definition { folder: folder.clone(), ..Definition::default() }, None);
        let (mut driver, mut options) = (None, spec.options.clone());
        match &spec.source {
            Source::Compiler(name) if name == BUILTIN && spec.names_driver() => {
                let (preset, target) = targets::driver_target(spec.target().unwrap_or_default())?;
                if let Some(name) = spec.env.keys().find(|name| environment::chooses_gpu(name)) {
                    bail!(
                        "the target chooses the driver and the GPU, so leave out env.{name}; a side can have its own target="
                    );
                }
                options.retain(|option| option.key != Setting::TARGET);
                options.splice(..0, preset_options(&preset, &target));
                recipe = preset.recipe(&target.preset)?;
                definition =
                    Definition { folder: definition.folder.join(&preset.folder), ..preset };
                driver = Some(target);
            }
            Source::Compiler(name) if name == BUILTIN && spec.revision.is_some() => {
                definition.worker = vec!["{install}/bin/shaderstat-worker".to_owned()];
                definition.identity = Some(Vec::new());
                recipe = Some(Recipe::builtin(&definition.folder)?);
            }
            Source::Compiler(name) if name == BUILTIN => {
                definition.interface = Some(OwnWorker::Builtin)
            }
            Source::Compiler(name) if name == "vulkan" => {
                definition.interface = Some(OwnWorker::Vulkan);
                if let Some(family) = spec.target() {
                    ensure!(
                        !spec.names_driver(),
                        "--target {family} chooses its own compiler, so leave out compiler=vulkan"
                    );
                    let (_, radv) = targets::driver_target(&format!("radv:{family}"))?;
                    driver = Some(DriverTarget { prefers_no_shim: true, ..radv });
                }
            }

            Source::Compiler(name) => {
                definition = config::compiler(name)?;
                ensure!(
                    definition.driver.is_none(),
                    "{name} is a driver; choose it with --target {name}:GPU alone"
                );
                recipe = definition.recipe(name)?;
            }
            Source::Command(words) => definition.command.clone_from(words),
            Source::Results(_) => bail!("a side with results= has no compiler"),
        }
        let mesa = match recipe {
            None => MesaSide::new(spec, &mut options, driver.as_mut(), &folder)?,
            Some(_) => None,
        };
        if let Some((side, driver)) = mesa.as_ref().zip(driver.as_ref())
            && let Mesa::Checkout(repository) = &side.mesa
        {
            recipe = Some(side.recipe(repository, driver)?);
        }
        match (&spec.revision, &recipe) {
            (Some(Revision::Named(name)), Some(recipe)) => recipe.check_revision(name)?,
            (Some(_), None) if mesa.is_some() => bail!(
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
        if definition.is_command() {
            check_command(&definition, spec)?;
        }
        Ok(Self { definition, recipe, driver, mesa, options })
    }
}

fn preset_options(preset: &Definition, target: &DriverTarget) -> Option<Setting> {
    match preset.interface? {
        OwnWorker::Gl => Some(Setting::new("driver", &target.driver.name)),
        OwnWorker::Vulkan => Some(Setting::new("pipelines", "whole")),
        OwnWorker::Builtin => None,
    }
}

/// A setting that a command is never told of would give a report of no change.
fn check_command(definition: &Definition, spec: &Spec) -> Result<()> {
    ensure!(
        definition.command[1..].iter().any(|word| word == PATHS),
        "a command needs {{}} as an argument of its own, to stand for the shaders' paths"
    );
    if let Some(Setting { key, .. }) = spec.options.iter().find(|it| it.key != Setting::TARGET) {
        bail!("a command has no option `{key}`; give it an argument, or env.NAME=VALUE");
    }
    match (spec.target(), definition.runs_with("{target}")) {
        (Some(_), false) => bail!("this command takes no target, since it does not use {{target}}"),
        (None, true) => bail!("this command uses {{target}}, so it needs --target"),
        _ => Ok(()),
    }
}
