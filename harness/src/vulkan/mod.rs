//! A worker that compiles with any installed Vulkan driver. `docs/vulkan.md` describes it.
//!
//! `spirv` reads a shader, `plan` describes a pipeline around it, and `driver` makes that pipeline.

mod driver;
mod environment;
mod identity;
mod plan;
mod problem;
mod reply;
mod settings;
mod spirv;

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, LineWriter, Read, Stdin, Write};
use std::process::Command;

use anyhow::ensure;
use rustix::time::{ClockId, clock_gettime};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::worker::builtin;
use crate::worker::protocol::{Request, VERSION};
use driver::Driver;
use plan::Plan;
use problem::{Problem, Result};
use settings::Settings;

/// The value of `compiler=`, and the argument that makes this program's worker this one.
pub const NAME: &str = "vulkan";

#[derive(Deserialize)]
struct Hello {
    #[serde(default)]
    settings: Vec<(String, String)>,
    #[serde(default)]
    verify: bool,
}

/// How to start this program as the worker.
pub fn command() -> io::Result<Command> {
    let mut command = builtin::command()?;
    command.arg(format!("--{NAME}"));
    Ok(command)
}

/// Answers the greeting, then compiles each requested shader until the input ends. It must be the
/// only thread of its process.
pub fn serve(mut input: BufReader<Stdin>, mut output: LineWriter<File>) -> io::Result<()> {
    let Some(hello) = receive::<Hello>(&mut input)? else {
        return Ok(());
    };
    let worker = match Worker::start(&hello) {
        Ok(worker) => worker,
        Err(error) => {
            let refusal = json!({"protocol": VERSION, "error": format!("{error:#}")});
            return writeln!(output, "{refusal}");
        }
    };
    writeln!(output, "{}", worker.greeting())?;
    while let Some(request) = receive::<Request>(&mut input)? {
        let mut bytes = Vec::new();
        if input.by_ref().take(request.size).read_to_end(&mut bytes)? as u64 != request.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        writeln!(output, "{}", worker.reply(&request, &bytes))?;
    }
    Ok(())
}

fn receive<Message: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let line = input.lines().next().transpose()?;
    Ok(line.map(|line| serde_json::from_str(&line)).transpose()?)
}

struct Worker {
    settings: Settings,
    driver: Driver,
}

impl Worker {
    fn start(hello: &Hello) -> anyhow::Result<Self> {
        ensure!(!hello.verify, "--verify cannot run the code of a Vulkan driver");
        let settings = Settings::parse(&hello.settings)?;
        // SAFETY: the worker starts no thread, and no driver is loaded yet.
        #[expect(unsafe_code, reason = "drivers read the environment of this process")]
        unsafe {
            environment::prepare(&settings);
        }
        let driver = Driver::open(&settings)?;
        Ok(Self { settings, driver })
    }

    fn greeting(&self) -> Json {
        let device = &self.driver.description;
        let files = (device.is_radv).then(identity::files_of_radv).flatten();
        let mut version = device.driver.clone();
        // What the kernel offers decides some of a driver's choices on a real GPU.
        if !(device.is_radv && env::var_os(environment::RADV_FAMILY).is_some())
            && let Ok(release) = fs::read_to_string("/proc/sys/kernel/osrelease")
        {
            version += &format!(" on Linux {}", release.trim());
        }
        json!({
            "protocol": VERSION,
            "compiler": NAME,
            "version": version,
            "target": device.name,
            "options": self.settings.values(),
            "cacheable": files.is_some(),
            "files": files.unwrap_or_default(),
        })
    }

    fn reply(&self, request: &Request, bytes: &[u8]) -> Json {
        let plan = self.plan(request, bytes);
        // Reflection is our work, not the driver's. A driver may compile on threads of its own.
        let start = process_nanoseconds();
        let compiled = plan.and_then(|plan| self.driver.compile(&plan, request.inspect.is_some()));
        let cpu_ns = process_nanoseconds() - start;
        let mut reply = match compiled {
            Ok(executables) => reply::compiled(&request.stage, &executables, request.inspect),
            Err(problem) => reply::failed(&request.stage, &problem),
        };
        reply["cpu_ns"] = json!(cpu_ns);
        reply
    }

    fn plan(&self, request: &Request, bytes: &[u8]) -> Result<Plan> {
        let (_, model, _) = (plan::STAGES.into_iter())
            .find(|(name, ..)| *name == request.stage)
            .ok_or_else(|| Problem::unsupported(format!("{} shaders", request.stage)))?;
        let words = ash::util::read_spv(&mut io::Cursor::new(bytes)).map_err(Problem::damaged)?;
        let mut module = spirv::Module::parse(&words, model, &request.entry)?;
        self.driver.check(&module)?;
        module.specialize(&request.specialization);
        if self.settings.match_workgroup_size {
            module.match_workgroup_size();
        }
        Plan::new(&module, &request.entry)
    }
}

fn process_nanoseconds() -> u64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}
