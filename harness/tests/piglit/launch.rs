//! Runs the vertices of a draw and the workgroups of a dispatch, a few lanes at a time.

use shaderstat_compiler::simulator::{LANES, Slot};
use spirv::{BuiltIn, StorageClass};

use crate::{
    Outcome,
    player::Loaded,
    raster::Corner,
    reflect::Port,
    script::{Script, Vertex},
    skip,
    stage::{Memory, Stage, built_in},
};

pub fn vertices(
    script: &Script,
    Loaded { stage, uniforms }: &Loaded,
    fragment: &Stage,
    vertices: &[Vertex],
    storage: &mut Memory,
) -> Outcome<Vec<Corner>> {
    let source = |input| Some((input, producer(script, stage, input)?));
    let links: Vec<(&Port, &Port)> = fragment.inputs.iter().filter_map(source).collect();
    let mut corners = Vec::new();
    for batch in vertices.chunks(LANES) {
        let input = |port: &Port, lane: usize| match built_in(port) {
            Some(BuiltIn::VertexIndex) => (corners.len() + lane) as u32,
            Some(_) => 0,
            None => attribute(&batch[lane], port),
        };
        let results = stage.run(batch.len(), input, uniforms, storage)?;
        for lane in 0..batch.len() {
            let word = |slot| results.outputs.get(&(slot, lane)).copied().unwrap_or(0);
            let position = [0, 1, 2, 3].map(|at| word(Slot::BuiltIn(BuiltIn::Position as u32, at)));
            let varyings = links
                .iter()
                .map(|(input, output)| (input.slot, varying(output, word(output.slot))));
            corners.push(Corner::new(
                position.map(f32::from_bits),
                script.size,
                varyings.collect(),
            )?);
        }
        storage.extend(results.stores);
    }
    Ok(corners)
}

/// OpenGL clamps the colours of a vertex.
fn varying(output: &Port, bits: u32) -> u32 {
    match output.name.as_str() {
        "gl_FrontColor" | "gl_FrontSecondaryColor" => {
            f32::from_bits(bits).clamp(0.0, 1.0).to_bits()
        }
        _ => bits,
    }
}

/// Each stage is translated alone, so only locations that the test chose mean anything.
fn producer<'a>(script: &Script, vertex: &'a Stage, input: &Port) -> Option<&'a Port> {
    let name = match input.name.as_str() {
        "gl_Color" => "gl_FrontColor",
        "gl_SecondaryColor" => "gl_FrontSecondaryColor",
        name => name,
    };
    let outputs = || vertex.outputs.iter();
    let by_name = outputs().find(|port| port.name == name && port.component == input.component);
    by_name.or_else(|| outputs().find(|port| script.has_locations && port.slot == input.slot))
}

fn attribute(vertex: &Vertex, port: &Port) -> u32 {
    // In OpenGL the position is also the first of the other attributes.
    let is_position = port.name == "gl_Vertex" || matches!(port.slot, Slot::Location(0, _));
    let words = vertex.get(&port.name).or(vertex.get("piglit_vertex").filter(|_| is_position));
    match words.and_then(|words| words.get(port.component as usize)) {
        Some(&word) => word,
        None if port.component < 3 && port.name != "gl_Color" => 0,
        None if port.is_float => 1_f32.to_bits(),
        None => 1,
    }
}

pub fn workgroups(
    Loaded { stage, uniforms }: &Loaded,
    groups: [u32; 3],
    storage: &mut Memory,
) -> Outcome {
    let size = stage.module.local_size;
    let invocations: u32 = size.iter().product();
    let shares = stage.module.variables.iter().any(|it| it.1 == StorageClass::Workgroup);
    if shares && invocations > LANES as u32 {
        return skip("runner: shared memory in a workgroup of more than 8");
    }
    let along = |index: u32, [x, y, _]: [u32; 3]| [index % x, index / x % y, index / x / y];
    for group in (0..groups.iter().product()).map(|index| along(index, groups)) {
        for first in (0..invocations).step_by(LANES) {
            let input = |port: &Port, lane: usize| {
                let (index, axis) = (first + lane as u32, port.component as usize);
                let local = along(index, size)[axis];
                match built_in(port) {
                    Some(BuiltIn::NumWorkgroups) => groups[axis],
                    Some(BuiltIn::WorkgroupId) => group[axis],
                    Some(BuiltIn::LocalInvocationId) => local,
                    Some(BuiltIn::LocalInvocationIndex) => index,
                    _ => group[axis] * size[axis] + local,
                }
            };
            let lanes = LANES.min((invocations - first) as usize);
            storage.extend(stage.run(lanes, input, uniforms, storage)?.stores);
        }
    }
    Ok(())
}
