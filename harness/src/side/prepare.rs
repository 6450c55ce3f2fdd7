//! Makes sides ready for jobs: builds each, sets its environment and opens its interface.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use shaderstat_common::protocol::{Hello, VERSION};
use shaderstat_common::system::digest::digest;
use shaderstat_common::system::process::Limits;
use shaderstat_reports::{Provenance, Table};

use super::config::{self, Config};
use super::definition::Definition;
use super::driver::DriverTarget;
use super::mesa::{self, Prefix};
use super::plan::Plan;
use super::spec::{Source, Spec};
use super::{CacheKey, Compiler, Identity, Kind, Side, environment, libraries};
use crate::backend::command::CommandBackend;
use crate::backend::worker::WorkerBackend;
use crate::backend::{Backend, Program};
use crate::build::{Builder, Revision, words};
use crate::cache::Part;
use crate::output;
use crate::serve::{self, OwnWorker};

/// The settings that hold for every side of a run.
pub struct SideOptions {
    pub verify: bool,
    /// Whether drivers must print their disassembly, for `diff`.
    pub wants_code: bool,
    pub limits: Limits,
    pub uses_cache: bool,
    pub is_sharded: bool,
    pub builder: Builder,
}

/// A back end, and what it says of itself.
struct Interface {
    backend: Box<dyn Backend>,
    /// As it was started in the end.
    program: Program,
    provenance: Provenance,
    /// As text, all of its description that could change a result.
    settings: String,
    /// More files that results depend on, if all of them are known.
    files: Option<Vec<PathBuf>>,
}

impl SideOptions {
    /// Builds can take long, so the mistakes of every side are looked for before the first.
    pub fn sides(&self, specs: Vec<(Option<String>, Spec)>) -> Result<Vec<Side>> {
        let (mut plans, mut saved) = (Vec::new(), Vec::new());
        for (_, spec) in &specs {
            if let Source::Results(path) = &spec.source {
                // A baseline that a failed gate had replaced would let the next one pass.
                ensure!(
                    !output::is_reserved(path),
                    "an output would overwrite the results in {}",
                    path.display()
                );
                saved.push(Table::read(path, &config::catalogue()?)?);
            } else {
                plans.push(self.plan(spec)?);
            }
        }
        mesa::share_builds(&mut plans)?;
        let side = |(name, spec): (Option<String>, Spec)| {
            if !spec.compiles() {
                return Ok(Side { name, kind: Kind::Saved(Box::new(saved.remove(0))) });
            }
            let compiler = self.compiler(name.as_deref(), &spec, &plans.remove(0))?;
            Ok(Side { name, kind: Kind::Compiler(Box::new(compiler)) })
        };
        specs.into_iter().map(side).collect()
    }

    pub fn plan(&self, spec: &Spec) -> Result<Plan> {
        let plan = Plan::new(spec)?;
        ensure!(
            !self.verify || !plan.definition.is_command(),
            "--verify needs a compiler that can check its code, and a command cannot"
        );
        Ok(plan)
    }

