//! `shaderstat show`: lists the code of one shader, and where its registers go.

use anyhow::Result;

use super::one_shader;
use crate::output::Status;
use crate::side::Config;
use crate::tasks::diff;

/// List the code of one shader, with its live registers and source lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat show blur.wgsl shaders --target bifrost")]
pub struct Args {
    #[command(flatten)]
    shader: one_shader::Args,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let session = args.shader.session(config)?;
    let shader = args.shader.with_code("show", &args.shader.experiment(None, &session)?)?;
    shader.print(|platform, [job]| {
        diff::show(job, shader.backends(platform)[0], session.launcher.limits)
    })
}
