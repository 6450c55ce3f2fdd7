//! The worker's end of the protocol.

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::os::fd::AsFd;

pub use rustix::time::ClockId;
use serde::de::DeserializeOwned;

use crate::protocol::{Greeting, Hello, Refusal, Reply, Request, VERSION, line};

/// A compiler that answers requests.
pub trait Worker: Sized {
    /// Takes the side's settings, or says why not.
    fn start(hello: &Hello) -> Result<(Self, Greeting), Refusal>;

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply;
}

/// Answers the greeting, then each request until the input ends.
pub fn serve<W: Worker>(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut send = |line: Vec<u8>| output.write_all(&line).and_then(|()| output.flush());
    let Some(hello) = receive(&mut input)? else { return Ok(()) };
    let (worker, greeting) = match W::start(&hello) {
        Ok((worker, greeting)) => (Some(worker), greeting),
        Err(Refusal { reason, missing }) => {
            (None, Greeting { error: Some(reason), missing, ..Greeting::default() })
        }
    };
    send(line(&Greeting { protocol: VERSION, queues: worker.is_some(), ..greeting }))?;
    let Some(mut worker) = worker else { return Ok(()) };
    while let Some(request) = receive::<Request>(&mut input)? {
        let mut bytes = Vec::new();
        if input.by_ref().take(request.size).read_to_end(&mut bytes)? as u64 != request.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        send(line(&worker.reply(&request, &bytes)))?;
    }
    Ok(())
}

fn receive<Message: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let line = input.lines().next().transpose()?;
    Ok(line.map(|line| serde_json::from_str(&line)).transpose()?)
}

/// Takes standard output for the replies. A stray `println!` then goes to standard error.
pub fn take_stdout() -> io::Result<File> {
    let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(replies)
}

pub fn nanoseconds(clock: ClockId) -> u64 {
    let time = rustix::time::clock_gettime(clock);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// What a caught panic said.
pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> &str {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    formatted.or(panic.downcast_ref().copied()).unwrap_or("no message")
}
