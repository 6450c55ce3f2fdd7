//! A worker that compiles with any installed Vulkan driver. `docs/vulkan.md` describes it.
//!
//! `spirv` reads a shader, `plan` describes a pipeline around it, and `driver` makes that pipeline.

mod driver;
mod environment;
mod plan;
mod reply;
mod settings;
mod spirv;

use anyhow::{Context, ensure};
use problem::{Problem, Result};
use shaderstat_common::protocol::{Greeting, Hello, Reply, Request};
use shaderstat_common::worker::{self, ClockId, Worker};
use shaderstat_common::{Stage, module};

use super::{mesa, problem};
use driver::Driver;
use plan::Plan;
use settings::Settings;

/// It must be started on the only thread of its process.
pub struct VulkanWorker {
    settings: Settings,
    driver: Driver,
}

impl Worker for VulkanWorker {
    fn start(hello: &Hello) -> std::result::Result<(Self, Greeting), String> {
        let worker = Self::open(hello).map_err(|error| format!("{error:#}"))?;
        let greeting = worker.greeting();
        Ok((worker, greeting))
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        let plan = self.plan(request, bytes);
        // Reflection is our work, not the driver's. A driver may compile on threads of its own.
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let compiled = plan.and_then(|plan| self.driver.compile(&plan, request.inspect.is_some()));
        let cpu_ns = Some(worker::nanoseconds(ClockId::ProcessCPUTime) - start);
        let reply = match compiled {
            Ok(executables) => reply::compiled(&request.stage, executables, request.inspect),
            Err(Problem { outcome, reason }) => Reply::failure(&request.stage, outcome, reason),
        };
        Reply { cpu_ns, ..reply }
    }
}

impl VulkanWorker {
    fn open(hello: &Hello) -> anyhow::Result<Self> {
        ensure!(!hello.verify, "--verify cannot run the code of a Vulkan driver");
        let settings = Settings::parse(&hello.settings)?;
        mesa::check_shim()?;
        // SAFETY: the worker starts no thread, and no driver is loaded yet.
        #[expect(unsafe_code, reason = "drivers read the environment of this process")]
        unsafe {
            environment::prepare(&settings);
        }
        Ok(Self { driver: Driver::open(&settings).context(mesa::DRIVER_DOES_NOT_START)?, settings })
    }

    fn greeting(&self) -> Greeting {
        let device = &self.driver.description;
        let files = device.driver.contains("Mesa ").then(mesa::files).flatten();
        Greeting {
            compiler: Some("vulkan".to_owned()),
            version: Some(format!("{}{}", device.driver, mesa::kernel())),
            device: Some(device.name.clone()),
            target: Some(device.name.clone()),
            options: self.settings.values(),
            cacheable: Some(files.is_some()),
            files: files.into_iter().flatten().collect(),
            ..Greeting::default()
        }
    }

    fn plan(&self, request: &Request, bytes: &[u8]) -> Result<Plan> {
        let stage = Stage::find(|stage| stage.name() == request.stage && plan::is_supported(stage))
            .ok_or_else(|| Problem::unsupported(format!("{} shaders", request.stage)))?;
        let words = module::words(bytes).map_err(Problem::failed)?;
        let mut module = spirv::Module::parse(&words, stage.execution_model(), &request.entry)?;
        self.driver.check(&module)?;
        module.specialize(&request.specialization);
        if self.settings.match_workgroup_size {
            module.match_workgroup_size();
        }
        Plan::new(&module, &request.entry)
    }
}
