//! The state of a graphics pipeline around its shaders.

use std::collections::BTreeMap;

use ash::vk::{Format, PrimitiveTopology};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode as Mode, ExecutionModel as Model};

use super::interface::{Interface, Varying};
use super::stages::patch_size;
use crate::problem::{Problem, Result};
use crate::vulkan::spirv::{Module, Number, Scalar, Type};

pub struct FixedFunction {
    /// The format and size in bytes of each vertex attribute, by location.
    pub attributes: BTreeMap<u32, (Format, u32)>,
    pub topology: PrimitiveTopology,
    /// It matters only to tessellation.
    pub patch_size: u32,
    /// The format of each colour attachment, by location.
    pub colours: BTreeMap<u32, Format>,
    /// Whether blending takes a second colour, which is otherwise dropped.
    pub is_dual_source: bool,
    /// With one sample, drivers put the centre of the pixel in place of any other position.
    pub is_multisampled: bool,
    /// With one view, the view's index is a constant.
    pub is_multiview: bool,
}

impl FixedFunction {
    pub fn new(module: &Module, interface: &Interface) -> Result<Self> {
        let uses = |built_in| interface.built_ins.contains(&built_in);
        let mut state = Self {
            attributes: BTreeMap::new(),
            topology: topology(module, interface),
            patch_size: patch_size(module, interface),
            colours: BTreeMap::from([(0, Format::R32G32B32A32_SFLOAT)]),
            is_dual_source: false,
            is_multisampled: false,
            is_multiview: uses(BuiltIn::ViewIndex),
        };
        if module.model == Model::Vertex {
            state.attributes = slots(&interface.inputs)
                .into_iter()
                .map(|(location, (scalar, count))| (location, attribute(scalar, count)))
                .collect();
        }
        if module.model == Model::Fragment {
            if interface.inputs.iter().any(|input| input.has(Decoration::PerPrimitiveEXT)) {
                return Err(Problem::unsupported("inputs that only a mesh shader can give"));
            }
            state.is_dual_source = interface
                .outputs
                .iter()
                .any(|output| output.decorations.get(&Decoration::Index) == Some(&1));
            state.colours = slots(&interface.outputs)
                .into_iter()
                .map(|(location, (scalar, _))| (location, colour(scalar, state.is_dual_source)))
                .collect();
            state.is_multisampled = interface.is_off_centre
                || [BuiltIn::SampleId, BuiltIn::SamplePosition, BuiltIn::SampleMask]
                    .into_iter()
                    .any(uses)
                || module.capabilities.contains(&Capability::InterpolationFunction);
        }
        Ok(state)
    }
}

fn topology(module: &Module, interface: &Interface) -> PrimitiveTopology {
    let uses = |built_in| interface.built_ins.contains(&built_in);
    let has = |mode| module.mode(mode).is_some();
    match module.model {
        Model::TessellationControl | Model::TessellationEvaluation => PrimitiveTopology::PATCH_LIST,
        // Only points have a size, or coordinates of their own.
        Model::Vertex if uses(BuiltIn::PointSize) => PrimitiveTopology::POINT_LIST,
        _ if uses(BuiltIn::PointCoord) || has(Mode::InputPoints) => PrimitiveTopology::POINT_LIST,
        _ if has(Mode::InputLines) => PrimitiveTopology::LINE_LIST,
        _ if has(Mode::InputLinesAdjacency) => PrimitiveTopology::LINE_LIST_WITH_ADJACENCY,
        _ if has(Mode::InputTrianglesAdjacency) => PrimitiveTopology::TRIANGLE_LIST_WITH_ADJACENCY,
        _ => PrimitiveTopology::TRIANGLE_LIST,
    }
}

/// The scalar type at each location, and how many of its components are taken.
type Slots = BTreeMap<u32, (Scalar, u32)>;

fn slots(varyings: &[Varying]) -> Slots {
    let mut slots = Slots::new();
    for varying in varyings.iter().filter(|varying| varying.built_in().is_none()) {
        place_varying(varying, &mut 0, &mut slots);
    }
    slots
}

fn place_varying(varying: &Varying, location: &mut u32, slots: &mut Slots) {
    let number = |decoration| varying.decorations.get(&decoration).copied();
    *location = number(Decoration::Location).unwrap_or(*location);
    place(&varying.ty, number(Decoration::Component).unwrap_or(0), location, slots);
}

fn place(ty: &Type, component: u32, location: &mut u32, slots: &mut Slots) {
    let (scalar, count) = match ty {
        Type::Scalar(scalar) => (*scalar, 1),
        Type::Vector(scalar, count) => (*scalar, *count),
        Type::Struct { members, .. } => {
            return members.iter().for_each(|member| place_varying(member, location, slots));
        }
        _ => return ty.parts().iter().for_each(|part| place(part, component, location, slots)),
    };
    let words = scalar.bits.div_ceil(32);
    let taken = &mut slots.entry(*location).or_insert((scalar, 0)).1;
    *taken = (component / words).saturating_add(count).clamp(*taken, 4);
    *location = location.saturating_add((count * words).div_ceil(4));
}

fn attribute(scalar: Scalar, count: u32) -> (Format, u32) {
    let bytes = scalar.bits.max(32) / 8 * count;
    let first = if scalar.bits == 64 { Format::R64_UINT } else { Format::R32_UINT };
    (nth_format(first, scalar.number, count), bytes)
}

/// Full precision, so that a driver cannot narrow the arithmetic. Devices need not blend it.
fn colour(scalar: Scalar, is_blended: bool) -> Format {
    match scalar.number {
        Number::Float if is_blended => Format::R16G16B16A16_SFLOAT,
        number => nth_format(Format::R32_UINT, number, 4),
    }
}

/// Vulkan numbers the formats of 32 and 64 bits by their components, then unsigned, signed, float.
fn nth_format(first: Format, number: Number, components: u32) -> Format {
    let within = match number {
        Number::Unsigned => 0,
        Number::Signed => 1,
        Number::Float => 2,
    };
    Format::from_raw(first.as_raw() + 3 * (components as i32 - 1) + within)
}
