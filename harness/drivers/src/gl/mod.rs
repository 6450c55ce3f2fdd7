//! A worker that compiles whole programs with an OpenGL driver. `docs/targets.md` describes it.
//!
//! Mesa's drivers report statistics as debug messages, which are shader-db's lines less the name.

mod context;
mod display;
mod functions;
mod link;
mod nouveau;

use anyhow::{Context, bail, ensure};
use shaderstat_common::gl_program::{GlProgram, GlShader};
use shaderstat_common::protocol::{
    Greeting, Hello, JobKind, Listing, Missing, Refusal, Reply, Request,
};
use shaderstat_common::worker::{self, ClockId, Worker};

use crate::listing::{Finder, Found};
use crate::problem::{self, Problem, Result};
use crate::{capture, mesa, variables};
use context::Contexts;

pub struct GlWorker {
    contexts: Contexts,
    /// It is there if the driver was told to print its code.
    finder: Option<Finder>,
    marks_jobs: bool,
    /// The kinds of context in which a program has been compiled.
    warm: Vec<shaderstat_common::gl_program::Context>,
}

impl Worker for GlWorker {
    fn start(hello: &Hello) -> std::result::Result<(Self, Greeting), Refusal> {
        // What a driver prints as it starts is the code of its own shaders.
        let opened = match hello.listing {
            Some(_) => {
                capture::capturing(|| Self::open(hello)).map_or_else(|it| Err(it.into()), |it| it.0)
            }
            None => Self::open(hello),
        };
        opened.map_err(problem::refusal)
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        let reply = self.answer(bytes, request.inspect.is_some());
        let reply = reply.unwrap_or_else(|it| Reply::failure("", it.outcome, it.reason));
        Reply { variables: variables::read(), ..reply }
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
        let finder = hello.listing.as_ref().map(Finder::new).transpose()?;
        mesa::check_shim()?;
        variables::watch();
        let display = display::Display::open(driver).context(Missing::Driver)?;
        if hello.listing.as_ref().is_some_and(|it| it.nouveau_cache) {
            nouveau::watch_cache(&display);
        }
        let driver = display.driver.clone();
        let contexts = Contexts::new(display).context(Missing::Driver)?;
        let variables = Some(variables::take());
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
            variables,
            cacheable: Some(files.is_some()),
            files: files.into_iter().flatten().collect(),
            ..Greeting::default()
        };
        // What was read for the greeting was not the driver's doing.
        variables::take();
        Ok((Self { contexts, finder, marks_jobs: hello.marks_jobs, warm: Vec::new() }, greeting))
    }

    fn answer(&mut self, bytes: &[u8], with_text: bool) -> Result<Reply> {
        let program: GlProgram = serde_json::from_slice(bytes).map_err(Problem::failed)?;
        if self.finder.is_some() || self.marks_jobs {
            self.warm_up(&program)?;
        }
        if self.marks_jobs {
            capture::mark_job();
        }
        // A driver may compile on threads of its own.
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let (messages, printed) = match self.finder {
            Some(_) => capture::capturing(|| self.compile(&program)).map_err(Problem::failed)?,
            None => (self.compile(&program), Vec::new()),
        };
        let cpu_ns = Some(worker::nanoseconds(ClockId::ProcessCPUTime) - start);
        let (offsets, messages): (Vec<_>, Vec<_>) = match messages {
            Ok(messages) => messages.into_iter().unzip(),
            Err(Problem { outcome, reason }) => {
                return Ok(Reply { cpu_ns, ..Reply::failure("", outcome, reason) });
            }
        };
        let mut reply = Reply { cpu_ns, messages: Some(messages), ..Reply::default() };
        if let Some(finder) = &self.finder {
            let listing = |Found { offset, stage, hash, text }| Listing {
                stage,
                after_messages: offsets.partition_point(|&message| message <= offset),
                hash,
                lines: text.split_inclusive(|&byte| byte == b'\n').count(),
                code: with_text.then(|| finder.shown(&text)),
            };
            reply.listings = finder.find(&printed).into_iter().map(listing).collect();
        }
        Ok(reply)
    }

    /// A driver may put off its own shaders until a context's first program, whose code they are not.
    fn warm_up(&mut self, program: &GlProgram) -> Result<()> {
        if !self.warm.contains(&program.context) {
            self.warm.push(program.context);
            let shader = |stage: &str, body: &str| GlShader {
                stage: stage.to_owned(),
                assembly: false,
                source: format!("#version 100\nvoid main() {{ {body} = vec4(0.0173); }}"),
            };
            let shaders = vec![shader("vertex", "gl_Position"), shader("fragment", "gl_FragColor")];
            let trivial = GlProgram { context: program.context, shaders, ..GlProgram::default() };
            // If it fails, so will the program, with a reason of its own.
            let _ = capture::capturing(|| self.compile(&trivial)).map_err(Problem::failed)?;
        }
        Ok(())
    }

    /// The driver's messages about the program, each with how much it had printed by then.
    fn compile(&mut self, program: &GlProgram) -> Result<Vec<(usize, String)>> {
        let linked = link::compile(self.contexts.select(program)?, program);
        let messages = context::take_messages();
        linked.map(|()| messages)
    }
}
