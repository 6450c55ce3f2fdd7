//! Makes a compiler ready for jobs: builds it, sets its environment and opens its interface.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use serde_json::json;
use shaderstat_build::{Builder, Install, OwnFiles, Revision};
use shaderstat_common::protocol::{Hello, VERSION};
use shaderstat_common::system::process::Limits;
use shaderstat_common::system::words;
use shaderstat_reports::{Commit, Provenance};

use super::definition::Interface;
use super::mesa::{self, Mesa, Prefix};
use super::{
    Compiler, CompilerSpec, Config, FileSet, Probe, SideIdentity, Sight, environment, libraries,
};
use crate::backend::command::CommandBackend;
use crate::backend::worker::WorkerBackend;
use crate::backend::{Backend, Program};
use crate::cache::{self, CacheFolder};
use crate::output;
use crate::serve::{self, OwnWorker};
use shaderstat_common::secret;
use shaderstat_common::system::digest;

/// Builds and starts compilers, with the settings that hold for every side of a run.
pub struct Launcher {
    pub config: Config,
    pub verify: bool,
    pub limits: Limits,
    /// Whether to hash each compiler's files, which the cache and shards need.
    pub identifies_files: bool,
    pub builder: OnceLock<Builder>,
}

/// A back end, and what it says of itself.
struct Opened {
    backend: Box<dyn Backend>,
    /// As it was started in the end.
    program: Program,
    identity: SideIdentity,
    /// More files that results depend on, if all of them are known.
    files: Option<Vec<PathBuf>>,
}

impl Launcher {
    /// `side` is what messages call it.
    pub fn start(&self, spec: &CompilerSpec, side: Option<&str>, probe: Probe) -> Result<Compiler> {
        let CompilerSpec { definition, recipe, mesa, .. } = spec;
        let install = recipe.as_ref().map(|recipe| self.builder()?.build(recipe, &spec.revision));
        let install = install.transpose()?;
        let prefix = mesa.as_ref().zip(spec.driver());
        let prefix = prefix.map(|(mesa, driver)| mesa.prefix(install.as_deref(), driver));
        let prefix = prefix.transpose()?.flatten();
        let target = spec.target_name();
        let mut values = Vec::from_iter(install.iter().flat_map(|install| install.placeholders()));
        values.extend(target.as_ref().map(|target| ("{target}", OsStr::new(target))));
        let expand = |word: &String| words::expand(word, &values);

        let program = spec.program(probe, prefix.as_ref(), expand)?;
        environment::check_obeyed(&spec.env, &program.variables)?;
        let Opened { backend, program, mut identity, files } = match &definition.interface {
            Interface::Command { batch, .. } => self.command(spec, side, *batch, program)?,
            _ => self.worker(spec, probe.sight, &program, prefix.as_ref())?,
        };
        identity.provenance.meson =
            mesa::build_of(spec).map(|it| it.configuration.options()).unwrap_or_default();
        if let Revision::Edited(words) = &spec.revision {
            let settings =
                words.0.iter().map(|(word, text)| (format!("source.{word}"), text.clone()));
            identity.provenance.options.extend(settings);
        }
        identity.record_variables(spec, &program.variables);
        identity.provenance.commit = install.as_deref().map(commit).unwrap_or_default();
        identity.tree = install.as_ref().map(|install| install.tree.clone());
        let mut described = definition.clone();
        described
            .env
            .iter_mut()
            .for_each(|(name, value)| *value = secret::shown(name, value).to_owned());
        identity.description = json!([identity.description, described]);
        let movable = prefix.as_ref().map(|prefix| prefix.without_its_path(&program.variables));
        identity.variables = environment::digests(
            &program.variables,
            movable.as_ref().unwrap_or(&program.variables),
        );
        if let Some((listed, mut files)) =
            definition.files.as_ref().zip(files).filter(|_| self.identifies_files)
        {
            let built = Vec::from_iter(install.iter().flat_map(|install| install.folders()));
            let listed = listed
                .iter()
                .map(|path| definition.folder.join(words::expand_home(expand(path).as_ref())));
            // A worker lists what it uses of Mesa, so an edit to one driver leaves the others cached.
            let roots = listed.chain(built.iter().filter(|_| prefix.is_none()).cloned());
            files.extend(libraries::with_program(roots.collect(), &program)?);
            identity.files = Some(FileSet::of(&files, &built)?);
        }
        let gives_statistics = spec.driver().is_none_or(|driver| driver.gives_statistics());
        Ok(Compiler { backend, identity, gives_statistics, _install: install })
    }

    /// Fails if a `source.WORD=` finds nothing to replace. It builds nothing.
    pub fn check_words(&self, spec: &CompilerSpec) -> Result<()> {
        match (&spec.recipe, &spec.revision) {
            (Some(recipe), Revision::Edited(words)) => self.builder()?.check_words(recipe, words),
            _ => Ok(()),
        }
    }

