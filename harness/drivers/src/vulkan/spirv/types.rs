//! The types of inputs and outputs, apart from any module.

use std::collections::BTreeMap;

use spirv::{Decoration, Op};

use super::{Id, Module};
use crate::problem::{Problem, Result};

/// The most scalars and levels of nesting that one input or output may have. Devices allow about
/// 128 scalars in all.
const MAX_PARTS: u32 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Signed,
    Unsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub number: Number,
    pub bits: u32,
}

impl Scalar {
    pub const FLOAT: Self = Self { number: Number::Float, bits: 32 };
    pub const UNSIGNED: Self = Self { number: Number::Unsigned, bits: 32 };
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// The type of a column, and how many there are.
    Matrix(Box<Type>, u32),
    Array(Box<Type>, u32),
    Struct {
        members: Vec<Member>,
        is_block: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Member {
    pub ty: Type,
    pub decorations: Decorations,
}

/// The decorations on which two stages must agree, each with its operand or zero.
pub type Decorations = BTreeMap<Decoration, u32>;

impl Type {
    /// The types of a composite's elements, in order. A scalar has none.
    pub fn parts(&self) -> Vec<Self> {
        match self {
            Self::Scalar(_) => Vec::new(),
            Self::Vector(scalar, count) => vec![Self::Scalar(*scalar); *count as usize],
            Self::Matrix(part, count) | Self::Array(part, count) => {
                vec![(**part).clone(); *count as usize]
            }
            Self::Struct { members, .. } => members.iter().map(|m| m.ty.clone()).collect(),
        }
    }

    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Self::Scalar(scalar) => vec![*scalar],
            _ => self.parts().iter().flat_map(Self::scalars).collect(),
        }
    }
}

impl Module<'_> {
    pub fn interface_type(&self, id: Id) -> Result<Type> {
        self.read_type(id, 1, &mut { MAX_PARTS })
    }

    pub fn interface_decorations(&self, id: Id, member: Option<u32>) -> Decorations {
        use Decoration::*;
        [BuiltIn, Location, Component, Index, Flat, NoPerspective, Patch, PerPrimitiveEXT]
            .into_iter()
            .filter_map(|kind| Some((kind, self.decoration(id, member, kind)?)))
            .collect()
    }

    /// Reads a type of which the whole has this many `copies`.
    fn read_type(&self, id: Id, copies: u32, budget: &mut u32) -> Result<Type> {
        *budget = budget.checked_sub(copies).ok_or_else(|| {
            Problem::unsupported(format!("an input or output of over {MAX_PARTS} parts"))
        })?;
        let mut part = |id, count: u32| self.read_type(id, copies.saturating_mul(count), budget);
        let scalar = |number, bits| Type::Scalar(Scalar { number, bits });
        let unfit = || Problem::unsupported(format!("an input or output of type %{id}"));
        Ok(match self.definition(id)? {
            (Op::TypeFloat, &[bits @ (16 | 32 | 64)]) => scalar(Number::Float, bits),
            (Op::TypeInt, &[bits @ (16 | 32 | 64), 0]) => scalar(Number::Unsigned, bits),
            (Op::TypeInt, &[bits @ (16 | 32 | 64), _]) => scalar(Number::Signed, bits),
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => {
                return Err(Problem::unsupported(format!("an input or output of {bits} bits")));
            }
            (Op::TypeVector, &[element, count @ 2..=4]) => match part(element, count)? {
                Type::Scalar(scalar) => Type::Vector(scalar, count),
                _ => return Err(unfit()),
            },
            (Op::TypeMatrix, &[column, count @ 2..=4]) => {
                Type::Matrix(Box::new(part(column, count)?), count)
            }
            (Op::TypeArray, &[element, length]) => {
                let length = self
                    .integer(length)
                    .filter(|&length| length > 0)
                    .ok_or_else(|| Problem::unsupported("an input or output of unknown length"))?;
                Type::Array(Box::new(part(element, length)?), length)
            }
            (Op::TypeStruct, members) => Type::Struct {
                members: (0..)
                    .zip(members)
                    .map(|(index, &member)| {
                        let decorations = self.interface_decorations(id, Some(index));
                        part(member, 1).map(|ty| Member { ty, decorations })
                    })
                    .collect::<Result<_>>()?,
                is_block: self.decoration(id, None, Decoration::Block).is_some(),
            },
            _ => return Err(unfit()),
        })
    }
}
