//! Makes sides ready for shaders.

use anyhow::{Result, ensure};
use shaderstat_reports::{Provenance, Table};

use super::environment::Environment;
use super::plan::{self, Plan};
use super::spec::{Source, Spec};
use super::{CacheKey, Compiler, Identity, Interface, Kind, Program, Server, Side};
use crate::commands::report::catalogue;
use crate::config::{self, Definition};
use crate::digest::digest;
use crate::output;
use crate::revision::Builder;
use crate::runner::{self, Runner};
use crate::worker::{Launch, Limits, builtin, protocol};

/// What all sides of a command have in common.
pub struct Workshop {
    pub verify: bool,
    pub limits: Limits,
    pub uses_cache: bool,
    pub is_sharded: bool,
    pub builder: Builder,
}

impl Workshop {
    /// Builds can take long, so the mistakes of every side are looked for before the first.
    pub fn sides(&self, specs: Vec<(Option<String>, Spec)>) -> Result<Vec<Side>> {
        let mut planned = Vec::new();
        for (_, spec) in &specs {
            planned.push(match &spec.source {
                Source::Results(path) => {
                    // A baseline that a failed gate had replaced would let the next one pass.
                    ensure!(
                        !output::is_reserved(path),
                        "an output would overwrite the results in {}",
                        path.display()
                    );
                    Planned::Saved(Box::new(Table::read(path, &catalogue()?)?))
                }
                _ => Planned::Compiler(self.plan(spec)?),
            });
        }
        let side = |((name, spec), planned)| {
            let kind = match planned {
                Planned::Saved(table) => Kind::Saved(table),
                Planned::Compiler(plan) => Kind::Compiler(Box::new(self.compiler(&spec, &plan)?)),
            };
            Ok(Side { name, kind })
        };
        specs.into_iter().zip(planned).map(side).collect()
    }

    pub fn plan(&self, spec: &Spec) -> Result<Plan> {
        let plan = Plan::new(spec)?;
        ensure!(
            !self.verify || plan.command().is_none(),
            "--verify needs a compiler that can check its code, and a command cannot"
        );
        Ok(plan)
    }

    fn compiler(&self, spec: &Spec, plan: &Plan) -> Result<Compiler> {
        let made = plan.make(spec, &self.builder)?;
        let mut environment = Environment::inherited(made.identity.is_some());
        match plan.command() {
            Some(_) => environment.set_for_mesa(&made.env),
            None => environment.set(&made.env),
        }
        let program = Program { start: made.start, environment, install: made.install };
        let (interface, mut provenance) = match plan.command() {
            Some(definition) => self.command(spec, definition, &program)?,
            None => self.worker(spec, &program)?,
        };
        let mut files = made.identity;
        if let Interface::Worker(Server { greeting, .. }) = &interface {
            files = files.filter(|_| greeting.cacheable != Some(false));
            files = files.map(|files| [files, greeting.files.clone()].concat());
        }
        let mut identity = None;
        if let Some(mut files) = files.filter(|_| self.uses_cache || self.is_sharded) {
            program.add_files(&mut files)?;
            if plan.command().is_some() {
                // A command's results are kept as this program read them, with this catalogue.
                files.push(builtin::command()?.get_program().into());
                files.extend(config::find()?);
            }
            let built: Vec<_> = program.install.iter().flat_map(|it| it.folders()).collect();
            identity = Some(Identity::of(&files, &built)?);
        }
        let variables = spec.env.iter().map(|(name, value)| (format!("env.{name}"), value.clone()));
        provenance.details.extend(variables);

        let settings = match (plan, &interface) {
            (Plan::Itself(_), Interface::Worker(server)) => format!("{:?}", server.greeting),
            (Plan::Defined(it, _), Interface::Worker(server)) => {
                format!("{:?}", (&it.build, &it.worker, &it.env, &server.greeting))
            }
            (_, Interface::Command(_)) => {
                let definition = plan.command().map(|it| (&it.build, &it.env, it.batch));
                format!("{:?}", (&provenance, definition))
            }
        };
        // Two machines that build one revision may get different bytes, and the same statistics.
        let code = match (&program.install, &identity) {
            (Some(install), _) => install.tree.clone(),
            (None, Some(identity)) => identity.digest.to_string(),
            (None, None) => String::new(),
        };
        let environment = program.environment.digest();
        let for_drivers = program.environment.digest_for_drivers();
        let cache_key = identity.filter(|_| self.uses_cache).map(|identity| {
            let asked = format!("{:?}", (&spec.options, self.verify));
            let hashes = [identity.digest, environment].map(|hash| hash.to_string());
            let digest = digest(hashes.iter().chain([&settings, &asked]));
            CacheKey { digest, identity }
        });
        if let Some(install) = &program.install {
            (provenance.details).insert("revision".to_owned(), install.revision.clone());
        }
        Ok(Compiler {
            interface,
            provenance,
            fingerprint: digest([settings, code, for_drivers.to_string()]),
            cache_key,
            environment,
        })
    }

    /// Asks the compiler to check its settings.
    fn worker(&self, spec: &Spec, program: &Program) -> Result<(Interface, Provenance)> {
        let settings: Vec<_> = spec.options.iter().map(|s| (&*s.key, &*s.value)).collect();
        let program = program.clone();
        let launch = Launch {
            command: Box::new(move || program.command()),
            hello: protocol::hello(&settings, self.verify),
            limits: self.limits,
        };
        let greeting = launch.greeting()?;
        let mut provenance = Provenance::default();
        provenance.compiler.clone_from(&greeting.compiler);
        provenance.version.clone_from(&greeting.version);
        provenance.target.clone_from(&greeting.target);
        provenance.options.clone_from(&greeting.options);
        Ok((Interface::Worker(Server { launch, greeting }), provenance))
    }

    fn command(
        &self,
        spec: &Spec,
        definition: &Definition,
        program: &Program,
    ) -> Result<(Interface, Provenance)> {
        let mut provenance = Provenance::default();
        provenance.compiler = Some(match &spec.source {
            Source::Compiler(name) => name.clone(),
            _ => "command".to_owned(),
        });
        provenance.target = plan::target(&spec.options).map(str::to_owned);
        (provenance.details).insert("command".to_owned(), shell_words::join(&definition.command));
        let runner = Runner {
            program: program.clone(),
            limits: self.limits,
            batch: definition.batch,
            writes_csv: definition.runs_with(runner::CSV),
            catalogue: catalogue()?,
        };
        Ok((Interface::Command(runner), provenance))
    }
}

enum Planned {
    Saved(Box<Table>),
    Compiler(Plan),
}
