//! Starts a child process, watches it against limits of time and memory, and ends it.
//!
//! One thread serves all three pipes without blocking on any, so a child that does not read, or
//! that floods its output, cannot stall its parent.

mod fault;
mod group;
mod limits;
mod pipe;

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::mem;
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use wait4::Wait4;

pub use fault::{Ending, Fault};
pub use group::ProcessGroup;
pub use limits::{Bytes, Limits, MemoryGauge};

use crate::text::excerpt;
use limits::{CHECK_INTERVAL, Stopwatch};
use pipe::OutputPipe;

const MAX_LINE: Bytes = Bytes(16 << 20);
const MAX_OUTPUT: Bytes = Bytes(64 << 20);
/// Only this much of the end of standard error is kept for one exchange.
const MAX_STDERR_BYTES: usize = 1 << 20;
/// A process that has closed its pipes is about to end, so it is checked more often.
const CLOSING_INTERVAL: Duration = Duration::from_millis(1);

/// A child process. Dropping it kills the child and all that it started.
pub struct Process {
    group: ProcessGroup,
    child: Child,
    memory: MemoryGauge,
    stdin: Option<ChildStdin>,
    /// What the child's input has had no room for yet.
    unsent: Vec<u8>,
    /// The length of each message that has no answer yet, oldest first.
    unanswered: VecDeque<usize>,
    stdout: OutputPipe<ChildStdout>,
    stderr: OutputPipe<ChildStderr>,
    /// Its status, and its CPU time with that of its children.
    ended: Option<(ExitStatus, Duration)>,
}

