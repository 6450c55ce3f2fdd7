//! Reads a child's output without waiting for it.

use std::io::{self, ErrorKind, Read};

/// A pipe from the child, and what has come through it.
pub struct Inflow<Pipe> {
    pub pipe: Pipe,
    pub bytes: Vec<u8>,
    pub closed: bool,
}

impl<Pipe: Read> Inflow<Pipe> {
    /// Enough to empty a full pipe, and little enough that a flood cannot put off the checks.
    const BYTES_AT_ONCE: u64 = 1 << 20;

    pub fn new(pipe: Pipe) -> Self {
        Self { pipe, bytes: Vec::new(), closed: false }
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
}
