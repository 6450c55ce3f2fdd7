//! Orders the instructions of each block, before registers are allocated.
//!
//! The source order is the starting point. If that needs more registers than the occupancy level
//! has, an order that puts pressure first replaces it when it is better. Then instructions move up
//! to hide latency, as far as spare registers allow. The fallback scheduler is the order that puts
//! pressure first, and nothing else.
//!
//! A target may instead take the order of `critical_path`, and leave pressure to the fallback.
//!
//! The other two are list schedulers, and the pair answers to the two modes of Goodman and Hsu, "Code
//! Scheduling and Register Allocation in Large Basic Blocks" (ICS 1988). They switch mode at each
//! instruction by the number of free registers, and rank by the critical path. Here the modes are
//! separate passes, the one for pressure works from the bottom, and both rank by the given order.

mod critical_path;
mod graph;
mod latency;
mod pressure;
mod sink_uniforms;
mod vectors;

use self::graph::Graph;
use self::vectors::Vectors;
use crate::ir::{Cfg, Inst, Liveness, Shader, ValueSet};
use crate::options::Switch;
use crate::pass::{Context, Pass};
use crate::target::Scheduler;

pub const PASSES: [Pass; 2] = [
    Pass::switched(Switch::Schedule, run),
    Pass::switched(Switch::SinkUniforms, sink_uniforms::run),
];

fn run(shader: &mut Shader, context: &Context) -> bool {
    let liveness = Liveness::new(shader, &Cfg::new(&shader.blocks));
    let mut live = ValueSet::new(shader.places);
    let mut by_value = vec![0; shader.places];
    for id in 0..shader.blocks.len() {
        if shader.blocks[id].insts.len() < 2 {
            continue;
        }
        let mut insts = std::mem::take(&mut shader.blocks[id].insts);
        liveness.at_end(shader, id, &mut live);
        let live_out = live.members().to_vec();
        let mut graph = Graph::new(&insts, shader, context.target, &mut by_value);
        if context.puts_pressure_first {
            let order = pressure::order(&insts, &graph, &live_out, &mut live);
            shader.blocks[id].insts = reordered(insts, &order);
            continue;
        }
        let mut profile = pressure::profile(insts.iter(), &live_out, &mut live);
        if context.target.scheduler == Scheduler::CriticalPath {
            let vectors = Vectors::new(&insts, shader, context.target);
            let block = critical_path::Block {
                insts: &insts,
                graph: &graph,
                vectors: &vectors,
                live_in: profile[0],
                live_out: &live_out,
            };
            let pipelines = context.options.is_on(Switch::Pipelining);
            let order =
                critical_path::order(&block, context.registers * 3 / 4, pipelines, &mut by_value);
            shader.blocks[id].insts = reordered(insts, &order);
            continue;
        }
        if pressure::peak(&profile) > context.registers {
            let order = pressure::order(&insts, &graph, &live_out, &mut live);
            let lower = pressure::profile(order.iter().map(|&at| &insts[at]), &live_out, &mut live);
            if pressure::peak(&lower) < pressure::peak(&profile) {
                (insts, profile) = (reordered(insts, &order), lower);
                graph = Graph::new(&insts, shader, context.target, &mut by_value);
            }
        }
        let order = latency::order(&insts, &graph, &profile, &live_out, &mut by_value, context);
        shader.blocks[id].insts = reordered(insts, &order);
    }
    true
}

fn reordered(insts: Vec<Inst>, order: &[usize]) -> Vec<Inst> {
    let mut insts: Vec<Option<Inst>> = insts.into_iter().map(Some).collect();
    order
        .iter()
        .map(|&at| insts[at].take().expect("an order names each instruction once"))
        .collect()
}
