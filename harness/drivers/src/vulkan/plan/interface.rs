//! What a graphics shader takes from the stage before it and gives to the next.

use std::collections::BTreeSet;

use spirv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};

use crate::problem::{Problem, Result};
use crate::vulkan::spirv::{Decorations, Member, Module, Type, Variable};

/// Devices allow 32 locations, of up to four variables each, and as many again for patches.
const MAX_VARIABLES: usize = 512;

/// An input or output, less the array that has an element for each vertex.
pub type Varying = Member;

pub struct Interface {
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    /// The built-in variables that the shader reads or writes.
    pub built_ins: BTreeSet<BuiltIn>,
    /// The fewest input vertices that cover every constant index.
    pub vertices_read: u32,
    /// Whether an input is interpolated anywhere but at the centre of a pixel.
    pub is_off_centre: bool,
}

impl Interface {
    pub fn reflect(module: &Module) -> Result<Self> {
        let mut interface = Self {
            inputs: Vec::new(),
            outputs: Vec::new(),
            built_ins: BTreeSet::new(),
            vertices_read: 1,
            is_off_centre: false,
        };
        let variables = [StorageClass::Input, StorageClass::Output].map(|s| module.interface(s));
        for (count, variable) in variables.into_iter().flatten().enumerate() {
            if count == MAX_VARIABLES {
                let reason = format!("over {MAX_VARIABLES} inputs and outputs");
                return Err(Problem::unsupported(reason));
            }
            interface.add(module, variable)?;
        }
        Ok(interface)
    }

    fn add(&mut self, module: &Module, variable: &Variable) -> Result<()> {
        let is_input = variable.storage == StorageClass::Input;
        if let Some(built_in) = module.built_in(variable.id, None) {
            self.built_ins.insert(built_in);
            if !is_passed_on(built_in, module.model) {
                return Ok(());
            }
        }
        let mut id = variable.pointee;
        let is_arrayed = is_arrayed(module, variable);
        if is_arrayed {
            let (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) = module.definition(id)?
            else {
                let reason =
                    format!("%{} is not an array of one value for each vertex", variable.id);
                return Err(Problem::unsupported(reason));
            };
            id = element;
            let highest = module.constant_indices(variable.id, 0).max();
            if let Some(highest) = highest.filter(|_| is_input) {
                self.vertices_read = self.vertices_read.max(highest.saturating_add(1));
            }
        }
        let members = (0..member_count(module, id)).map(|member| (id, Some(member)));
        self.is_off_centre |= members.chain([(variable.id, None)]).any(|(id, member)| {
            let has = |decoration| module.decoration(id, member, decoration).is_some();
            has(Decoration::Centroid) || has(Decoration::Sample)
        });

        let varyings = if is_input { &mut self.inputs } else { &mut self.outputs };
        if module.built_in(id, Some(0)).is_none() {
            let decorations = module.interface_decorations(variable.id, None);
            varyings.push(Varying { ty: module.interface_type(id)?, decorations });
            return Ok(());
        }
        // GLSL declares all of `gl_PerVertex`, whatever is used of it.
        let used: BTreeSet<u32> = module.constant_indices(variable.id, is_arrayed.into()).collect();
        for (index, &member) in (0..).zip(module.definition(id)?.1) {
            let built_in = module.built_in(id, Some(index));
            if let Some(built_in) = built_in.filter(|_| used.contains(&index)) {
                self.built_ins.insert(built_in);
                if is_passed_on(built_in, module.model) {
                    varyings.push(built_in_varying(built_in, module.interface_type(member)?));
                }
            }
        }
        Ok(())
    }
}

pub fn built_in_varying(built_in: BuiltIn, ty: Type) -> Varying {
    let decorations = Decorations::from([(Decoration::BuiltIn, built_in as u32)]);
    Varying { ty, decorations }
}

impl Varying {
    pub fn built_in(&self) -> Option<BuiltIn> {
        BuiltIn::from_u32(*self.decorations.get(&Decoration::BuiltIn)?)
    }

    /// A block may have the decoration on its members instead.
    pub fn has(&self, decoration: Decoration) -> bool {
        let mut ty = &self.ty;
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        self.decorations.contains_key(&decoration)
            || matches!(ty, Type::Struct { members, .. }
                if members.iter().any(|member| member.has(decoration)))
    }
}

/// Whether a built-in travels between this stage and another shader.
fn is_passed_on(built_in: BuiltIn, model: ExecutionModel) -> bool {
    match built_in {
        BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance => {
            true
        }
        BuiltIn::Layer | BuiltIn::ViewportIndex => model == ExecutionModel::Fragment,
        _ => false,
    }
}

/// Whether a variable has an element for each vertex or primitive.
fn is_arrayed(module: &Module, variable: &Variable) -> bool {
    use ExecutionModel::*;
    let has = |decoration| {
        let block = match module.definition(variable.pointee) {
            Ok((Op::TypeArray, &[element, _])) => element,
            _ => variable.pointee,
        };
        module
            .decoration(variable.id, None, decoration)
            .or(module.decoration(block, Some(0), decoration))
            .is_some()
    };
    match (module.model, variable.storage) {
        (TessellationControl, _) | (TessellationEvaluation, StorageClass::Input) => {
            !has(Decoration::Patch)
        }
        (Geometry, StorageClass::Input) | (MeshEXT, StorageClass::Output) => true,
        (Fragment, StorageClass::Input) => has(Decoration::PerVertexKHR),
        _ => false,
    }
}

fn member_count(module: &Module, id: u32) -> u32 {
    match module.definition(id) {
        Ok((Op::TypeStruct, members)) => members.len() as u32,
        _ => 0,
    }
}
