//! A small shader that feeds another's inputs, or uses its outputs.

use spirv::{
    BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel as Model, Op, StorageClass,
};

use super::interface::Varying;
use super::mixer::{Mixer, UNSIGNED};
use crate::vulkan::spirv::{Builder, Id, Number, Scalar, Type};

pub struct Partner {
    pub model: Model,
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// The size of the patch that a control shader makes, or an evaluation shader reads.
    pub vertices: u32,
}

impl Partner {
    pub fn new(model: Model, inputs: &[Varying], outputs: &[Varying]) -> Self {
        Self {
            model,
            inputs: inputs.to_vec(),
            outputs: outputs.to_vec(),
            modes: Vec::new(),
            vertices: 1,
        }
    }

    pub fn build(&self) -> Vec<u32> {
        let mut code = Mixer::default();
        self.declare(&mut code.builder);
        let seed = code.seed(self.model);
        for input in &self.inputs {
            let mut input = input.clone();
            if self.model == Model::Fragment {
                flatten_integers(&mut input);
            }
            let pointer = self.pointer(&mut code, StorageClass::Input, &input, seed);
            let value = code.compute(Op::Load, &input.ty, &[pointer]);
            code.mix(value, &input.ty);
        }
        for output in &self.outputs {
            let pointer = self.pointer(&mut code, StorageClass::Output, output, seed);
            let value = code.distinct_value(&output.ty);
            code.builder.emit(Op::Store, None, &[pointer, value]);
        }
        if self.model == Model::MeshEXT {
            let none = code.builder.constant(0);
            code.builder.emit(Op::SetMeshOutputsEXT, None, &[none, none]);
        }
        code.builder.finish(self.model)
    }

    /// Declares the modes and capabilities.
    fn declare(&self, builder: &mut Builder) {
        for (mode, operands) in &self.modes {
            builder.mode(*mode, operands);
        }
        builder.capabilities.insert(match self.model {
            Model::TessellationControl | Model::TessellationEvaluation => Capability::Tessellation,
            Model::MeshEXT => Capability::MeshShadingEXT,
            _ => Capability::Shader,
        });
        for varying in self.inputs.iter().chain(&self.outputs) {
            builder.capabilities.extend(capabilities(varying, self.model));
        }
    }

    /// Declares a varying, and points at this invocation's part of it.
    fn pointer(&self, code: &mut Mixer, storage: StorageClass, varying: &Varying, seed: Id) -> Id {
        let is_per_vertex = !varying.has(Decoration::Patch);
        let vertex = match (self.model, storage) {
            (Model::TessellationControl, StorageClass::Output) if is_per_vertex => seed,
            (Model::TessellationEvaluation, StorageClass::Input) if is_per_vertex => {
                let vertices = code.builder.constant(self.vertices);
                code.compute(Op::UMod, &UNSIGNED, &[seed, vertices])
            }
            _ => return code.builder.variable(storage, &varying.ty, &varying.decorations),
        };
        let patch = Type::Array(Box::new(varying.ty.clone()), self.vertices);
        let variable = code.builder.variable(storage, &patch, &varying.decorations);
        let pointer = code.builder.pointer_id(storage, &varying.ty);
        code.builder.emit(Op::AccessChain, Some(pointer), &[variable, vertex])
    }
}

/// Integers and doubles cannot be interpolated, and only a fragment shader has to say so.
fn flatten_integers(input: &mut Varying) {
    let is_smooth = |scalar: &Scalar| scalar.number == Number::Float && scalar.bits < 64;
    if let Type::Struct { members, is_block: true } = &mut input.ty {
        members.iter_mut().for_each(flatten_integers);
    } else if !input.ty.scalars().iter().all(is_smooth) {
        input.decorations.remove(&Decoration::NoPerspective);
        input.decorations.insert(Decoration::Flat, 0);
    }
}

fn capabilities(varying: &Varying, model: Model) -> Vec<Capability> {
    use Capability::*;
    let mut needed = match varying.built_in() {
        Some(BuiltIn::ClipDistance) => vec![ClipDistance],
        Some(BuiltIn::CullDistance) => vec![CullDistance],
        Some(BuiltIn::Layer) => vec![ShaderViewportIndexLayerEXT],
        Some(BuiltIn::ViewportIndex) => vec![ShaderViewportIndexLayerEXT, MultiViewport],
        Some(BuiltIn::PointSize) if model != Model::Vertex => vec![TessellationPointSize],
        _ => Vec::new(),
    };
    if varying.has(Decoration::PerPrimitiveEXT) {
        needed.push(MeshShadingEXT);
    }
    for scalar in varying.ty.scalars() {
        needed.extend_from_slice(match (scalar.number, scalar.bits) {
            (Number::Float, 16) => &[Float16, StorageInputOutput16],
            (_, 16) => &[Int16, StorageInputOutput16],
            (Number::Float, 64) => &[Float64],
            (_, 64) => &[Int64],
            _ => &[],
        });
    }
    needed
}
