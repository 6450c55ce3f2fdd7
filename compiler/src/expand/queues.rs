//! Passes the words of a request through queues, one instruction for each.
//!
//! Results are received when one of them is first needed, when the queue would overflow, and at the
//! end of the block. Threads share the queue, so each has more of it when there are fewer.

use crate::ir::{Emitter, Inst, Op, Shader, Unit, Value};
use crate::options::Switch;
use crate::pass::Context;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    let Some(words) = context.target.result_queue else { return false };
    let pipelines = context.options.is_on(Switch::Pipelining);
    let capacity = if pipelines { words / context.threads as usize } else { 0 };
    let code = Emitter::new(shader.places);
    // An instruction for each result that is still in the queue.
    let mut queued: Vec<Inst> = Vec::new();
    for block in &mut shader.blocks {
        for mut inst in std::mem::take(&mut block.insts) {
            let is_queued = |value: Value| queued.iter().any(|receive| receive.dests[0] == value);
            let overflows = inst.awaits_results() && queued.len() + inst.dests.len() > capacity;
            if overflows || inst.reads().any(is_queued) {
                queued.drain(..).for_each(|receive| code.push(receive));
            }
            code.set_line(inst.line);
            let is_texture = inst.op.unit() == Unit::Texture;
            let first = inst.srcs.len() - inst.sent_words();
            inst.srcs[first..].iter_mut().for_each(|src| *src = code.unary(Op::Send, *src));
            // One word names the texture, and another the sampler.
            (0..2 * usize::from(is_texture))
                .for_each(|_| code.push(Inst::new(Op::Configure, &[], &[])));
            for dest in inst.dests.iter_mut().filter(|_| inst.op.is_request()) {
                let result = std::mem::replace(dest, code.new_value());
                let receive = Inst::new(Op::Receive, &[result], &[(*dest).into()]);
                queued.push(Inst { line: inst.line, ..receive });
            }
            code.push(inst);
        }
        queued.drain(..).for_each(|receive| code.push(receive));
        block.insts = code.take();
    }
    shader.places = code.value_count();
    true
}
