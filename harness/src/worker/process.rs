//! A child process that answers each message with one line, within limits.
//!
//! One thread serves all three pipes without blocking on any, so a child that does not read, or
//! that floods its output, cannot stall the harness.

use std::io::{self, ErrorKind, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::{mem, thread};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};

use super::fault::{Ending, Fault, excerpt};
use super::group::ProcessGroup;
use super::inflow::Inflow;
use super::limits::{CHECK_INTERVAL, Limits, MemoryGauge, Stopwatch};

const MAX_REPLY_BYTES: usize = 16 << 20;
/// How much is kept of what the child prints on standard error for one message: the end of it.
const MAX_STDERR_BYTES: usize = 1 << 20;

pub struct Process {
    group: ProcessGroup,
    child: Child,
    memory: MemoryGauge,
    stdin: ChildStdin,
    stdout: Inflow<ChildStdout>,
    stderr: Inflow<ChildStderr>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let group = ProcessGroup::new()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = group.spawn(&mut command)?;
        let process = Self {
            group,
            memory: MemoryGauge::new(child.id()),
            stdin: child.stdin.take().expect("stdin is piped"),
            stdout: Inflow::new(child.stdout.take().expect("stdout is piped")),
            stderr: Inflow::new(child.stderr.take().expect("stderr is piped")),
            child,
        };
        ioctl_fionbio(&process.stdin, true)?;
        ioctl_fionbio(&process.stdout.pipe, true)?;
        ioctl_fionbio(&process.stderr.pipe, true)?;
        Ok(process)
    }

    /// Sends `message`, and gives the line that answers it.
    pub fn exchange(&mut self, message: &[u8], limits: Limits) -> Result<&[u8], Fault> {
        let mut stopwatch = Stopwatch::start();
        let mut unsent = message;
        let mut exit_status = None;
        self.stdout.bytes.clear();
        loop {
            // Reading comes first: a line that arrives before the whole question has left must
            // not be taken for its answer.
            let searched = self.stdout.bytes.len();
            self.stdout.read_some()?;
            if let Some(offset) = memchr::memchr(b'\n', &self.stdout.bytes[searched..]) {
                return self.accept_line(searched + offset, unsent.is_empty());
            }
            if self.stdout.bytes.len() > MAX_REPLY_BYTES {
                let mebibytes = MAX_REPLY_BYTES >> 20;
                return Err(Fault::Protocol(format!("a line of over {mebibytes} MiB")));
            }
            if let Some(status) = exit_status {
                self.read_stderr()?;
                return Err(Fault::Ended(Ending::new(status, &self.stderr.bytes)));
            }
            self.send_some(&mut unsent)?;
            let active = self.wait(!unsent.is_empty())?;
            // A child can end with stdout still open, because its own children share it.
            if !active || self.stdout.closed {
                exit_status = self.child.try_wait()?;
            }
            if self.memory.has_passed(limits.memory) {
                return Err(Fault::OutOfMemory(limits.memory));
            }
            if stopwatch.read() > limits.time {
                return Err(Fault::TimedOut(limits.time));
            }
        }
    }

    /// What the child has printed on standard error since the last call.
    pub fn take_stderr(&mut self) -> Vec<u8> {
        mem::take(&mut self.stderr.bytes)
    }

    fn accept_line(&self, end: usize, asked: bool) -> Result<&[u8], Fault> {
        let received = &self.stdout.bytes;
        if !asked || end + 1 < received.len() {
            let text = excerpt(String::from_utf8_lossy(received).trim_end());
            return Err(Fault::Protocol(format!("unexpected output: {text}")));
        }
        Ok(&received[..end])
    }

    fn send_some(&mut self, unsent: &mut &[u8]) -> io::Result<()> {
        if unsent.is_empty() {
            return Ok(());
        }
        match self.stdin.write(unsent) {
            Ok(count) => *unsent = &unsent[count..],
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            // The child is ending, and its status will say more than this error.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => thread::sleep(CHECK_INTERVAL),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Waits until a pipe is ready or the limits are due to be checked. Tells if a pipe is ready.
    fn wait(&mut self, sending: bool) -> io::Result<bool> {
        let mut pipes = Vec::with_capacity(3);
        if !self.stderr.closed {
            pipes.push(PollFd::new(&self.stderr.pipe, PollFlags::IN));
        }
        if !self.stdout.closed {
            pipes.push(PollFd::new(&self.stdout.pipe, PollFlags::IN));
        }
        if sending {
            pipes.push(PollFd::new(&self.stdin, PollFlags::OUT));
        }
        let interval = Timespec::try_from(CHECK_INTERVAL).expect("the interval is short");
        let ready = match poll(&mut pipes, Some(&interval)) {
            Err(Errno::INTR) => 0,
            ready => ready?,
        };
        if !self.stderr.closed && !pipes[0].revents().is_empty() {
            self.read_stderr()?;
        }
        Ok(ready > 0)
    }

    fn read_stderr(&mut self) -> io::Result<()> {
        self.stderr.read_some()?;
        let excess = self.stderr.bytes.len().saturating_sub(MAX_STDERR_BYTES);
        self.stderr.bytes.drain(..excess);
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group.kill();
        // The child may have left the group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
