//! The order of the steps, from the IR that was read to final code.

use crate::error::Result;
use crate::ir::Shader;
use crate::pass::{Context, Pass};
use crate::statistics::Program;
use crate::{allocate, emit, lower, opt, schedule};

/// Final code, and what the allocator made it from.
pub struct Output {
    pub scheduled: Shader,
    pub program: Program,
}

pub fn run(mut shader: Shader, context: &Context) -> Result<Output> {
    context.check(&shader);
    opt::settle(&mut shader, context);
    opt::unroll_loops(&mut shader, context);
    if lower::EXPAND.run(&mut shader, context) {
        run_all(&lower::CLEAN_UP, &mut shader, context);
    }
    run_all(&lower::PASSES, &mut shader, context);
    // Each attempt starts from the same lowered code, and only the last may spill.
    let levels = context.target.occupancy;
    for (index, level) in levels.iter().enumerate() {
        let context = Context { registers: level.registers.min(context.registers), ..*context };
        let mut scheduled = shader.clone();
        run_all(&schedule::PASSES, &mut scheduled, &context);
        if let Some(mut code) = allocate::allocate(&scheduled, &context, index + 1 == levels.len())?
        {
            emit::finish(&mut code, &context);
            let program = Program { code, target: context.target, threads: level.threads };
            return Ok(Output { scheduled, program });
        }
    }
    unreachable!("an attempt that may spill does not give up")
}

fn run_all(passes: &[Pass], shader: &mut Shader, context: &Context) {
    for pass in passes {
        pass.run(shader, context);
    }
}