    pub(super) fn builder(&self) -> Result<&Builder> {
        let (builds, cache) = (CacheFolder::Builds.path()?, cache::folder()?);
        Ok(self
            .builder
            .get_or_init(|| Builder::new(builds, OwnFiles::new(cache, output::is_reserved))))
    }

    fn worker(
        &self,
        spec: &CompilerSpec,
        sight: Sight,
        program: &Program,
        prefix: Option<&Prefix>,
    ) -> Result<Opened> {
        let settings =
            Vec::from_iter(spec.options.iter().map(|it| (it.key.clone(), it.value.clone())));
        let listing = spec
            .driver()
            .filter(|_| spec.prints_code(sight))
            .map(|it| it.driver.listing.clone().unwrap_or_default());
        let hello = Hello {
            protocol: VERSION,
            settings,
            verify: self.verify,
            listing,
            marks_jobs: sight == Sight::Passes,
        };
        let start = |program: Program| {
            environment::check_obeyed(&spec.env, &program.variables)?;
            WorkerBackend::new(program, hello.clone(), self.limits)
        };
        let (mut worker, device) = match spec.driver() {
            Some(driver) => {
                driver.start(program, start).map(|(worker, device)| (worker, Some(device)))?
            }
            None => (start(program.clone())?, None),
        };
        worker.hash_metric = spec.driver().and_then(|it| it.driver.hash_metric.clone());
        if sight != Sight::Passes {
            worker.relay_startup_output();
        }
        if spec.mesa.as_ref().is_some_and(|it| matches!(it.mesa, Mesa::Installed)) {
            mesa::check_is_the_systems(&worker.greeting)?;
        }
        prefix.iter().try_for_each(|prefix| prefix.check_loaded_libraries(&worker.greeting))?;
        let mut greeting = worker.greeting.clone();
        if let Some(driver) = spec.driver() {
            // A driver's own name for its GPU may hold the host's CPU and kernel, so it is not kept.
            (greeting.target, greeting.device) = (Some(driver.name()), device.clone());
        }
        let mut files = std::mem::take(&mut greeting.files);
        let is_builtin = greeting.compiler.as_deref() == Some("builtin");
        let read = greeting.variables.take().or(is_builtin.then(Vec::new));
        // Mesa's own files are in drirc.d, and belong to the compiler.
        let of_machine =
            files.iter().filter(|file| file.ends_with("drirc") || file.ends_with(".drirc"));
        let drirc = of_machine.map(|file| {
            let name = if file.ends_with(".drirc") {
                "~/.drirc".into()
            } else {
                file.display().to_string()
            };
            Ok((name, format!("a file with the hash {:.8}", digest::short(digest::of_file(file)?))))
        });
        let inherited = Some(drirc.collect::<Result<_>>()?);
        let own_code = match spec.definition.interface {
            Interface::Own(OwnWorker::Gl | OwnWorker::Vulkan) => Some(shaderstat_drivers::IDENTITY),
            Interface::Own(OwnWorker::Builtin) => {
                files.push(serve::this_program()?);
                None
            }
            _ => None,
        };
        let (description, files) =
            (json!([greeting, own_code]), (greeting.cacheable != Some(false)).then_some(files));
        let (compiler, version, target, options) =
            (greeting.compiler, greeting.version, greeting.target, greeting.options);
        let provenance = Provenance {
            compiler,
            version,
            target,
            options,
            device,
            inherited,
            ..Provenance::default()
        };
        let identity = SideIdentity {
            provenance,
            description,
            hello: json!(hello),
            read,
            ..SideIdentity::default()
        };
        Ok(Opened { program: worker.program.clone(), backend: Box::new(worker), identity, files })
    }

    fn command(
        &self,
        spec: &CompilerSpec,
        side: Option<&str>,
        batch: Option<std::num::NonZero<usize>>,
        program: Program,
    ) -> Result<Opened> {
        let provenance = Provenance {
            compiler: Some(spec.name.clone()),
            target: spec.target_name(),
            command: Some(shell_words::join(spec.definition.words())),
            ..Provenance::default()
        };
        let backend = Box::new(CommandBackend {
            program: program.clone(),
            batch,
            catalogue: self.config.catalogue.clone(),
            label: format!("the command{}", output::side_suffix(side.as_slice())),
            has_given_rows: Default::default(),
            losses_at_start: Default::default(),
        });
        // A command's results are kept as this program read them, with this catalogue.
        let files = [serve::this_program()?].into_iter().chain(self.config.path.clone()).collect();
        let identity =
            SideIdentity { description: json!(provenance), provenance, ..SideIdentity::default() };
        Ok(Opened { backend, program, identity, files: Some(files) })
    }
}

pub(super) fn commit(Install { commit, tree, .. }: &Install) -> Commit {
    let dirty = if *tree == commit.tree { "" } else { "-dirty" };
    Commit {
        revision: Some(format!("{}{dirty}", commit.id)),
        time: commit.time,
        subject: Some(commit.subject.clone()),
        parent: commit.parent.clone(),
    }
}
