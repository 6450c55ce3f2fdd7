//! A compiler that speaks the worker protocol.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail, ensure};
use shaderstat_common::Stage;
use shaderstat_common::protocol::{
    self, Greeting, Hello, Inspect, JobKind, Refusal, Reply, ReplyRow, Request,
};
use shaderstat_common::system::process::{Fault, Limits};
use shaderstat_corpora::Partner;
use shaderstat_reports::{Outcome, Row, Value};

use super::{
    Alone, Answer, Attempt, Backend, Input, Job, JobRows, Payload, Program, Supervisor, Unit,
    gl_messages,
};
use crate::output;
use crate::serve::this_program;
use shaderstat_drivers::mesa;

/// A driver keeps the code of every shader that it has compiled, so its process is replaced after
/// this many jobs. That costs about one percent of the time.
const JOBS_PER_DRIVER_PROCESS: usize = 1000;
/// Output with a job queued costs a new worker, so a compiler that keeps printing gets no queue.
const MAX_UNCLEAR_OUTPUTS: usize = 4;

/// A compiler that is not there, or that crashes before its first job.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct DoesNotStart {
    pub message: String,
    /// Whether it is not installed.
    pub is_missing: bool,
}

pub struct WorkerBackend {
    pub program: Program,
    hello: Hello,
    /// Every process must give the same greeting as the first.
    pub greeting: Greeting,
    /// The metric in which a driver reports a hash of its code.
    pub hash_metric: Option<String>,
    /// What the first process printed before its greeting.
    startup_output: Vec<u8>,
    has_given_code: AtomicBool,
    /// How often a worker printed something that either of two jobs could have caused.
    unclear_outputs: AtomicUsize,
}

impl WorkerBackend {
    /// Starts a worker to learn what it is, and whether it accepts its settings.
    pub fn new(program: Program, hello: Hello, limits: Limits) -> Result<Self> {
        let mut backend = Self {
            program,
            hello,
            greeting: Greeting::default(),
            hash_metric: None,
            has_given_code: false.into(),
            unclear_outputs: 0.into(),
            startup_output: Vec::new(),
        };
        let mut supervisor = Supervisor::new(limits);
        backend.greeting = backend.start(&mut supervisor)?;
        backend.startup_output = supervisor.printed;
        Ok(backend)
    }

    /// Shows once what every process prints as it starts, such as a warning about a debug flag.
    pub fn relay_startup_output(&self) {
        let printed = without_routine_lines(&self.startup_output);
        output::relay_once("as it starts", &printed);
    }

    fn start(&self, supervisor: &mut Supervisor) -> Result<Greeting> {
        let mut command = self.program.command(|word| vec![word.to_owned()]);
        let line = supervisor.start_worker(&mut command, &protocol::line(&self.hello));
        if let Some(fault @ (Fault::Ended(_) | Fault::TimedOut(_))) =
            line.as_ref().err().and_then(|it| it.downcast_ref())
        {
            bail!(DoesNotStart {
                message: format!("cannot start the compiler: {fault}"),
                is_missing: false
            });
        }
        let greeting = line.and_then(|line| Ok(Greeting::parse(&line).map_err(Fault::Protocol)?));
        // As plain text, because a `Fault` would be blamed on a job.
        match greeting.map_err(|cause| anyhow!("cannot start the compiler: {cause}"))? {
            Greeting { error: Some(reason), missing, .. } => bail!(Refusal { reason, missing }),
            greeting => Ok(greeting),
        }
    }

    fn request(&self, input: &Input, inspect: Option<Inspect>) -> Result<Vec<u8>> {
        let (request, bytes) = match &input.payload {
            Payload::Module(module, _) => {
                let (entry, stage) = (module.entry().into(), module.stage().name().into());
                let specialization = module.specialization().into();
                let application = module.application().cloned();
                let request =
                    Request { entry, stage, specialization, application, ..Request::default() };
                (request, module.spirv())
            }
            Payload::Whole(kind, bytes) => {
                (Request { kind: *kind, ..Request::default() }, &bytes[..])
            }
            Payload::File(_) => bail!("a worker is not given files"),
        };
        let (partner, partner_bytes) =
            partner(&input.payload).filter(|_| self.greeting.links).unzip();
        let bytes = [bytes, partner_bytes.unwrap_or_default()];
        let size = (bytes[0].len() + bytes[1].len()) as u64;
        let mut message = protocol::line(&Request { size, inspect, partner, ..request });
        bytes.iter().for_each(|bytes| message.extend_from_slice(bytes));
        Ok(message)
    }

    /// The reply, and the line that it was read from.
    fn ask(
        &self,
        input: &Input,
        inspect: Option<Inspect>,
        supervisor: &mut Supervisor,
    ) -> Result<(Reply, Box<[u8]>)> {
        let is_due =
            self.greeting.device.is_some() && supervisor.requests >= JOBS_PER_DRIVER_PROCESS;
        let has_other_job = supervisor.queued().is_some_and(|key| key != input.key);
        if is_due || has_other_job || !supervisor.has_worker() {
            supervisor.stop_worker();
            ensure!(
                self.start(supervisor)? == self.greeting,
                "the compiler changed during the run"
            );
            supervisor.printed.clear();
        }
        let message = supervisor.queued().is_none().then(|| self.request(input, inspect));
        let line = supervisor.ask_worker(message.transpose()?.as_deref());
        if self.greeting.device.is_some() {
            supervisor.printed = without_routine_lines(&supervisor.printed);
        }
        let line = line?;
        // The worker has gone on to the next job, which may have printed this.
        if supervisor.queued().is_some() && !supervisor.printed.is_empty() {
            self.unclear_outputs.fetch_add(1, Relaxed);
            supervisor.stop_worker();
            return self.ask(input, inspect, supervisor);
        }
        let reply = Reply::parse(&line).map_err(Fault::Protocol)?;
        // A driver prints no code for a stage that it remembers from an earlier job.
        if self.hello.listing.is_some() && supervisor.requests > 1 && reply.messages.is_some() {
            let rows =
                self.with_rows(&input.job, Reply::parse(&line).map_err(Fault::Protocol)?).rows;
            let lacks_code =
                |row: &ReplyRow| row.outcome == Outcome::Compiled && row.code_hash.is_none();
            if rows.iter().any(lacks_code) && self.has_given_code.load(Relaxed) {
                supervisor.stop_worker();
                return self.ask(input, inspect, supervisor);
            }
        }
        self.has_given_code.fetch_or(!reply.listings.is_empty(), Relaxed);
        // A panic may have left state behind that would change the next job's code.
        if reply.rows.iter().any(|row| row.outcome == Outcome::Crashed) {
            supervisor.stop_worker();
        }
        Ok((reply, line))
    }

