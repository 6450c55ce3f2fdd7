//! The compiler alone, speaking the worker protocol on its standard streams.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;

fn main() -> io::Result<()> {
    // A `println!` left in a pass goes to standard error, clear of the replies.
    let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    rustix::stdio::dup2_stdout(io::stderr())?;
    shaderstat_compiler::worker::serve(io::stdin().lock(), replies)
}
