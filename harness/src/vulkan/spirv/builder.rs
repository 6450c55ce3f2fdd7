//! Writes a module with one function, `main`, of one block.

use std::collections::{BTreeSet, HashMap};

use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op,
    StorageClass,
};

use super::{Decorations, Id, Number, Type};

const MAIN: Id = 1;

#[derive(Default)]
pub struct Builder {
    ids: u32,
    capabilities: BTreeSet<Capability>,
    modes: Vec<u32>,
    interface: Vec<Id>,
    annotations: Vec<u32>,
    declarations: Vec<u32>,
    body: Vec<u32>,
    /// SPIR-V forbids declaring most types twice.
    types: HashMap<(Op, Vec<u32>), Id>,
    structs: Vec<(Type, Id)>,
}

pub fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat()
}

/// A literal string: its bytes, then zeros up to the end of a word.
pub fn string(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    let (words, _) = bytes.as_chunks();
    words.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

impl Builder {
    pub fn require(&mut self, capability: Capability) {
        self.capabilities.insert(capability);
    }

    pub fn mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        let operands = [&[MAIN, mode as u32], operands].concat();
        self.modes.extend(instruction(Op::ExecutionMode, &operands));
    }

    pub fn type_id(&mut self, ty: &Type) -> Id {
        let (op, operands) = match ty {
            Type::Scalar(scalar) => match scalar.number {
                Number::Float => (Op::TypeFloat, vec![scalar.bits]),
                Number::Unsigned => (Op::TypeInt, vec![scalar.bits, 0]),
                Number::Signed => (Op::TypeInt, vec![scalar.bits, 1]),
            },
            Type::Vector(scalar, count) => {
                (Op::TypeVector, vec![self.type_id(&Type::Scalar(*scalar)), *count])
            }
            Type::Matrix(column, count) => (Op::TypeMatrix, vec![self.type_id(column), *count]),
            Type::Array(element, length) => {
                (Op::TypeArray, vec![self.type_id(element), self.constant(*length)])
            }
            Type::Struct { .. } => return self.struct_id(ty),
        };
        self.declare_type(op, &operands)
    }

    pub fn pointer_id(&mut self, storage: StorageClass, ty: &Type) -> Id {
        let pointee = self.type_id(ty);
        self.declare_type(Op::TypePointer, &[storage as u32, pointee])
    }

    /// An unsigned constant of 32 bits.
    pub fn constant(&mut self, value: u32) -> Id {
        let unsigned = self.declare_type(Op::TypeInt, &[32, 0]);
        self.declare_once(Op::Constant, &[value], |id| vec![unsigned, id, value])
    }

    /// Declares an input or output.
    pub fn variable(&mut self, storage: StorageClass, ty: &Type, decorations: &Decorations) -> Id {
        let (pointer, id) = (self.pointer_id(storage, ty), self.new_id());
        (self.declarations).extend(instruction(Op::Variable, &[pointer, id, storage as u32]));
        self.decorate(Op::Decorate, &[id], decorations);
        self.interface.push(id);
        id
    }

    /// Adds an instruction that has a result to the function.
    pub fn compute(&mut self, op: Op, result_type: Id, operands: &[u32]) -> Id {
        let id = self.new_id();
        self.perform(op, &[&[result_type, id], operands].concat());
        id
    }

    /// Adds an instruction that has no result to the function.
    pub fn perform(&mut self, op: Op, operands: &[u32]) {
        self.body.extend(instruction(op, operands));
    }

    pub fn finish(mut self, model: ExecutionModel) -> Vec<u32> {
        let void = self.declare_type(Op::TypeVoid, &[]);
        let signature = self.declare_type(Op::TypeFunction, &[void]);
        let label = self.new_id();
        let needs_mesh = self.capabilities.contains(&Capability::MeshShadingEXT);
        let version = if needs_mesh { 0x1_0400 } else { 0x1_0300 };
        let mut words = vec![spirv::MAGIC_NUMBER, version, 0, self.new_id(), 0];
        for &capability in &self.capabilities {
            words.extend(instruction(Op::Capability, &[capability as u32]));
        }
        for extension in self.capabilities.iter().filter_map(extension_for) {
            words.extend(instruction(Op::Extension, &string(extension)));
        }
        let memory = [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32];
        let entry = [vec![model as u32, MAIN], string("main"), self.interface].concat();
        let sections = [
            words,
            instruction(Op::MemoryModel, &memory),
            instruction(Op::EntryPoint, &entry),
            self.modes,
            self.annotations,
            self.declarations,
            instruction(Op::Function, &[void, MAIN, 0, signature]),
            instruction(Op::Label, &[label]),
            self.body,
            instruction(Op::Return, &[]),
            instruction(Op::FunctionEnd, &[]),
        ];
        sections.concat()
    }

    fn new_id(&mut self) -> Id {
        self.ids += 1;
        MAIN + self.ids
    }

    fn declare_type(&mut self, op: Op, operands: &[u32]) -> Id {
        self.declare_once(op, operands, |id| [&[id], operands].concat())
    }

    fn declare_once(&mut self, op: Op, key: &[u32], operands: impl FnOnce(Id) -> Vec<u32>) -> Id {
        let key = (op, key.to_vec());
        if let Some(&id) = self.types.get(&key) {
            return id;
        }
        let id = self.new_id();
        self.declarations.extend(instruction(op, &operands(id)));
        self.types.insert(key, id);
        id
    }

    /// Two structures with the same members are still two if their decorations differ.
    fn struct_id(&mut self, ty: &Type) -> Id {
        if let Some(&(_, id)) = self.structs.iter().find(|(known, _)| known == ty) {
            return id;
        }
        let parts: Vec<Id> = ty.parts().iter().map(|part| self.type_id(part)).collect();
        let id = self.new_id();
        (self.declarations).extend(instruction(Op::TypeStruct, &[vec![id], parts].concat()));
        if let Type::Struct { members, is_block } = ty {
            if *is_block {
                self.decorate(Op::Decorate, &[id], &[(Decoration::Block, 0)].into());
            }
            for (index, member) in (0..).zip(members) {
                self.decorate(Op::MemberDecorate, &[id, index], &member.decorations);
            }
        }
        self.structs.push((ty.clone(), id));
        id
    }

    fn decorate(&mut self, op: Op, target: &[u32], decorations: &Decorations) {
        use Decoration::{BuiltIn, Component, Index, Location};
        for (&decoration, &operand) in decorations {
            let mut operands = [target, &[decoration as u32]].concat();
            if matches!(decoration, BuiltIn | Component | Index | Location) {
                operands.push(operand);
            }
            self.annotations.extend(instruction(op, &operands));
        }
    }
}

fn extension_for(capability: &Capability) -> Option<&'static str> {
    match capability {
        Capability::MeshShadingEXT => Some("SPV_EXT_mesh_shader"),
        Capability::ShaderViewportIndexLayerEXT => Some("SPV_EXT_shader_viewport_index_layer"),
        _ => None,
    }
}
