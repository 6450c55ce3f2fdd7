//! This program as the translator of one WGSL shader, so that source which overflows naga's stack
//! or memory costs only its own row.

use std::io;

use anyhow::Result;
use shaderstat_corpora::{Options, serve_translation};

use crate::Status;
use crate::worker::builtin;

/// The hidden command that makes this program a translator.
pub const COMMAND: &str = "translate";

/// The options for a corpus whose shaders will be loaded.
pub fn options() -> Result<Options> {
    let mut options = Options::default();
    options.helper = vec![builtin::command()?.get_program().into(), COMMAND.into()];
    Ok(options)
}

pub fn serve() -> Result<Status> {
    serve_translation(io::stdin().lock(), io::stdout().lock())?;
    Ok(Status::Done)
}
