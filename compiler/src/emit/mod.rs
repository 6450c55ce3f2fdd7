//! The steps that turn allocated code into final code.

mod delay_slots;
mod merge;
mod order;
pub mod scratch;
mod uniform_stream;
mod waits;
mod word;

use crate::allocate::accumulators;
use crate::ir::{Reg, Shader};
use crate::pass::{Context, enter};

type Step = (&'static str, fn(&mut Shader<Reg>, &Context));

/// These keep the order of all but copies, so the symbolic checker runs on their result.
pub const IN_PLACE: [Step; 2] = [("waits", waits::insert), ("accumulators", accumulators::assign)];
pub const ENCODING: [Step; 2] =
    [("merge-instructions", merge::run), ("uniform-stream", uniform_stream::lay_out)];

pub fn run(steps: &[Step], code: &mut Shader<Reg>, context: &Context) {
    for (name, step) in steps {
        enter(name);
        step(code, context);
        crate::trace::record(name, code);
    }
}
