//! The compiler alone, speaking the worker protocol on its standard streams.

use std::io;

fn main() -> io::Result<()> {
    let replies = shaderstat_common::worker::take_stdout()?;
    shaderstat_compiler::worker::serve(io::stdin().lock(), replies)
}
