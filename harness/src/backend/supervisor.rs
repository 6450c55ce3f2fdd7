//! Runs a back end's processes within the limits on a job.

use std::io;
use std::process::Command;
use std::time::Duration;

use shaderstat_common::system::process::{Fault, Finished, Limits, Process};

/// A short `--timeout` is meant for jobs, and must not keep a worker from starting.
const TIME_TO_START: Duration = Duration::from_secs(60);

/// Each thread has one for each side.
pub struct Supervisor {
    limits: Limits,
    /// A process that serves one job after another.
    worker: Option<Process>,
    /// How many requests the worker has been sent.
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
            requests: 0,
            printed: Vec::new(),
            backtrace: String::new(),
            cpu_time: Duration::ZERO,
        }
    }

    /// Runs a process to its end. It has the time for this many `parts`, counted again whenever
    /// `has_advanced` finds progress in its output.
    pub fn run(
        &mut self,
        command: &mut Command,
        parts: usize,
        has_advanced: impl FnMut([&[u8]; 2]) -> bool,
    ) -> io::Result<Finished> {
        let time = self.limits.time.saturating_mul(parts.try_into().unwrap_or(u32::MAX));
        let finished =
            Process::spawn(command)?.finish(&[], Limits { time, ..self.limits }, has_advanced);
        self.cpu_time += finished.cpu_time;
        Ok(finished)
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
        let line = worker.exchange(hello, limits)?.to_vec();
        self.printed.extend(worker.take_stderr());
        self.requests = 0;
        Ok(line)
    }

    pub fn ask_worker(&mut self, request: &[u8]) -> Result<Box<[u8]>, Fault> {
        let worker = self.worker.as_mut().expect("a worker was started");
        let line = worker.exchange(request, self.limits).map(Box::from);
        self.printed.extend(worker.take_stderr());
        self.requests += 1;
        self.backtrace =
            if line.is_err() { super::backtrace::take(&mut self.printed) } else { String::new() };
        line
    }

    pub fn stop_worker(&mut self) {
        self.worker = None;
    }
}
