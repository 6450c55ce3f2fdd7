//! A worker that compiles with any installed Vulkan driver. `docs/vulkan.md` describes it.
//!
//! `spirv` reads a shader, `plan` describes a pipeline around it, and `driver` makes that pipeline.
//! A fossil's pipeline is read by `recorded` instead. `registry` knows what each needs of a device.

mod abilities;
mod application;
mod code;
mod driver;
mod drivers;
mod plan;
mod recorded;
mod registry;
mod reply;
mod settings;
mod spirv;

use anyhow::{Context, ensure};
use shaderstat_common::protocol::{Greeting, Hello, JobKind, Missing, Refusal, Reply, Request};
use shaderstat_common::worker::{self, ClockId, Worker};
use shaderstat_common::{Stage, module};

use crate::listing::Finder;
use crate::problem::{self, Problem, Result};
use crate::{capture, mesa, variables};
use application::Application;
use code::Code;
use drivers::Drivers;
use plan::Plan;
use recorded::Recording;
use settings::Settings;

pub struct VulkanWorker {
    settings: Settings,
    drivers: Drivers,
    /// It is there if every job needs the hash of its code.
    finder: Option<Finder>,
    marks_jobs: bool,
}

impl Worker for VulkanWorker {
    fn start(hello: &Hello) -> std::result::Result<(Self, Greeting), Refusal> {
        let worker = Self::open(hello).map_err(problem::refusal)?;
        let greeting = worker.greeting();
        // What was read for the greeting was not the driver's doing.
        variables::take();
        Ok((worker, greeting))
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        let reply = match request.kind {
            JobKind::Pipeline => self.replay(request, bytes),
            _ => self.compile_stage(request, bytes),
        };
        let reply =
            reply.unwrap_or_else(|it| Reply::failure(&request.stage, it.outcome, it.reason));
        Reply { variables: variables::read(), ..reply }
    }
}

impl VulkanWorker {
    fn open(hello: &Hello) -> anyhow::Result<Self> {
        ensure!(!hello.verify, "--verify cannot run the code of a Vulkan driver");
        let settings = Settings::parse(&hello.settings)?;
        mesa::check_shim()?;
        variables::watch();
        Ok(Self {
            drivers: Drivers::open(&settings).context(Missing::Driver)?,
            settings,
            finder: hello.listing.as_ref().map(Finder::new).transpose()?,
            marks_jobs: hello.marks_jobs,
        })
    }

    fn greeting(&self) -> Greeting {
        let variables = Some(variables::take());
        let device = &self.drivers.latest().description;
        let files = device.driver.contains("Mesa ").then(mesa::files).flatten();
        Greeting {
            compiler: Some("vulkan".to_owned()),
            version: Some(format!("{}{}", device.driver, mesa::kernel())),
            device: Some(device.name.clone()),
            target: Some(device.name.clone()),
            jobs: if self.settings.whole_pipelines { JobKind::Pipeline } else { JobKind::Stage },
            options: self.settings.values(),
            variables,
            cacheable: Some(files.is_some()),
            files: files.into_iter().flatten().collect(),
            ..Greeting::default()
        }
    }

    fn replay(&mut self, request: &Request, bytes: &[u8]) -> Result<Reply> {
        let (application, recording) = Recording::read(bytes)?;
        let may_lack_code = recording.is_or_links_library();
        let driver = self.drivers.get(&self.settings, application)?;
        if self.marks_jobs {
            capture::mark_job();
        }
        let finder = self.finder.as_ref();
        if finder.is_some_and(Finder::reads_output) {
            driver.forget_objects();
        }
        let with_text = request.inspect.is_some() || finder.is_some();
        let (replayed, code) = Code::of(finder, || driver.replay(recording, with_text))?;
        if replayed.executables.is_empty() && !may_lack_code {
            return Err(Problem::failed("the driver gave no statistics for this pipeline"));
        }
        Ok(reply::replayed(replayed, request.inspect, &code))
    }

    fn compile_stage(&mut self, request: &Request, bytes: &[u8]) -> Result<Reply> {
        let stage = Stage::find(|stage| stage.name() == request.stage && stage != Stage::Kernel)
            .ok_or_else(|| Problem::unsupported(format!("{} shaders", request.stage)))?;
        let words = module::words(bytes).map_err(Problem::failed)?;
        let mut module = spirv::Module::parse(&words, stage.execution_model(), &request.entry)?;
        let application = Application::of_stages(request.application.as_ref());
        let driver = self.drivers.get(&self.settings, application.with_features_for(&words))?;
        driver.abilities.check_module(&words)?;
        module.specialize(&request.specialization);
        if self.settings.match_workgroup_size {
            module.match_workgroup_size();
        }
        let plan = Plan::new(&module, &request.entry)?;
        if self.marks_jobs {
            capture::mark_job();
        }
        // Reflection is our work, not the driver's. A driver may compile on threads of its own.
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let with_text = request.inspect.is_some() || self.finder.is_some();
        let (executables, code) =
            Code::of(self.finder.as_ref(), || driver.compile(&plan, with_text))?;
        let cpu_ns = Some(worker::nanoseconds(ClockId::ProcessCPUTime) - start);
        Ok(Reply { cpu_ns, ..reply::compiled(&request.stage, executables, request.inspect, &code) })
    }
}
