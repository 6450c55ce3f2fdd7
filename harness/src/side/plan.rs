//! Turns what a side asks for into the way to start its compiler, building that if need be.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::program::Start;
use super::spec::{BUILTIN, Setting, Source, Spec};
use crate::config::{self, Definition};
use crate::revision::{Builder, Install, Recipe, Revision};
use crate::runner;
use crate::vulkan;
use crate::worker::builtin;

/// The compilers that need no definition.
const RESERVED: &[&str] = &[BUILTIN, vulkan::NAME];

/// A compiler whose settings have been checked as far as they can be without building it.
pub enum Plan {
    /// A worker that is part of this program, whose file is then its identity.
    Itself(fn() -> io::Result<Command>),
    Defined(Box<Definition>, Option<Recipe>),
}

/// A compiler that is built.
pub struct Made {
    pub start: Start,
    pub install: Option<Arc<Install>>,
    pub env: BTreeMap<String, OsString>,
    /// The files that it depends on beside its program and its build, if all of them are known.
    pub identity: Option<Vec<PathBuf>>,
}

impl Plan {
    pub fn new(spec: &Spec) -> Result<Self> {
        let here = || std::env::current_dir().context("cannot find the current folder");
        let plan = match &spec.source {
            Source::Compiler(name) if name == BUILTIN && spec.revision.is_none() => {
                Self::Itself(builtin::command)
            }
            Source::Compiler(name) if name == BUILTIN => {
                let definition = Definition {
                    worker: vec!["{install}/bin/shaderstat-worker".to_owned()],
                    identity: Some(Vec::new()),
                    folder: here()?,
                    ..Definition::default()
                };
                Self::Defined(Box::new(definition), Some(Recipe::builtin(&here()?)?))
            }
            Source::Compiler(name) if name == vulkan::NAME => Self::Itself(vulkan::command),
            Source::Compiler(name) => {
                let definition = config::compiler(name, RESERVED)?;
                let recipe = (definition.has_revisions()).then(|| Recipe::new(name, &definition));
                Self::Defined(Box::new(definition), recipe.transpose()?)
            }
            Source::Command(words) => {
                let definition =
                    Definition { command: words.clone(), folder: here()?, ..Definition::default() };
                Self::Defined(Box::new(definition), None)
            }
            Source::Results(_) => bail!("a side with results= has no compiler"),
        };
        match (&spec.revision, plan.recipe()) {
            (Some(Revision::Named(name)), Some(recipe)) => drop(recipe.repository.commit(name)?),
            (Some(_), None) => bail!(
                "rev= needs a compiler that shaderstat can build: the built-in one, or one with \
                 `build` in {}",
                config::FILE
            ),
            _ => {}
        }
        if let Some(definition) = plan.command() {
            check_command(definition, &spec.options)?;
        }
        Ok(plan)
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        match self {
            Self::Itself(_) => None,
            Self::Defined(_, recipe) => recipe.as_ref(),
        }
    }

    /// Its definition, if it is a command rather than a worker.
    pub fn command(&self) -> Option<&Definition> {
        match self {
            Self::Defined(definition, _) if definition.worker.is_empty() => Some(definition),
            _ => None,
        }
    }

    pub fn make(&self, spec: &Spec, builder: &Builder) -> Result<Made> {
        let mut env: BTreeMap<_, _> =
            (spec.env.iter()).map(|(name, value)| (name.clone(), value.into())).collect();
        let (definition, recipe) = match self {
            Self::Defined(definition, recipe) => (definition, recipe),
            Self::Itself(command) => {
                return Ok(Made {
                    start: Start::Itself(*command),
                    install: None,
                    env,
                    identity: Some(Vec::new()),
                });
            }
        };
        let revision = spec.revision.as_ref().unwrap_or(&Revision::WorkingTree);
        let install = recipe.as_ref().map(|recipe| builder.build(recipe, revision));
        let install = install.transpose()?;
        let mut values: Vec<_> = install.iter().flat_map(|it| it.placeholders()).collect();
        values.extend(target(&spec.options).map(|target| ("{target}", OsStr::new(target))));
        let expand = |word: &String| config::expand(word, &values);
        for (name, value) in &definition.env {
            env.entry(name.clone()).or_insert_with(|| expand(value));
        }
        let words = definition.command.iter().chain(&definition.worker);
        let in_folder = |path: &String| definition.folder.join(expand(path));
        Ok(Made {
            start: Start::Words(words.map(expand).collect(), definition.folder.clone()),
            identity: (definition.identity.as_ref()).map(|all| all.iter().map(in_folder).collect()),
            env,
            install,
        })
    }
}

pub fn target(options: &[Setting]) -> Option<&str> {
    let last = options.iter().rfind(|option| option.key == Setting::TARGET);
    last.map(|option| option.value.as_str())
}

/// A setting that a command never hears of would give a report of no change.
fn check_command(definition: &Definition, options: &[Setting]) -> Result<()> {
    ensure!(
        (definition.command.iter().skip(1)).any(|word| word == runner::PATHS),
        "a command needs {{}} as an argument of its own, to stand for the shaders' paths"
    );
    if let Some(Setting { key, .. }) = options.iter().find(|it| it.key != Setting::TARGET) {
        bail!("a command has no option `{key}`; give it an argument, or env.NAME=VALUE");
    }
    match (target(options), definition.runs_with("{target}")) {
        (Some(_), false) => bail!("this command takes no target, since it does not use {{target}}"),
        (None, true) => bail!("this command uses {{target}}, so it needs --target"),
        _ => Ok(()),
    }
}
