//! `shaderstat diff`: shows what a change did to the code of one shader.

use anyhow::{Context, Result, ensure};
use shaderstat_common::Stage;

use super::one_shader::{OneShader, not_for_one_shader};
use crate::backend::Job;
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
    for spec in &specs {
        ensure!(
            spec.compiles() && !session.options.plan(spec)?.definition.is_command(),
            "diff needs the code, which saved results and commands do not give"
        );
    }
    let sides = OneShader::sides(&session, specs)?;
    let backends =
        [0, 1].map(|index| &*sides[index].compiler().expect("both sides compile").backend);
    ensure!(
        backends[0].unit() == backends[1].unit(),
        "diff needs two compilers that take the same jobs"
    );

    let shown = match &args.pass {
        Some(name) => Shown::Pass(name),
        None if args.first => Shown::FirstDifference,
        None => Shown::FinalCode,
    };
    let view = View {
        context: (!args.full).then_some(args.context.into()),
        exact: args.exact,
        colour: output::wants_colour(),
    };
    let describe = |job: Job| {
        let title = match job.shaders {
            [only] if !job.is_pipeline() => {
                format!("{}, {} shader", job.name(), only.stage().map_or("", Stage::name))
            }
            _ => job.name().into_owned(),
        };
        let text = diff::describe(job, backends, session.options.limits, shown, view);
        text.map(|text| format!("{title}\n{text}")).context(title)
    };
    // One stage of a file may have nothing to show, while the others do.
    let (sections, mut errors): (Vec<_>, Vec<_>) =
        backends[0].unit().jobs(&shaders)?.into_iter().map(describe).partition(Result::is_ok);
    let sections: Vec<String> = sections.into_iter().flatten().collect();
    if sections.is_empty() {
        errors.remove(0)?;
    }
    for error in errors.into_iter().filter_map(Result::err) {
        output::note!("note: {error:#}");
    }
    output::write(None, |out| out.write_all(sections.join("\n").as_bytes()))?;
    Ok(Status::Done)
}
