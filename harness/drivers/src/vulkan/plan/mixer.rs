//! The arithmetic of a partner.
//!
//! It starts from a built-in that differs in every invocation, and mixes each input scalar into
//! that in turn. Every step needs the one before, so a linker can drop no input, nor move any work
//! to the stage that is measured. Each output scalar is then a different offset from the result,
//! so none is constant or a copy of another.

use spirv::{BuiltIn, ExecutionModel as Model, Op, StorageClass};

use super::interface::built_in_varying;
use crate::vulkan::spirv::{Builder, Id, Number, Scalar, Type};

pub const UNSIGNED: Type = Type::Scalar(Scalar::UNSIGNED);

#[derive(Default)]
pub struct Mixer {
    pub builder: Builder,
    /// The seed, with all inputs so far mixed in.
    mixed: Id,
    words_made: u32,
}

impl Mixer {
    pub fn compute(&mut self, op: Op, ty: &Type, operands: &[u32]) -> Id {
        let ty = self.builder.type_id(ty);
        self.builder.emit(op, Some(ty), operands)
    }

    /// Starts from a built-in of this stage, and gives its value.
    pub fn seed(&mut self, model: Model) -> Id {
        let seed = match model {
            Model::Vertex => built_in_varying(BuiltIn::VertexIndex, UNSIGNED),
            Model::TessellationControl => built_in_varying(BuiltIn::InvocationId, UNSIGNED),
            Model::TessellationEvaluation => {
                built_in_varying(BuiltIn::TessCoord, Type::Vector(Scalar::FLOAT, 3))
            }
            Model::Fragment => built_in_varying(BuiltIn::FragCoord, Type::Vector(Scalar::FLOAT, 4)),
            _ => built_in_varying(BuiltIn::LocalInvocationIndex, UNSIGNED),
        };
        let variable = self.builder.variable(StorageClass::Input, &seed.ty, &seed.decorations);
        self.mixed = self.compute(Op::Load, &seed.ty, &[variable]);
        if let Type::Vector(scalar, _) = seed.ty {
            let first = self.compute(Op::CompositeExtract, &Type::Scalar(scalar), &[self.mixed, 0]);
            self.mixed = self.compute(Op::Bitcast, &UNSIGNED, &[first]);
        }
        self.mixed
    }

    pub fn mix(&mut self, value: Id, ty: &Type) {
        let Type::Scalar(scalar) = *ty else {
            for (index, part) in (0..).zip(ty.parts()) {
                let element = self.compute(Op::CompositeExtract, &part, &[value, index]);
                self.mix(element, &part);
            }
            return;
        };
        if let Some((op, nearer)) = step_to_unsigned(scalar) {
            let converted = self.compute(op, &nearer, &[value]);
            return self.mix(converted, &nearer);
        }
        let square = self.compute(Op::IMul, &UNSIGNED, &[self.mixed, self.mixed]);
        self.mixed = self.compute(Op::BitwiseXor, &UNSIGNED, &[square, value]);
    }

    /// A value whose scalars differ from all that were made before.
    pub fn distinct_value(&mut self, ty: &Type) -> Id {
        let Type::Scalar(scalar) = *ty else {
            let parts: Vec<Id> = ty.parts().iter().map(|part| self.distinct_value(part)).collect();
            return self.compute(Op::CompositeConstruct, ty, &parts);
        };
        if let Some((op, nearer)) = step_to_unsigned(scalar) {
            let value = self.distinct_value(&nearer);
            return self.compute(op, ty, &[value]);
        }
        self.words_made += 1;
        let offset = self.builder.constant(self.words_made);
        self.compute(Op::IAdd, &UNSIGNED, &[self.mixed, offset])
    }
}

/// A type nearer to unsigned words, and the instruction that converts to it or from it.
fn step_to_unsigned(scalar: Scalar) -> Option<(Op, Type)> {
    let wide = Type::Scalar(Scalar { bits: 32, ..scalar });
    match (scalar.bits, scalar.number) {
        (64, _) => Some((Op::Bitcast, Type::Vector(Scalar::UNSIGNED, 2))),
        (16, Number::Float) => Some((Op::FConvert, wide)),
        (16, Number::Signed) => Some((Op::SConvert, wide)),
        (16, Number::Unsigned) => Some((Op::UConvert, wide)),
        (_, Number::Unsigned) => None,
        _ => Some((Op::Bitcast, UNSIGNED)),
    }
}
