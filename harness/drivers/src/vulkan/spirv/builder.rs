//! Builds a module with one function, `main`, of one block.

use std::collections::BTreeSet;

use rspirv::binary::Assemble;
use rspirv::dr::{self, InsertPoint, Operand::LiteralBit32};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl,
    MemoryModel, Op, StorageClass,
};

use super::{Decorations, Id, Number, Type};

const IN_MAIN: &str = "the one block of the one function is open";

pub struct Builder {
    module: dr::Builder,
    main: Id,
    pub capabilities: BTreeSet<Capability>,
    interface: Vec<Id>,
    body: Vec<dr::Instruction>,
    /// Two structures with the same members are still two types if their decorations differ.
    structs: Vec<(Type, Id)>,
}

impl Default for Builder {
    fn default() -> Self {
        let mut module = dr::Builder::new();
        let (capabilities, interface, body, structs) = Default::default();
        Self { main: module.id(), module, capabilities, interface, body, structs }
    }
}

impl Builder {
    pub fn mode(&mut self, mode: ExecutionMode, operands: &[u32]) {
        self.module.execution_mode(self.main, mode, operands);
    }

    pub fn type_id(&mut self, ty: &Type) -> Id {
        let parts: Vec<Id> = ty.parts().iter().map(|part| self.type_id(part)).collect();
        match ty {
            Type::Scalar(scalar) if scalar.number == Number::Float => {
                self.module.type_float(scalar.bits, None)
            }
            Type::Scalar(scalar) => {
                self.module.type_int(scalar.bits, u32::from(scalar.number == Number::Signed))
            }
            Type::Vector(_, count) => self.module.type_vector(parts[0], *count),
            Type::Matrix(_, count) => self.module.type_matrix(parts[0], *count),
            Type::Array(_, length) => {
                let length = self.constant(*length);
                self.module.type_array(parts[0], length)
            }
            Type::Struct { members, is_block } => {
                if let Some(&(_, id)) = self.structs.iter().find(|(known, _)| known == ty) {
                    return id;
                }
                let id = self.module.id();
                self.structs.push((ty.clone(), self.module.type_struct_id(Some(id), parts)));
                if *is_block {
                    self.module.decorate(id, Decoration::Block, []);
                }
                for (index, member) in (0..).zip(members) {
                    for (kind, operand) in with_operands(&member.decorations) {
                        self.module.member_decorate(id, index, kind, operand);
                    }
                }
                id
            }
        }
    }

    pub fn pointer_id(&mut self, storage: StorageClass, ty: &Type) -> Id {
        let pointee = self.type_id(ty);
        self.module.type_pointer(None, storage, pointee)
    }

    /// An unsigned constant of 32 bits. Equal ones share an id, so that equal arrays do too.
    pub fn constant(&mut self, value: u32) -> Id {
        let constant = dr::Instruction::new(Op::Constant, None, None, vec![LiteralBit32(value)]);
        let unsigned = self.module.type_int(32, 0);
        self.module
            .dedup_insert_type(&constant)
            .unwrap_or_else(|| self.module.constant_bit32(unsigned, value))
    }

    /// Declares an input or output.
    pub fn variable(&mut self, storage: StorageClass, ty: &Type, decorations: &Decorations) -> Id {
        let pointer = self.pointer_id(storage, ty);
        let id = self.module.variable(pointer, None, storage, None);
        with_operands(decorations)
            .for_each(|(kind, operand)| self.module.decorate(id, kind, operand));
        self.interface.push(id);
        id
    }

    /// Adds an instruction to the function, and gives the id of its result if it has a type.
    pub fn emit(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let id = result_type.map(|_| self.module.id());
        let operands = operands.iter().copied().map(LiteralBit32).collect();
        self.body.push(dr::Instruction::new(op, result_type, id, operands));
        id.unwrap_or_default()
    }

    pub fn finish(self, model: ExecutionModel) -> Vec<u32> {
        let Self { mut module, main, capabilities, .. } = self;
        module
            .set_version(1, if capabilities.contains(&Capability::MeshShadingEXT) { 4 } else { 3 });
        for capability in capabilities {
            module.capability(capability);
            match capability {
                Capability::MeshShadingEXT => module.extension("SPV_EXT_mesh_shader"),
                Capability::ShaderViewportIndexLayerEXT => {
                    module.extension("SPV_EXT_shader_viewport_index_layer")
                }
                _ => {}
            }
        }
        module.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        module.entry_point(model, main, "main", self.interface);
        let void = module.type_void();
        let signature = module.type_function(void, []);
        module.begin_function(void, Some(main), FunctionControl::NONE, signature).expect(IN_MAIN);
        module.begin_block(None).expect(IN_MAIN);
        for instruction in self.body {
            module.insert_into_block(InsertPoint::End, instruction).expect(IN_MAIN);
        }
        module.ret().and_then(|()| module.end_function()).expect(IN_MAIN);
        module.module().assemble()
    }
}

/// The words of one instruction with no result type.
pub fn instruction(op: Op, operands: &[u32]) -> Vec<u32> {
    dr::Instruction::new(op, None, None, operands.iter().copied().map(LiteralBit32).collect())
        .assemble()
}

fn with_operands(
    decorations: &Decorations,
) -> impl Iterator<Item = (Decoration, Option<dr::Operand>)> {
    use Decoration::{BuiltIn, Component, Index, Location};
    let has_operand = |kind| matches!(kind, BuiltIn | Component | Index | Location);
    decorations
        .iter()
        .map(move |(&kind, &operand)| (kind, has_operand(kind).then_some(LiteralBit32(operand))))
}
