//! Starts a Mesa driver by itself on one job, to read its passes as it prints them.

use std::io::{self, BufReader, Read};
use std::process::{Child, ChildStdout, Stdio};
use std::slice;

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use shaderstat_common::system::process::{Fault, Limits, MemoryGauge, ProcessGroup};
use tempfile::NamedTempFile;

use super::nir::Trace;
use crate::backend::{Backend, Input};
use crate::side::add_to_list;

/// The stages whose passes are printed. Fewer take less time, and hide what does not matter.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Stages {
    All,
    Fragment,
    Others,
}

impl Stages {
    /// The least that holds some rows, given whether each is of a fragment shader.
    pub fn of(are_fragment: impl Iterator<Item = bool>) -> Self {
        let each =
            are_fragment.map(|is_fragment| if is_fragment { Self::Fragment } else { Self::Others });
        each.reduce(|all, one| if all == one { all } else { Self::All }).unwrap_or(Self::All)
    }
}

/// The standard output of a compiler. Dropping it ends the compiler.
pub struct Printing {
    group: ProcessGroup,
    child: Child,
    output: ChildStdout,
    memory: MemoryGauge,
    limits: Limits,
    _job: NamedTempFile,
}

pub fn start(
    backend: &dyn Backend,
    input: &Input,
    stages: Stages,
    limits: Limits,
) -> Result<Trace<BufReader<Printing>>> {
    let job = NamedTempFile::new()?;
    let mut program = backend.alone(slice::from_ref(input), job.path())?.program;
    let flags = match stages {
        Stages::All => "print",
        Stages::Fragment => "print_fs",
        Stages::Others => {
            "print_vs,print_tcs,print_tes,print_gs,print_cs,print_ts,print_ms,print_rgs,print_ahs,print_chs,print_mhs,print_is,print_cbs"
        }
    };
    add_to_list(&mut program.variables, "NIR_DEBUG", ',', flags);
    let (group, mut command) =
        (ProcessGroup::new()?, program.command(|word| vec![word.to_owned()]));
    let mut child =
        group.spawn(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
    let (output, memory) =
        (child.stdout.take().expect("it is piped"), MemoryGauge::new(child.id()));
    Ok(Trace::new(BufReader::with_capacity(
        1 << 16,
        Printing { group, child, output, memory, limits, _job: job },
    )))
}

impl Read for Printing {
    /// Printing makes a compile many times slower, so the time limit is on silence.
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Limits { time, memory } = self.limits;
        if poll(
            &mut [PollFd::new(&self.output, PollFlags::IN)],
            Timespec::try_from(time).ok().as_ref(),
        )? == 0
        {
            return Err(io::Error::other(Fault::TimedOut(time)));
        } else if self.memory.has_passed(memory) {
            return Err(io::Error::other(Fault::OutOfMemory(memory)));
        }
        self.output.read(bytes)
    }
}

impl Drop for Printing {
    fn drop(&mut self) {
        self.group.kill();
        let _ = self.child.wait();
    }
}