    fn compiler(&self, name: Option<&str>, spec: &Spec, plan: &Plan) -> Result<Compiler> {
        let Plan { definition, recipe, driver, .. } = plan;
        let revision = spec.revision.as_ref().unwrap_or(&Revision::WorkingTree);
        let install =
            recipe.as_ref().map(|recipe| self.builder.build(recipe, revision)).transpose()?;
        let mesa = plan.mesa.as_ref().zip(driver.as_ref());
        let prefix = mesa.map(|(mesa, driver)| mesa.prefix(install.as_deref(), driver));
        let prefix = prefix.transpose()?.flatten();
        let mut values: Vec<_> =
            install.iter().flat_map(|install| install.placeholders()).collect();
        values.extend(spec.target().map(|target| ("{target}", OsStr::new(target))));
        let expand = |word: &String| words::expand(word, &values);

        let mut own: BTreeMap<_, OsString> =
            definition.env.iter().map(|(name, value)| (name, expand(value))).collect();
        own.extend(spec.env.iter().map(|(name, value)| (name, value.into())));
        let listed = definition.listed_files();
        let is_gl = definition.is_command() || definition.interface == Some(OwnWorker::Gl);
        let mut variables = environment::variables(own, listed.is_some(), is_gl);
        let disassembly =
            driver.iter().filter(|_| self.wants_code).flat_map(|it| &it.driver.disassembly);
        disassembly
            .for_each(|(name, flags)| environment::add_to_list(&mut variables, name, ',', flags));
        prefix.iter().try_for_each(|prefix| prefix.select(&mut variables))?;
        let program = Program {
            words: match definition.interface {
                Some(worker) => worker.words()?,
                None => definition.command.iter().chain(&definition.worker).map(expand).collect(),
            },
            folder: definition.folder.clone(),
            variables,
        };
        let Interface { backend, program, mut provenance, settings, files } =
            match definition.is_command() {
                true => command(name, spec, definition, &program)?,
                false => self.worker(plan, &program, prefix.as_ref())?,
            };
        let commit = recipe.as_ref().zip(install.as_ref()).map(|(recipe, install)| {
            recipe.repository.commit(install.revision.trim_end_matches("-dirty"))
        });
        let commit = commit.transpose()?;
        provenance.edit_run(|run| {
            run.environment.clone_from(&spec.env);
            run.revision = install.as_ref().map(|install| install.revision.clone());
            if let Some(commit) = commit {
                (run.commit_time, run.commit_parent) = (commit.time, commit.parent);
                run.commit_subject = Some(commit.subject);
            }
        });

        let mut identity = None;
        if let Some((listed, mut files)) =
            listed.zip(files).filter(|_| self.uses_cache || self.is_sharded)
        {
            let built: Vec<_> = install.iter().flat_map(|install| install.folders()).collect();
            let listed = listed
                .iter()
                .map(|path| definition.folder.join(words::expand_home(expand(path).as_ref())));
            // A worker lists what it uses of Mesa, so an edit to one driver leaves the others cached.
            let roots = listed.chain(built.iter().filter(|_| prefix.is_none()).cloned());
            files.extend(libraries::with_program(roots.collect(), &program)?);
            identity = Some(Identity::of(&files, &built)?);
        }
        let Definition { build, worker, env, .. } = definition;
        let mut settings = format!("{:?}", (build, worker, env, settings));
        settings.extend(plan.mesa.iter().flat_map(|it| &it.meson).map(|it| format!("{it:?}")));
        // Two machines that build one revision may get different bytes, and the same statistics.
        let tree = install.as_ref().map(|install| install.tree.clone());
        let code = tree.or(identity.as_ref().map(|identity| identity.digest.to_string()));
        let [environment, _] = environment::digests(&program.variables);
        let movable = prefix.map(|prefix| prefix.without_its_path(&program.variables));
        let [for_cache, for_drivers] =
            environment::digests(movable.as_ref().unwrap_or(&program.variables));
        let fingerprint = digest([&settings, &code.unwrap_or_default(), &for_drivers.to_string()]);
        let cache_folder = Part::Results.folder().ok().filter(|_| self.uses_cache);
        let cache_key = identity.zip(cache_folder).map(|(identity, folder)| {
            let asked = format!("{:?}", (identity.digest, for_cache, &plan.options, self.verify));
            CacheKey { folder, digest: digest([settings, asked]), identity }
        });
        let gives_statistics = driver.as_ref().is_none_or(DriverTarget::gives_statistics);
        Ok(Compiler {
            gives_statistics,
            backend,
            provenance,
            fingerprint,
            environment,
            cache_key,
            _install: install,
        })
    }

    fn worker(&self, plan: &Plan, program: &Program, prefix: Option<&Prefix>) -> Result<Interface> {
        let start = |program| {
            let settings =
                plan.options.iter().map(|it| (it.key.clone(), it.value.clone())).collect();
            WorkerBackend::new(
                program,
                Hello { protocol: VERSION, settings, verify: self.verify },
                self.limits,
            )
        };
        let (worker, device) = match &plan.driver {
            Some(driver) => {
                driver.start(program, start).map(|(worker, device)| (worker, Some(device)))?
            }
            None => (start(program.clone())?, None),
        };
        worker.relay_startup_output();
        prefix.iter().try_for_each(|prefix| prefix.prove(&worker.greeting))?;
        // A driver's own name for its GPU may hold the host's CPU and kernel, so it is not kept.
        let mut greeting = worker.greeting.clone();
        if let Some(driver) = &plan.driver {
            greeting.target = match driver.prefers_no_shim {
                true if worker.program.has_shim() => device.clone(),
                true => greeting.target,
                false => Some(driver.name()),
            };
            greeting.device = device;
        }
        let files = std::mem::take(&mut greeting.files);
        let files = (greeting.cacheable != Some(false)).then_some(files);
        let (settings, mut provenance) = (format!("{greeting:?}"), Provenance::default());
        provenance.compiler = greeting.compiler;
        provenance.version = greeting.version;
        provenance.target = greeting.target;
        provenance.options = greeting.options;
        provenance.edit_run(|run| run.device = greeting.device.filter(|_| plan.driver.is_some()));
        Ok(Interface {
            program: worker.program.clone(),
            backend: Box::new(worker),
            provenance,
            settings,
            files,
        })
    }
}

fn command(
    side: Option<&str>,
    spec: &Spec,
    definition: &Definition,
    program: &Program,
) -> Result<Interface> {
    let mut provenance = Provenance::default();
    provenance.compiler = Some(match &spec.source {
        Source::Compiler(name) => name.clone(),
        _ => "command".to_owned(),
    });
    provenance.target = spec.target().map(str::to_owned);
    provenance.edit_run(|run| run.command = Some(shell_words::join(&definition.command)));
    let backend = Box::new(CommandBackend {
        program: program.clone(),
        batch: definition.batch,
        catalogue: config::catalogue()?,
        label: format!("the command{}", output::side_suffix(side.as_slice())),
        has_given_rows: Default::default(),
        losses_at_start: Default::default(),
    });
    // A command's results are kept as this program read them, with this catalogue.
    let mut files = vec![serve::this_program()?];
    files.extend(Config::find()?.map(|config| config.path));
    let settings = format!("{:?}", (&provenance, definition.batch));
    Ok(Interface { backend, program: program.clone(), provenance, settings, files: Some(files) })
}
