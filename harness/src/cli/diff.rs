//! `shaderstat diff`: shows what a change did to the code of one shader.

use anyhow::{Context, Result};

use super::one_shader::{OneShader, check_gives_code, not_for_one_shader, print_jobs};
use crate::output::{self, Status};
use crate::tasks::diff::{self, Shown, View};

/// Show the code of one shader before and after a change
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat diff blur.wgsl shaders --before sink-uniforms=off",
    mut_arg("verify", not_for_one_shader)
)]
pub struct Args {
    #[command(flatten)]
    shader: OneShader,
    /// Show the code after the first pass at which the sides differ, not the final code
    #[arg(long)]
    first: bool,
    /// Show the code after the last run of this pass, not the final code
    #[arg(long, value_name = "PASS", conflicts_with = "first")]
    pass: Option<String>,
    /// Also show the lines that differ only in their registers
    #[arg(long)]
    exact: bool,
    /// Show the live registers and the source line beside each instruction
    #[arg(long, conflicts_with_all = ["first", "pass"])]
    live: bool,
    /// Show this many unchanged lines around each change
    #[arg(short = 'U', long, value_name = "LINES", default_value = "3")]
    context: u16,
    /// Show all of the code, even if none of it changed
    #[arg(long, conflicts_with = "context")]
    full: bool,
}

pub fn execute(mut args: Args) -> Result<Status> {
    let (mut session, specs) = args.shader.open()?;
    session.options.wants_code = true;
    let shaders = args.shader.find(&session)?;
    specs.iter().try_for_each(|spec| check_gives_code("diff", spec, &session))?;
    let sides = OneShader::sides(&session, specs)?;
    let backends =
        [0, 1].map(|index| &*sides[index].compiler().expect("both sides compile").backend);
    let unit = backends[0].unit().shared_with(backends[1].unit());
    let unit = unit.context("diff needs two compilers that take the same jobs")?;

    let shown = match &args.pass {
        Some(name) => Shown::Pass(name),
        None if args.first => Shown::FirstDifference,
        None => Shown::FinalCode,
    };
    let view = View {
        context: (!args.full).then_some(args.context.into()),
        exact: args.exact,
        live: args.live,
        colour: output::wants_colour(),
    };
    let describe = |job| diff::describe(job, backends, session.options.limits, shown, view);
    print_jobs(unit.jobs(&shaders)?, describe)
}