    /// Makes rows of a driver's messages, and gives them any hash that it reports.
    fn with_rows(&self, job: &Job, mut reply: Reply) -> Reply {
        let stages = Vec::from_iter(job.shaders.iter().filter_map(|shader| shader.stage()));
        reply.rows.extend(
            reply.messages.iter().flat_map(|all| gl_messages::rows(all, &reply.listings, &stages)),
        );
        for row in &mut reply.rows {
            if let Some((_, Value::Unsigned(hash))) =
                row.metrics.iter().find(|(name, _)| Some(name) == self.hash_metric.as_ref())
            {
                row.code_hash = Some(*hash);
            }
        }
        reply
    }
}

fn without_routine_lines(printed: &[u8]) -> Vec<u8> {
    let lines = printed.split_inclusive(|&byte| byte == b'\n');
    lines
        .filter(|line| !mesa::is_routine(&String::from_utf8_lossy(line)))
        .flatten()
        .copied()
        .collect()
}

/// The description of a stage's partner, and its SPIR-V.
fn partner(payload: &Payload) -> Option<(protocol::Partner, &[u8])> {
    let Payload::Module(_, Some(partner)) = payload else { return None };
    let Partner { module, by_name } = &**partner;
    let partner = protocol::Partner {
        entry: module.entry().into(),
        stage: module.stage().name().into(),
        specialization: module.specialization().into(),
        size: module.spirv().len(),
        by_name: *by_name,
    };
    Some((partner, module.spirv()))
}

impl Backend for WorkerBackend {
    fn unit(&self) -> Unit {
        match self.greeting.jobs {
            JobKind::Stage if self.greeting.links => Unit::LinkedStage,
            JobKind::Stage => Unit::Stage,
            JobKind::Pipeline => Unit::Pipeline,
            JobKind::Program => Unit::Program,
        }
    }

    fn compile(&self, batch: &[&Input], supervisor: &mut Supervisor) -> Result<Attempt> {
        let (_, bytes) = self.ask(batch[0], None, supervisor)?;
        let answer = Answer { bytes, is_cacheable: supervisor.has_worker() };
        Ok(Attempt { finished: vec![(0, Ok(answer))], again: Vec::new() })
    }

    fn queues(&self) -> bool {
        // A worker that gives listings is often replaced, and the queued job would be wasted.
        self.greeting.queues
            && self.hello.listing.is_none()
            && self.unclear_outputs.load(Relaxed) < MAX_UNCLEAR_OUTPUTS
    }

    fn queue(&self, next: &Input, supervisor: &mut Supervisor) -> Result<()> {
        supervisor.next = Some((next.key, self.request(next, None)?));
        Ok(())
    }

    fn rows(&self, job: &Job, answer: &[u8]) -> Result<JobRows> {
        let reply = self.with_rows(job, Reply::parse(answer).map_err(Fault::Protocol)?);
        let mut decoded =
            JobRows { cpu_ns: reply.cpu_ns, variables: reply.variables, ..JobRows::default() };
        decoded.is_fossil_db = job.is_pipeline();
        for (index, replied) in reply.rows.into_iter().enumerate() {
            let mut row = Row::new(job.name(), replied.stage);
            row.variant = replied.variant.unwrap_or_default();
            row.outcome = replied.outcome;
            row.reason = replied.reason.unwrap_or_default();
            row.metrics = replied.metrics;
            row.code_hash = replied.code_hash;
            decoded.notes.extend(replied.notes.into_iter().map(|note| (index, note)));
            decoded.rows.push((row, replied.verification));
        }
        Ok(decoded)
    }

    fn stage_name(&self, stage: Stage) -> &str {
        self.greeting.stages.get(stage.name()).map_or(stage.name(), String::as_str)
    }

    fn alone(&self, inputs: &[Input], file: &Path) -> Result<Alone> {
        let requests =
            inputs.iter().map(|input| self.request(input, None)).collect::<Result<Vec<_>>>()?;
        fs::write(file, [protocol::line(&self.hello), requests.concat()].concat())?;
        let mut program = self.program.clone();
        // A debugger keeps standard input for itself, so our own workers take the file by its name.
        let is_own = program.words[0] == this_program()?;
        program.words.extend(is_own.then(|| file.into()));
        Ok(Alone { program, input: (!is_own).then(|| file.to_owned()) })
    }

    fn inspect(&self, input: &Input, what: Inspect, supervisor: &mut Supervisor) -> Result<Reply> {
        Ok(self.with_rows(&input.job, self.ask(input, Some(what), supervisor)?.0))
    }
}
