//! `shaderstat show`: lists the code of one shader, and where its registers go.

use anyhow::{Context, Result};

use super::flags;
use super::one_shader::{check_gives_code, not_for_one_shader, print_jobs, session_for};
use crate::output::Status;
use crate::tasks::diff;

/// List the code of one shader, with its live registers and source lines
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat show blur.wgsl shaders --target bifrost",
    mut_arg("filters", not_for_one_shader),
    mut_arg("only_affected", not_for_one_shader),
    mut_arg("shard", not_for_one_shader),
    mut_arg("verify", not_for_one_shader),
    mut_arg("jobs", |jobs| jobs.hide(true))
)]
pub struct Args {
    /// The shader's name as reports print it, or the end of that name
    name: String,
    /// The GPU to compile for; short for --set target=TARGET
    #[arg(long)]
    target: Option<String>,
    #[command(flatten)]
    flags: flags::Flags,
}

pub fn execute(mut args: Args) -> Result<Status> {
    args.flags.announce_mesa(args.target.as_slice(), &[]);
    let spec = args.flags.spec(args.target.as_deref(), &[])?;
    let mut session = session_for(&args.name, &mut args.flags)?;
    session.options.wants_code = true;
    let shaders = diff::find(&session.shaders(), &args.name)?;
    check_gives_code("show", &spec, &session)?;
    let sides = session.options.sides(vec![(None, spec)])?;
    let backend = &*sides[0].compiler().context("the side does not compile")?.backend;
    print_jobs(backend.unit().jobs(&shaders)?, |job| {
        diff::show(job, backend, session.options.limits)
    })
}
