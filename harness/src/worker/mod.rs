//! Runs a compiler in a child process, so that whatever it does costs one shader.

pub mod builtin;
mod fault;
mod group;
mod inflow;
mod limits;
pub mod once;
mod process;
pub mod protocol;

use std::io;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use shaderstat_reports::Outcome;

pub use fault::{Ending, Fault, excerpt};
pub use group::ProcessGroup;
pub use limits::{Bytes, Limits, MemoryGauge};
use process::Process;
use protocol::{Greeting, Reply};

/// A short `--timeout` is meant for shaders, and must not keep a worker from starting.
const TIME_TO_START: Duration = Duration::from_secs(60);

/// All that it takes to start a worker.
pub struct Launch {
    pub command: Box<dyn Fn() -> io::Result<Command> + Sync>,
    pub hello: Vec<u8>,
    pub limits: Limits,
}

impl Launch {
    /// Starts a worker only to learn what it is, and whether it accepts its settings.
    pub fn greeting(&self) -> Result<Greeting> {
        self.start().map(|(_, greeting)| greeting)
    }

    fn start(&self) -> Result<(Process, Greeting)> {
        const CONTEXT: &str = "cannot start the compiler";
        let mut process = (self.command)().and_then(Process::spawn).context(CONTEXT)?;
        let limits = Limits { time: self.limits.time.max(TIME_TO_START), ..self.limits };
        let line = process.exchange(&self.hello, limits);
        let greeting = line.and_then(Greeting::parse).context(CONTEXT)?;
        if let Some(refusal) = greeting.error {
            bail!(refusal);
        }
        Ok((process, greeting))
    }
}

/// What came of one request.
pub enum Answer {
    /// A line that is known to parse as a [`Reply`]. As text it takes a third of the memory.
    Reply(Box<[u8]>),
    Fault(Box<Fault>),
}

/// One process at a time, started when it is needed and replaced when it goes wrong.
pub struct Worker<'a> {
    launch: &'a Launch,
    greeting: &'a Greeting,
    process: Option<Process>,
}

impl<'a> Worker<'a> {
    /// Every process that it starts must give this `greeting`.
    pub fn new(launch: &'a Launch, greeting: &'a Greeting) -> Self {
        Self { launch, greeting, process: None }
    }

    /// Sends a [`protocol::request`], and adds what the compiler prints meanwhile to `stderr`.
    /// It fails only when no process can be started.
    pub fn compile(&mut self, request: &[u8], stderr: &mut Vec<u8>) -> Result<Answer> {
        let was_used = self.process.is_some();
        let mut process = match self.process.take() {
            Some(process) => process,
            None => self.start()?,
        };
        let replied = (process.exchange(request, self.launch.limits))
            .and_then(|line| Ok((Reply::parse(line)?, line.into())));
        let printed = process.take_stderr();
        // The memory may be what earlier shaders leaked, and which those were depends on `-j`.
        if was_used && matches!(replied, Err(Fault::OutOfMemory(_))) {
            drop(process);
            return self.compile(request, stderr);
        }
        stderr.extend(printed);
        Ok(match replied {
            Ok((reply, line)) => {
                // A panic may have left state behind that would change the next shader's code.
                if reply.rows.iter().all(|row| row.outcome != Outcome::Crashed) {
                    self.process = Some(process);
                }
                Answer::Reply(line)
            }
            Err(fault) => Answer::Fault(Box::new(fault)),
        })
    }

    /// Whether the last shader was answered without a crash.
    pub fn is_sound(&self) -> bool {
        self.process.is_some()
    }

    fn start(&self) -> Result<Process> {
        let (process, greeting) = self.launch.start()?;
        ensure!(greeting == *self.greeting, "the compiler changed during the run");
        Ok(process)
    }
}
