//! Chooses the partners that complete a shader's pipeline.

use spirv::{BuiltIn, Decoration, ExecutionMode as Mode, ExecutionModel as Model};

use super::interface::{Interface, Varying, built_in_varying};
use super::partner::Partner;
use crate::vulkan::spirv::{Module, Scalar, Type};

/// Every device allows patches this large.
const MAX_PATCH_SIZE: u32 = 32;

pub fn partners(module: &Module, interface: &Interface) -> Vec<Partner> {
    let (inputs, outputs) = (&interface.inputs[..], &interface.outputs[..]);
    match module.model {
        Model::Fragment => vec![vertex(&with_position(inputs, interface))],
        Model::Geometry => vec![vertex(inputs), fragment(outputs)],
        Model::TessellationControl => {
            let evaluation = evaluation(module, outputs, interface);
            vec![vertex(inputs), evaluation, fragment(&[])]
        }
        Model::TessellationEvaluation => {
            let control = control(inputs, patch_size(module, interface));
            vec![vertex(&[]), control, fragment(outputs)]
        }
        Model::TaskEXT => vec![mesh(), fragment(&[])],
        _ => vec![fragment(outputs)],
    }
}

/// How many vertices a tessellation shader is given.
pub fn patch_size(module: &Module, interface: &Interface) -> u32 {
    let usual = match module.mode(Mode::OutputVertices) {
        Some(&[vertices]) => vertices,
        _ if module.mode(Mode::Quads).is_some() => 4,
        _ if module.mode(Mode::Isolines).is_some() => 2,
        _ => 3,
    };
    match module.model {
        // A control shader must make as many as the evaluation shader declares.
        Model::TessellationEvaluation if module.mode(Mode::OutputVertices).is_some() => usual,
        _ => usual.max(interface.vertices_read),
    }
    .clamp(1, MAX_PATCH_SIZE)
}

fn vertex(outputs: &[Varying]) -> Partner {
    Partner::new(Model::Vertex, &[], outputs)
}

fn control(outputs: &[Varying], vertices: u32) -> Partner {
    let levels = [(BuiltIn::TessLevelOuter, 4), (BuiltIn::TessLevelInner, 2)];
    let mut partner = Partner::new(Model::TessellationControl, &[], outputs);
    partner.outputs.extend(levels.map(|(built_in, count)| {
        let floats = Type::Array(Box::new(Type::Scalar(Scalar::FLOAT)), count);
        let mut levels = built_in_varying(built_in, floats);
        levels.decorations.insert(Decoration::Patch, 0);
        levels
    }));
    partner.vertices = vertices;
    partner.modes = vec![(Mode::OutputVertices, vec![vertices])];
    partner
}

fn evaluation(control: &Module, inputs: &[Varying], interface: &Interface) -> Partner {
    let outputs = with_position(&[], interface);
    let mut partner = Partner::new(Model::TessellationEvaluation, inputs, &outputs);
    if let Some(&[vertices]) = control.mode(Mode::OutputVertices) {
        partner.vertices = vertices.clamp(1, MAX_PATCH_SIZE);
    }
    // Either stage may choose each of these. Only quads use all of the tessellation levels.
    let choices: [&[Mode]; 3] = [
        &[Mode::Quads, Mode::Triangles, Mode::Isolines],
        &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd],
        &[Mode::VertexOrderCw, Mode::VertexOrderCcw],
    ];
    for modes in choices {
        let chosen = modes.iter().find(|&&mode| control.mode(mode).is_some());
        partner.modes.push((*chosen.unwrap_or(&modes[0]), Vec::new()));
    }
    partner
}

fn mesh() -> Partner {
    let mut partner = Partner::new(Model::MeshEXT, &[], &[]);
    partner.modes = vec![
        (Mode::LocalSize, vec![1, 1, 1]),
        (Mode::OutputVertices, vec![3]),
        (Mode::OutputPrimitivesEXT, vec![1]),
        (Mode::OutputTrianglesEXT, Vec::new()),
    ];
    partner
}

/// The rasteriser is what uses the built-in outputs.
fn fragment(outputs: &[Varying]) -> Partner {
    let mut inputs = outputs.to_vec();
    inputs.retain(|input| input.built_in().is_none());
    let colour = Varying {
        ty: Type::Vector(Scalar::FLOAT, 4),
        decorations: [(Decoration::Location, 0)].into(),
    };
    let mut partner = Partner::new(Model::Fragment, &inputs, &[colour]);
    partner.modes = vec![(Mode::OriginUpperLeft, Vec::new())];
    partner
}

/// Adds what the last stage before the rasteriser must write.
fn with_position(outputs: &[Varying], interface: &Interface) -> Vec<Varying> {
    let mut outputs = outputs.to_vec();
    outputs.push(built_in_varying(BuiltIn::Position, Type::Vector(Scalar::FLOAT, 4)));
    if interface.built_ins.contains(&BuiltIn::PointCoord) {
        outputs.push(built_in_varying(BuiltIn::PointSize, Type::Scalar(Scalar::FLOAT)));
    }
    outputs
}
