//! A worker that compiles whole programs with an OpenGL driver. `docs/targets.md` describes it.
//!
//! Mesa's drivers report statistics as debug messages, which are shader-db's lines less the name.

mod context;
mod display;
mod functions;
mod link;

use std::io::{Read, Seek};
use std::os::fd::AsFd;

use anyhow::{Context, bail, ensure};
use shaderstat_common::gl_program::GlProgram;
use shaderstat_common::protocol::{Greeting, Hello, JobKind, Missing, Refusal, Reply, Request};
use shaderstat_common::worker::{self, ClockId, Worker};

use crate::mesa;
use crate::problem::{self, Problem, Result};
use context::Contexts;

pub struct GlWorker {
    contexts: Contexts,
}

impl Worker for GlWorker {
    fn start(hello: &Hello) -> std::result::Result<(Self, Greeting), Refusal> {
        Self::open(hello).map_err(problem::refusal)
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        // A driver may compile on threads of its own.
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let (messages, code) = match request.inspect {
            Some(_) => capturing_output(|| self.compile(bytes)),
            None => (self.compile(bytes), None),
        };
        let cpu_ns = Some(worker::nanoseconds(ClockId::ProcessCPUTime) - start);
        let reply = match messages {
            Ok(messages) => Reply { messages: Some(messages), ..Reply::default() },
            Err(Problem { outcome, reason }) => Reply::failure("", outcome, reason),
        };
        Reply { cpu_ns, code, ..reply }
    }
}

impl GlWorker {
    fn open(hello: &Hello) -> anyhow::Result<(Self, Greeting)> {
        ensure!(!hello.verify, "--verify cannot run the code of an OpenGL driver");
        let mut driver = None;
        for (key, value) in &hello.settings {
            match key.as_str() {
                "driver" => driver = Some(value.as_str()),
                _ => bail!("an OpenGL driver has no option `{key}`; steer it with env.NAME=VALUE"),
            }
        }
        mesa::check_shim()?;
        let display = display::Display::open(driver).context(Missing::Driver)?;
        let driver = display.driver.clone();
        let contexts = Contexts::new(display).context(Missing::Driver)?;
        let release = contexts.version.find("Mesa ").map(|start| &contexts.version[start..]);
        let files = release.and_then(|_| mesa::files());
        let greeting = Greeting {
            compiler: Some("gl".to_owned()),
            version: Some(format!(
                "{driver} {}{}",
                release.unwrap_or(&contexts.version),
                mesa::kernel()
            )),
            target: Some(contexts.renderer.clone()),
            device: Some(contexts.renderer.clone()),
            jobs: JobKind::Program,
            cacheable: Some(files.is_some()),
            files: files.into_iter().flatten().collect(),
            ..Greeting::default()
        };
        Ok((Self { contexts }, greeting))
    }

    /// The driver's messages about the program.
    fn compile(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let program: GlProgram = serde_json::from_slice(bytes).map_err(Problem::failed)?;
        let functions = self.contexts.select(&program)?;
        let linked = link::compile(functions, &program);
        let messages = context::take_messages();
        linked.map(|()| messages)
    }
}

/// Does the work, and gives what it printed too. That is where drivers put their disassembly.
fn capturing_output<T>(work: impl FnOnce() -> Result<T>) -> (Result<T>, Option<String>) {
    let capture = || {
        let (mut file, original) =
            (tempfile::tempfile()?, std::io::stderr().as_fd().try_clone_to_owned()?);
        let redirect = |to| {
            functions::flush_c_streams();
            rustix::stdio::dup2_stdout(to).and_then(|()| rustix::stdio::dup2_stderr(to))
        };
        redirect(file.as_fd())?;
        let result = work();
        redirect(original.as_fd())?;
        let mut printed = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut printed))?;
        std::io::Result::Ok((
            result,
            (!printed.is_empty()).then(|| String::from_utf8_lossy(&printed).into_owned()),
        ))
    };
    capture().unwrap_or_else(|cause| (Err(Problem::failed(cause)), None))
}
