//! This program as a worker, with the compiler that is linked into it.

use std::fs::File;
use std::io::{self, BufReader, LineWriter, Stdin};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// The worker's side of the protocol: it answers requests until they end.
pub type Serve = fn(BufReader<Stdin>, LineWriter<File>) -> io::Result<()>;

/// The hidden command that makes this program a worker.
pub const COMMAND: &str = "worker";

/// How to start this program as a worker.
pub fn command() -> io::Result<Command> {
    // People rebuild while a run goes on. This link still leads to the program that is running,
    // so a worker that is started late is the same compiler as the first.
    let mut command = if cfg!(target_os = "linux") {
        Command::new("/proc/self/exe")
    } else {
        Command::new(std::env::current_exe()?)
    };
    command.arg0("shaderstat").arg(COMMAND);
    Ok(command)
}

/// Serves the harness on standard input and output.
pub fn work(serve: Serve) -> io::Result<()> {
    // Otherwise `top` would show it as `exe`.
    #[cfg(target_os = "linux")]
    rustix::thread::set_name(c"shaderstat")?;
    // A `println!` left in a pass goes to standard error, clear of the replies.
    let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    serve(BufReader::with_capacity(1 << 16, io::stdin()), LineWriter::new(replies))
}
