//! A side's own way to SPIR-V. It is defined, built and identified as an outside compiler is.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use shaderstat_build::{Install, Recipe, Revision};
use shaderstat_common::system::{digest, words};
use shaderstat_corpora::{Launch, OutsideTranslator, Unchanged};

use super::definition::{Definition, DefinitionTable, Interface};
use super::{Config, FileSet, Launcher, config, environment, libraries, needs};
use crate::backend::Program;
use crate::output;

/// These say which shader of a source file is wanted, and where that file is.
const OF_SOURCE: [&str; 3] = ["{stage}", "{entry}", "{folder}"];
/// The formats that are not one source text.
const NOT_SOURCE: [&str; 3] = ["spv", "foz", "shader_test"];

/// A `[translators.NAME]` table as it is written.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TranslatorTable {
    command: Vec<String>,
    #[serde(default)]
    extensions: Vec<String>,
    validate: Option<bool>,
    repository: Option<PathBuf>,
    #[serde(default)]
    build: Vec<Vec<String>>,
    identity: Option<Vec<String>>,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq)]
pub struct TranslatorSpec {
    /// What messages call it.
    name: String,
    definition: Definition,
    /// Empty if it takes SPIR-V.
    extensions: Vec<String>,
    validates: bool,
    pub(super) revision: Revision,
}

impl TranslatorSpec {
    /// `translator=NAME`
    pub(super) fn of_source(name: &str, config: &Config) -> Result<Self> {
        let Some(spec) = Self::defined(name, config)? else {
            let known = config.own.translators.keys();
            let known = known.fold("builtin".to_owned(), |list, name| format!("{list}, {name}"));
            bail!("unknown translator `{name}`; with {}, they are: {known}", config::FILE);
        };
        ensure!(
            !spec.extensions.is_empty(),
            "[translators.{name}] has no `extensions`, so it takes SPIR-V; give preprocess={name}"
        );
        Ok(spec)
    }

    /// `preprocess=NAME` or `preprocess=COMMAND`
    pub(super) fn of_spirv(value: &str, config: &Config) -> Result<Self> {
        if let Some(spec) = Self::defined(value, config)? {
            ensure!(
                spec.extensions.is_empty(),
                "[translators.{value}] has `extensions`, so it takes source; give translator={value}"
            );
            return Ok(spec);
        }
        let words = shell_words::split(value).context("cannot split preprocess=")?;
        let program = words.first().and_then(|word| Path::new(word).file_name());
        let name = program.unwrap_or_default().to_string_lossy().into_owned();
        let definition = Definition::new(Interface::Command { words, batch: None }, &config.here);
        Self::new(&name, definition, Vec::new(), true).context("preprocess=")
    }

    fn defined(name: &str, config: &Config) -> Result<Option<Self>> {
        let Some((table, path)) = config.own.translators.get(name).zip(config.path.as_ref()) else {
            return Ok(None);
        };
        let TranslatorTable { command, extensions, validate, repository, build, identity, env } =
            table.clone();
        let check = || {
            ensure!(!command.is_empty(), "`command` is empty");
            let table = DefinitionTable::of_command(command, repository, build, identity, env);
            let definition = table.check(path.parent().expect("it was found in a folder"))?;
            Self::new(name, definition, extensions, validate.unwrap_or(true))
        };
        check().map(Some).with_context(|| format!("{}: [translators.{name}]", path.display()))
    }

    fn new(
        name: &str,
        definition: Definition,
        extensions: Vec<String>,
        validates: bool,
    ) -> Result<Self> {
        let uses = |mark: &str| definition.words().iter().skip(1).any(|word| word.contains(mark));
        ensure!(
            uses("{in}") && uses("{out}"),
            "the command needs {{in}} and {{out}}, for the file that it reads and the SPIR-V that it writes"
        );
        if let Some(mark) = OF_SOURCE.iter().find(|mark| extensions.is_empty() && uses(mark)) {
            bail!("{mark} is known only for source files, and this command is given whole modules");
        }
        let extensions =
            Vec::from_iter(extensions.iter().map(|it| it.trim_start_matches('.').to_lowercase()));
        if let Some(wrong) = extensions.iter().find(|it| NOT_SOURCE.contains(&it.as_str())) {
            bail!("`extensions` is for source files; leave it out to take the SPIR-V of .{wrong}");
        }
        let (name, revision) = (format!("the translator {name}"), Revision::WorkingTree);
        let spec = Self { name, definition, extensions, validates, revision };
        if spec.recipe()?.is_none() {
            spec.program(None)?;
        }
        Ok(spec)
    }

    pub(super) fn recipe(&self) -> Result<Option<Recipe>> {
        self.definition.recipe(&self.name)
    }

    pub(super) fn unstarted(&self) -> Arc<OutsideTranslator> {
        let Self { name, extensions, validates, .. } = self.clone();
        Arc::new(OutsideTranslator { name, extensions, validates, launch: Default::default() })
    }

    fn program(&self, install: Option<&Install>) -> Result<Program> {
        let Definition { env, files, folder, .. } = &self.definition;
        let values = Vec::from_iter(install.iter().flat_map(|it| it.placeholders()));
        let own = env.iter().map(|(name, value)| (name, words::expand(value, &values))).collect();
        let inherited = environment::inherited(files.is_some());
        let variables = environment::complete(inherited, &needs::NOTHING, own);
        let words = self.definition.words().iter().map(|word| words::expand(word, &values));
        let program = Program { words: words.collect(), folder: folder.clone(), variables };
        let (first, search) = (&program.words[0], program.variables.get(OsStr::new("PATH")));
        ensure!(
            which::which_in(first, search, folder).is_ok(),
            "cannot run {}: there is no program {}",
            self.name,
            first.display()
        );
        Ok(program)
    }

    /// Builds it, if it has a recipe. The build must be kept for as long as it runs.
    pub(super) fn start(&self, launcher: &Launcher) -> Result<(Launch, Option<Arc<Install>>)> {
        let install = self.recipe()?.map(|it| launcher.builder()?.build(&it, &self.revision));
        let install = install.transpose()?;
        let program = self.program(install.as_deref())?;
        let mut files = None;
        if let Some(listed) = self.definition.files.as_ref().filter(|_| launcher.identifies_files) {
            let values = Vec::from_iter(install.iter().flat_map(|it| it.placeholders()));
            let built = Vec::from_iter(install.iter().flat_map(|it| it.folders()));
            let listed = listed.iter().map(|path| words::expand(path, &values));
            let listed = listed.map(|path| program.folder.join(words::expand_home(path.as_ref())));
            let all = libraries::with_program(listed.chain(built.clone()).collect(), &program)?;
            let all = files.insert(FileSet::of(&all, &built)?);
            all.paths().try_for_each(|path| output::protect("a file of the translator,", path))?;
        }
        let variables = environment::digests(&program.variables, &program.variables).exact;
        let content = files.as_ref().map(|it| it.digest.to_string());
        let identity =
            content.as_ref().map(|it| digest::of_value(&(&self.definition, it, variables)));
        let version = install.as_ref().map(|it| it.tree.clone()).or(content).unwrap_or_default();
        let Program { words, folder, variables } = program;
        let (limits, files) = (launcher.limits, files.map(|it| Arc::new(it) as _));
        Ok((Launch { words, folder, variables, limits, version, identity, files }, install))
    }
}

impl Unchanged for FileSet {
    fn check(&self) -> Result<(), String> {
        self.check_unchanged()
            .map_err(|error| error.to_string().replacen("compiler", "translator", 1))
    }
}
