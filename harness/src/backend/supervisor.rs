//! Runs a back end's processes within the limits on a job.

use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use shaderstat_common::system::digest::Digest;
use shaderstat_common::system::process::{Fault, Finished, Limits, Process};

/// A short `--timeout` is meant for jobs, and must not keep a worker from starting.
const TIME_TO_START: Duration = Duration::from_secs(60);

/// Each thread has one for each side.
pub struct Supervisor {
    limits: Limits,
    /// A process that serves one job after another.
    worker: Option<Process>,
    /// The job that is to wait at the worker while it compiles the one it is asked for, and its request.
    pub next: Option<(Digest, Vec<u8>)>,
    /// The key of the job that the worker has been sent ahead of its turn.
    queued: Option<Digest>,
    /// When a job is stopped, however much of its own time is left.
    pub deadline: Option<Instant>,
    /// The wall time spent waiting for jobs. The start of a worker is not part of it.
    pub wall_time: Duration,
    /// How many requests the worker has answered.
    pub requests: usize,
    /// What the worker has printed on standard error.
    pub printed: Vec<u8>,
    /// The end of the reason for the last crash: its backtrace, if the worker gave one.
    pub backtrace: String,
    /// The CPU time of the processes that were run to their end.
    pub cpu_time: Duration,
}

impl Supervisor {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            worker: None,
            next: None,
            queued: None,
            deadline: None,
            wall_time: Duration::ZERO,
            requests: 0,
            printed: Vec::new(),
            backtrace: String::new(),
            cpu_time: Duration::ZERO,
        }
    }

    /// Moves its worker and its state out, and leaves a new one with the same limits.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.limits))
    }

    /// Runs a process to its end. It has the time for this many `parts`, counted again whenever
    /// `has_advanced` finds progress in its output.
    pub fn run(
        &mut self,
        command: &mut Command,
        parts: usize,
        mut has_advanced: impl FnMut([&[u8]; 2]) -> bool,
    ) -> io::Result<Finished> {
        let time = self.limits.time.saturating_mul(parts.try_into().unwrap_or(u32::MAX));
        let (limits, start) = (self.limits_for(time), Instant::now());
        let restarts_clock = |output: [&[u8]; 2]| has_advanced(output) && limits.time == time;
        let finished = Process::spawn(command)?.finish(&[], limits, restarts_clock);
        self.wall_time += start.elapsed();
        self.cpu_time += finished.cpu_time;
        Ok(finished)
    }

    fn limits_for(&self, time: Duration) -> Limits {
        let left = self.deadline.map(|it| it.saturating_duration_since(Instant::now()));
        Limits { time: left.map_or(time, |left| left.min(time)), ..self.limits }
    }

    /// Changes the time that later jobs may take.
    pub fn set_timeout(&mut self, time: Duration) {
        self.limits.time = time;
    }

    pub fn has_worker(&self) -> bool {
        self.worker.is_some()
    }

    /// Starts a worker, and gives its answer to the first message.
    pub fn start_worker(&mut self, command: &mut Command, hello: &[u8]) -> anyhow::Result<Vec<u8>> {
        let limits = Limits { time: self.limits.time.max(TIME_TO_START), ..self.limits };
        let worker = self.worker.insert(Process::spawn(command)?);
        worker.send(hello);
        let line = worker.receive(limits)?.into_vec();
        self.printed.extend(worker.take_stderr());
        self.requests = 0;
        Ok(line)
    }

    /// The key of the job whose answer the worker gives next, if it has been sent one already.
    pub fn queued(&self) -> Option<Digest> {
        self.queued
    }

    /// Gives the answer to `request` or, with none, to the queued job.
    ///
    /// A worker starts a job only after it has answered the last, so a crash or a time-out is that of
    /// the job that is asked for. The memory may be the next job's, but such a job is tried again
    /// in a new worker, and nothing waits behind a worker's first job.
    pub fn ask_worker(&mut self, request: Option<&[u8]>) -> Result<Box<[u8]>, Fault> {
        assert_eq!(request.is_none(), self.queued.is_some(), "answers come in order");
        let (limits, start) = (self.limits_for(self.limits.time), Instant::now());
        let worker = self.worker.as_mut().expect("a worker was started");
        let next = self.next.take().filter(|_| self.requests > 0);
        let requests = request.into_iter().chain(next.as_ref().map(|(_, request)| &request[..]));
        requests.for_each(|request| worker.send(request));
        self.queued = next.map(|(key, _)| key);
        let line = worker.receive(limits);
        self.wall_time += start.elapsed();
        self.printed.extend(worker.take_stderr());
        self.requests += 1;
        self.backtrace =
            if line.is_err() { super::backtrace::take(&mut self.printed) } else { String::new() };
        line
    }

    pub fn stop_worker(&mut self) {
        (self.worker, self.queued) = (None, None);
    }
}
