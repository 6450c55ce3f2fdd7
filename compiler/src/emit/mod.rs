//! The steps that turn allocated code into final code.

mod uniform_table;
mod waits;

use crate::ir::{Reg, Shader};
use crate::pass::{Context, enter};

type Step = fn(&mut Shader<Reg>, &Context);

/// Anything that moves or removes requests belongs before `waits`.
const STEPS: [(&str, Step); 2] =
    [("waits", waits::insert), ("uniform-table", uniform_table::lay_out)];

pub fn finish(code: &mut Shader<Reg>, context: &Context) {
    for (name, step) in STEPS {
        enter(name);
        step(code, context);
    }
}
