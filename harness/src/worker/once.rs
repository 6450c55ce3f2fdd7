//! A child process that runs to its end, within limits.

use std::io;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio};
use wait4::Wait4;

use super::fault::Fault;
use super::group::ProcessGroup;
use super::inflow::Inflow;
use super::limits::{Bytes, CHECK_INTERVAL, Limits, MemoryGauge, Stopwatch};

const MAX_OUTPUT: Bytes = Bytes(64 << 20);

/// A process that has closed its pipes is about to end.
const CLOSING_INTERVAL: Duration = Duration::from_millis(1);

pub struct Finished {
    /// Standard output, then standard error.
    pub output: [Vec<u8>; 2],
    /// Its status and its CPU time with that of its children, unless it had to be killed.
    pub ending: Result<(ExitStatus, Duration), Fault>,
}

/// `advanced` is shown all the output so far whenever there is more. If it says that the process
/// has got further, the time limit starts anew. This fails only if no process can be started.
pub fn run(
    mut command: Command,
    limits: Limits,
    advanced: impl FnMut([&[u8]; 2]) -> bool,
) -> io::Result<Finished> {
    let group = ProcessGroup::new()?;
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = group.spawn(&mut command)?;
    let mut pipes = Pipes {
        stdout: Inflow::new(child.stdout.take().expect("stdout is piped")),
        stderr: Inflow::new(child.stderr.take().expect("stderr is piped")),
    };
    let ending = watch(&mut child, &mut pipes, limits, advanced);
    // Its own children may still be there, with the pipes open.
    drop(group);
    match &ending {
        Ok(_) => pipes.read()?,
        Err(_) => drop((child.kill(), child.wait())),
    }
    let output = [pipes.stdout.bytes, pipes.stderr.bytes];
    Ok(Finished { output, ending })
}

fn watch(
    child: &mut Child,
    pipes: &mut Pipes,
    limits: Limits,
    mut advanced: impl FnMut([&[u8]; 2]) -> bool,
) -> Result<(ExitStatus, Duration), Fault> {
    ioctl_fionbio(&pipes.stdout.pipe, true).map_err(io::Error::from)?;
    ioctl_fionbio(&pipes.stderr.pipe, true).map_err(io::Error::from)?;
    let (mut memory, mut stopwatch) = (MemoryGauge::new(child.id()), Stopwatch::start());
    loop {
        if pipes.wait()? {
            pipes.read()?;
            let output = [&pipes.stdout.bytes[..], &pipes.stderr.bytes];
            if (output[0].len() + output[1].len()) as u64 > MAX_OUTPUT.0 {
                return Err(Fault::Flood(MAX_OUTPUT));
            }
            if advanced(output) {
                stopwatch = Stopwatch::start();
            }
        }
        if memory.has_passed(limits.memory) {
            return Err(Fault::OutOfMemory(limits.memory));
        }
        if let Some(ended) = child.try_wait4()? {
            return Ok((ended.status, ended.rusage.utime + ended.rusage.stime));
        }
        if stopwatch.read() > limits.time {
            return Err(Fault::TimedOut(limits.time));
        }
    }
}

struct Pipes {
    stdout: Inflow<ChildStdout>,
    stderr: Inflow<ChildStderr>,
}

impl Pipes {
    /// Waits until a pipe is ready or the limits are due to be checked. Tells if a pipe is ready.
    fn wait(&self) -> io::Result<bool> {
        let pipes = [
            (self.stdout.closed, PollFd::new(&self.stdout.pipe, PollFlags::IN)),
            (self.stderr.closed, PollFd::new(&self.stderr.pipe, PollFlags::IN)),
        ];
        let mut open: Vec<_> = pipes.into_iter().filter(|it| !it.0).map(|it| it.1).collect();
        let interval = if open.is_empty() { CLOSING_INTERVAL } else { CHECK_INTERVAL };
        let interval = Timespec::try_from(interval).expect("the interval is short");
        match poll(&mut open, Some(&interval)) {
            Err(Errno::INTR) => Ok(false),
            ready => Ok(ready? > 0),
        }
    }

    fn read(&mut self) -> io::Result<()> {
        self.stdout.read_some()?;
        self.stderr.read_some()
    }
}
