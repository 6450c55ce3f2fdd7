//! Reads a child's output without waiting for it.

use std::io::{self, ErrorKind, Read};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags};

/// A pipe from the child, and what has come through it.
pub struct OutputPipe<Pipe> {
    pipe: Pipe,
    pub bytes: Vec<u8>,
    pub closed: bool,
}

impl<Pipe: Read + AsFd> OutputPipe<Pipe> {
    /// Enough to empty a full pipe, and little enough that a flood cannot delay the checks.
    const BYTES_AT_ONCE: u64 = 1 << 20;

    pub fn new(pipe: Pipe) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok(Self { pipe, bytes: Vec::new(), closed: false })
    }

    pub fn poll(&self) -> Option<PollFd<'_>> {
        (!self.closed).then(|| PollFd::new(&self.pipe, PollFlags::IN))
    }

    pub fn read_some(&mut self) -> io::Result<()> {
        let mut pipe = self.pipe.by_ref().take(Self::BYTES_AT_ONCE);
        match pipe.read_to_end(&mut self.bytes) {
            Ok(_) => self.closed = pipe.limit() > 0,
            Err(error) if error.kind() == ErrorKind::WouldBlock => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn keep_last(&mut self, count: usize) {
        self.bytes.drain(..self.bytes.len().saturating_sub(count));
    }
}
