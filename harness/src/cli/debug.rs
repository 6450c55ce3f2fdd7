//! `shaderstat debug`: compiles one shader in one foreground process, under a tool.

use std::ffi::OsString;

use anyhow::{Result, ensure};

use super::one_shader;
use crate::output::Status;
use crate::side::{Config, Probe};
use crate::tasks::debug;
use crate::tasks::one_shader::OneShader;

/// Compile one shader under gdb, valgrind, perf or rr
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat debug blur.shader_test shaders --target freedreno:750 -- gdb --args"
)]
pub struct Args {
    #[command(flatten)]
    shader: one_shader::Args,
    /// The tool and its arguments. Without one, the line that starts the compiler is printed
    #[arg(last = true, value_name = "COMMAND")]
    tool: Vec<OsString>,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let session = args.shader.session(config)?;
    let experiment = args.shader.experiment(None, &session)?;
    ensure!(experiment.platforms.len() == 1, "give one --target");
    ensure!(experiment.compiles_with(|_| true), "debug needs a compiler, not saved results");
    // A crash may come from the validator.
    let probe = Probe { validates: true, ..Probe::default() };
    debug::run(&OneShader::start(&args.shader.name, &experiment, probe)?, &args.tool)
}
