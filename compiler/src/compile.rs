//! The two ways into the compiler: with verification, and without.

use std::sync::Arc;

use crate::compiled::Compiled;
use crate::error::Error;
use crate::ir::{Shader, Stage};
use crate::link::{self, Side};
use crate::options::{Options, Switch};
use crate::pass::{self, Context};
use crate::read::{self, Reading};
use crate::source::Source;
use crate::split::{self, Part};
use crate::verify::Verification;
use crate::{pipeline, trace};

/// A shader that is read and linked.
struct Input {
    shader: Shader,
    /// Decided before linking, so that a varying shader that is left empty keeps its row.
    parts: &'static [Part],
    lines: Arc<[String]>,
}

/// Compiles a shader into each variant that the target keeps. The same input gives the same code.
pub fn compile(source: &Source, options: &Options) -> Result<Vec<Compiled>, Error> {
    let context = Context::new(options, false);
    let Input { shader, parts, lines } = prepare(source, &context)?;
    let outputs = pipeline::run_parts(shader, parts, &context)?;
    Ok(outputs.into_iter().map(|output| Compiled::new(output, lines.clone())).collect())
}

/// Compiles as [`compile`] does, validating the IR after every pass, and checks each variant
/// against the unoptimised shader.
pub fn verify(source: &Source, options: &Options) -> Result<Vec<(Compiled, Verification)>, Error> {
    let context = Context::new(options, true);
    let Input { shader, parts, lines } = prepare(source, &context)?;
    let outputs = pipeline::run_parts(shader.clone(), parts, &context)?;
    let verified = outputs.into_iter().map(|output| (output.verify(&shader), output));
    Ok(verified.map(|(proof, output)| (Compiled::new(output, lines.clone()), proof)).collect())
}

fn prepare(source: &Source, context: &Context) -> Result<Input, Error> {
    pass::enter("read");
    let mut own = read::read(source, context.target)?;
    trace::record("read", &own.shader);
    let parts = split::parts(&own.shader, context.options);
    if let Some(partner) = source.partner {
        if context.options.is_on(Switch::LinkStages)
            && let Some(plan) = trace::paused(|| plan(&own, partner, source.links_by_name, context))
        {
            pass::enter("link-stages");
            plan.apply(&mut own.shader);
        }
        trace::record("link-stages", &own.shader);
    }
    Ok(Input { shader: own.shader, parts, lines: own.lines.into() })
}

/// A partner that cannot be read fails in its own row, and leaves this stage unlinked.
fn plan(own: &Reading, partner: &Source, by_name: bool, context: &Context) -> Option<link::Plan> {
    let other = read::read(partner, context.target).ok()?;
    let [vertex, fragment] = match (own.shader.stage, other.shader.stage) {
        (Stage::Vertex, Stage::Fragment) => [own, &other],
        (Stage::Fragment, Stage::Vertex) => [&other, own],
        _ => return None,
    }
    .map(|stage| Side { shader: &stage.shader, interface: &stage.interface });
    link::plan(&vertex, &fragment, by_name, context)
}
