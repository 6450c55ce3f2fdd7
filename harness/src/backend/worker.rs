//! A compiler that speaks the worker protocol.

use anyhow::{Result, anyhow, bail, ensure};
use shaderstat_common::Stage;
use shaderstat_common::protocol::{
    self, Greeting, Hello, Inspect, JobKind, Refusal, Reply, Request,
};
use shaderstat_common::system::process::{Fault, Limits};
use shaderstat_corpora::Partner;
use shaderstat_reports::{Outcome, Row};

use super::{Answer, Attempt, Backend, Input, Job, JobRows, Payload, Program, Supervisor, Unit};
use crate::output;
use shaderstat_drivers::mesa;

/// A driver keeps the code of every shader that it has compiled, so its process is replaced after
/// this many jobs. That costs about one percent of the time.
const JOBS_PER_DRIVER_PROCESS: usize = 1000;

pub struct WorkerBackend {
    pub program: Program,
    hello: Hello,
    /// Every process must give the same greeting as the first.
    pub greeting: Greeting,
    /// What the first process printed before its greeting.
    startup_output: Vec<u8>,
}

impl WorkerBackend {
    /// Starts a worker to learn what it is, and whether it accepts its settings.
    pub fn new(program: Program, hello: Hello, limits: Limits) -> Result<Self> {
        let mut backend =
            Self { program, hello, greeting: Greeting::default(), startup_output: Vec::new() };
        let mut supervisor = Supervisor::new(limits);
        backend.greeting = backend.start(&mut supervisor)?;
        backend.startup_output = supervisor.printed;
        Ok(backend)
    }

    /// Shows once what every process prints as it starts, such as a warning about a debug flag.
    pub fn relay_startup_output(&self) {
        let printed = without_routine_lines(&self.startup_output);
        if !printed.is_empty() {
            output::relay("as it starts", &printed);
        }
    }

    fn start(&self, supervisor: &mut Supervisor) -> Result<Greeting> {
        let mut command = self.program.command(|word| vec![word.to_owned()]);
        let line = supervisor.start_worker(&mut command, &protocol::line(&self.hello));
        let greeting = line.and_then(|line| Ok(Greeting::parse(&line).map_err(Fault::Protocol)?));
        // As plain text, because a `Fault` would be blamed on a job.
        match greeting.map_err(|cause| anyhow!("cannot start the compiler: {cause}"))? {
            Greeting { error: Some(reason), missing, .. } => bail!(Refusal { reason, missing }),
            greeting => Ok(greeting),
        }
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
        if is_due || !supervisor.has_worker() {
            supervisor.stop_worker();
            ensure!(
                self.start(supervisor)? == self.greeting,
                "the compiler changed during the run"
            );
            supervisor.printed.clear();
        }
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
        let line = supervisor.ask_worker(&message);
        if self.greeting.device.is_some() {
            supervisor.printed = without_routine_lines(&supervisor.printed);
        }
        let line = line?;
        let reply = Reply::parse(&line).map_err(Fault::Protocol)?;
        // A panic may have left state behind that would change the next job's code.
        if reply.rows.iter().any(|row| row.outcome == Outcome::Crashed) {
            supervisor.stop_worker();
        }
        Ok((reply, line))
    }
}

fn with_rows(mut reply: Reply) -> Reply {
    reply.rows.extend(reply.messages.iter().flat_map(|all| super::gl_messages::rows(all)));
    reply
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

    fn rows(&self, job: &Job, answer: &[u8]) -> Result<JobRows> {
        let reply = with_rows(Reply::parse(answer).map_err(Fault::Protocol)?);
        let mut decoded = JobRows { cpu_ns: reply.cpu_ns, ..JobRows::default() };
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

    fn inspect(&self, input: &Input, what: Inspect, supervisor: &mut Supervisor) -> Result<Reply> {
        Ok(with_rows(self.ask(input, Some(what), supervisor)?.0))
    }
}