/// A process that was run to its end.
pub struct Finished {
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Its status, unless it had to be killed.
    pub status: Result<ExitStatus, Fault>,
    pub cpu_time: Duration,
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let group = ProcessGroup::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = group.spawn(command)?;
        let stdin = child.stdin.take().expect("stdin is piped");
        ioctl_fionbio(&stdin, true)?;
        Ok(Self {
            group,
            memory: MemoryGauge::new(child.id()),
            stdin: Some(stdin),
            unsent: Vec::new(),
            unanswered: VecDeque::new(),
            stdout: OutputPipe::new(child.stdout.take().expect("stdout is piped"))?,
            stderr: OutputPipe::new(child.stderr.take().expect("stderr is piped"))?,
            child,
            ended: None,
        })
    }

    /// Adds a message to those that [`Self::receive`] passes to the child while it waits.
    pub fn send(&mut self, message: &[u8]) {
        self.unsent.extend_from_slice(message);
        self.unanswered.push_back(message.len());
    }

    /// Gives the line that answers the oldest message. The time limit counts from this call.
    pub fn receive(&mut self, limits: Limits) -> Result<Box<[u8]>, Fault> {
        let mut messages = mem::take(&mut self.unsent);
        let mut unsent = &messages[..];
        let end = self.wait_for_line(&mut unsent, limits)?;
        self.unanswered.pop_front();
        let is_early = unsent.len() > self.unanswered.iter().sum();
        if is_early || (self.unanswered.is_empty() && end + 1 < self.stdout.bytes.len()) {
            let text = excerpt(String::from_utf8_lossy(&self.stdout.bytes).trim_end());
            return Err(Fault::Protocol(format!("unexpected output: {text}")));
        }
        messages.drain(..messages.len() - unsent.len());
        self.unsent = messages;
        self.stderr.read_some()?;
        let line = self.stdout.bytes[..end].into();
        self.stdout.bytes.drain(..=end);
        Ok(line)
    }

    /// Gives the length of the first line on the child's standard output.
    fn wait_for_line(&mut self, unsent: &mut &[u8], limits: Limits) -> Result<usize, Fault> {
        let mut stopwatch = Stopwatch::start();
        if let Some(end) = memchr::memchr(b'\n', &self.stdout.bytes) {
            return Ok(end);
        }
        loop {
            let searched = self.stdout.bytes.len();
            let is_active = self.transfer(unsent, limits, &mut stopwatch)?;
            self.stderr.keep_last(MAX_STDERR_BYTES);
            if let Some(offset) = memchr::memchr(b'\n', &self.stdout.bytes[searched..]) {
                return Ok(searched + offset);
            } else if self.stdout.bytes.len() as u64 > MAX_LINE.0 {
                return Err(Fault::Protocol(format!("a line of over {MAX_LINE}")));
            } else if let Some((status, _)) = self.ended {
                return Err(Fault::Ended(Ending::new(status, &self.stderr.bytes)));
            } else if !is_active || self.stdout.closed {
                // A child can end with its stdout still open, because its own children share it.
                self.check_ended()?;
            }
        }
    }

    /// What the child has printed on standard error since the last call.
    pub fn take_stderr(&mut self) -> Vec<u8> {
        mem::take(&mut self.stderr.bytes)
    }

    /// Sends all of the child's input, and waits for its end. `has_advanced` is shown its stdout and
    /// stderr whenever they grow. If it returns true, the time limit starts again.
    pub fn finish(
        mut self,
        mut unsent: &[u8],
        limits: Limits,
        mut has_advanced: impl FnMut([&[u8]; 2]) -> bool,
    ) -> Finished {
        let mut stopwatch = Stopwatch::start();
        let mut wait = || loop {
            self.stdin.take_if(|_| unsent.is_empty());
            let is_active = self.transfer(&mut unsent, limits, &mut stopwatch)?;
            let output = [&self.stdout.bytes[..], &self.stderr.bytes];
            if (output[0].len() + output[1].len()) as u64 > MAX_OUTPUT.0 {
                return Err(Fault::Flood(MAX_OUTPUT));
            } else if is_active && has_advanced(output) {
                stopwatch = Stopwatch::start();
            }
            if let Some(status) = self.check_ended()? {
                self.group.kill();
                self.stdout.read_some().and_then(|()| self.stderr.read_some())?;
                return Ok(status);
            }
        };
        Finished {
            status: wait(),
            stdout: mem::take(&mut self.stdout.bytes),
            stderr: self.take_stderr(),
            cpu_time: self.ended.unwrap_or_default().1,
        }
    }

    fn check_ended(&mut self) -> io::Result<Option<ExitStatus>> {
        let ended = self.child.try_wait4()?;
        self.ended = ended.map(|ended| (ended.status, ended.rusage.utime + ended.rusage.stime));
        Ok(self.ended.map(|(status, _)| status))
    }

    /// Waits briefly for the pipes, serves those that are ready, and checks the limits. Tells
    /// whether any was ready.
    fn transfer(
        &mut self,
        unsent: &mut &[u8],
        limits: Limits,
        stopwatch: &mut Stopwatch,
    ) -> Result<bool, Fault> {
        let stdin = self.stdin.as_ref().filter(|_| !unsent.is_empty());
        let pipes = [
            self.stdout.poll(),
            self.stderr.poll(),
            stdin.map(|pipe| PollFd::new(pipe, PollFlags::OUT)),
        ];
        let [has_stdout, has_stderr, has_room] = wait_for(pipes)?;
        if has_stderr {
            self.stderr.read_some()?;
        }
        // Reading comes first, so that a line which was there before the message is not its answer.
        if has_stdout {
            self.stdout.read_some()?;
        } else if let Some(stdin) = self.stdin.as_mut().filter(|_| has_room) {
            match stdin.write(unsent) {
                Ok(count) => *unsent = &unsent[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                // The child is ending, and its status will say more than this error.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.stdin = None,
                Err(error) => return Err(error.into()),
            }
        }
        // A child that has only just been sent its job has not grown yet.
        let was_sending = has_room && !has_stdout;
        if !was_sending && self.memory.has_passed(limits.memory) {
            return Err(Fault::OutOfMemory(limits.memory));
        } else if stopwatch.read() > limits.time {
            return Err(Fault::TimedOut(limits.time));
        }
        Ok(has_stdout || has_stderr || has_room)
    }
}

/// Which of the open pipes are ready before the limits are due to be checked.
fn wait_for(pipes: [Option<PollFd>; 3]) -> io::Result<[bool; 3]> {
    let mut open: Vec<_> = pipes.iter().flatten().cloned().collect();
    let interval = if open.is_empty() { CLOSING_INTERVAL } else { CHECK_INTERVAL };
    match poll(&mut open, Timespec::try_from(interval).ok().as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut ready = open.iter().map(|pipe| !pipe.revents().is_empty());
    Ok(pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true)))
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // The child may have left the group.
        if self.ended.is_none() {
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}
