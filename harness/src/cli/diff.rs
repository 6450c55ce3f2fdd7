//! `shaderstat diff`: shows what a change did to the code of one shader.

use anyhow::Result;

use super::flags::TwoSides;
use super::one_shader;
use crate::output::{self, Status};
use crate::side::Config;
use crate::tasks::diff::{self, Inspector, Shown, View};

/// Show the code of one shader before and after a change
#[derive(clap::Args)]
#[command(after_help = "Example:\n  shaderstat diff blur.wgsl shaders --before sink-uniforms=off")]
pub struct Args {
    #[command(flatten)]
    shader: one_shader::Args,
    #[command(flatten)]
    sides: TwoSides,
    /// Show the code after the first pass at which the sides differ, not the final code
    #[arg(long)]
    first: bool,
    /// Show the code after the last run of this pass, not the final code
    #[arg(long, value_name = "PASS", conflicts_with = "first")]
    pass: Option<String>,
    /// Show even the lines that differ only in their registers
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

pub fn execute(args: Args, config: Config) -> Result<Status> {
    let session = args.shader.session(config)?;
    let experiment = args.shader.experiment(Some(&args.sides), &session)?;
    let shader = args.shader.with_code::<2>("diff", &experiment)?;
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
    let inspectors =
        (0..experiment.platforms.len()).map(|index| Inspector::start(&experiment.on(index)));
    let inspectors = inspectors.collect::<Result<Vec<_>>>()?;
    shader.print(|platform, jobs| diff::describe(&inspectors[platform], jobs, shown, view))
}
