//! SPIR-V types, and how many words a value of each has once it is split into scalars.

use std::rc::Rc;

use spirv::{Dim, Op as Spv, StorageClass};

use super::binary::{Id, Instruction};
use super::{Entry, Reader};
use crate::error::{Result, invalid, unsupported, within_limit};

const DEEPEST_TYPE: usize = 64;

pub type Ty = Rc<Type>;

pub struct Type {
    pub id: Id,
    pub shape: Shape,
    /// One for each scalar, and two for each that has 64 bits. It saturates.
    pub words: usize,
    depth: usize,
}

pub enum Shape {
    Void,
    Scalar(Scalar),
    Vector(Ty, u32),
    /// The type and number of its columns.
    Matrix(Ty, u32),
    /// A runtime array has no elements.
    Array(Ty, u32),
    Struct(Vec<Ty>),
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    /// An image, with or without a sampler.
    Image(Image),
    Sampler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int(u32),
    Float(u32),
}

#[derive(Clone, Copy)]
pub struct Image {
    pub dim: Dim,
    pub arrayed: bool,
    pub is_storage: bool,
}

impl Scalar {
    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 32,
            Scalar::Int(bits) | Scalar::Float(bits) => bits,
        }
    }
}

impl Type {
    /// What a scalar, a vector, a matrix or a device address is made of.
    pub fn scalar(&self) -> Result<Scalar> {
        match &self.shape {
            Shape::Scalar(scalar) => Ok(*scalar),
            Shape::Vector(part, _) | Shape::Matrix(part, _) => part.scalar(),
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => {
                Ok(Scalar::Int(64))
            }
            _ => invalid(format!("%{} is not a numeric type", self.id)),
        }
    }

    /// How many members, elements, columns or components it has.
    pub fn part_count(&self) -> u32 {
        match &self.shape {
            Shape::Vector(_, count) | Shape::Matrix(_, count) | Shape::Array(_, count) => *count,
            Shape::Struct(members) => members.len() as u32,
            _ => 0,
        }
    }

    /// The type of one part, and the word at which it starts. Only a member's index is checked.
    pub fn part(&self, index: u32) -> Result<(&Ty, usize)> {
        let index = index as usize;
        match &self.shape {
            Shape::Vector(part, _) | Shape::Matrix(part, _) | Shape::Array(part, _) => {
                Ok((part, part.words.saturating_mul(index)))
            }
            Shape::Struct(members) if index < members.len() => {
                Ok((&members[index], total_words(&members[..index])))
            }
            _ => invalid(format!("type %{} has no part {index}", self.id)),
        }
    }

    /// What is left when all levels of array are taken away.
    pub fn innermost(&self) -> &Type {
        if let Shape::Array(element, _) = &self.shape { element.innermost() } else { self }
    }
}

fn total_words(types: &[Ty]) -> usize {
    types.iter().fold(0, |total, ty| total.saturating_add(ty.words))
}

impl Reader<'_> {
    pub(super) fn declare_type(&mut self, inst: Instruction) -> Result<()> {
        let (id, shape) = (inst.word(0)?, self.shape(inst)?);
        let (words, depth) = match &shape {
            Shape::Scalar(scalar) => (scalar.bits().div_ceil(32) as usize, 0),
            Shape::Vector(part, count) | Shape::Matrix(part, count) | Shape::Array(part, count) => {
                (part.words.saturating_mul(*count as usize), part.depth + 1)
            }
            Shape::Struct(members) => {
                (total_words(members), members.iter().map(|ty| ty.depth + 1).max().unwrap_or(0))
            }
            Shape::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => (2, 0),
            Shape::Void | Shape::Pointer { .. } | Shape::Image(_) | Shape::Sampler => (0, 0),
        };
        within_limit(depth, DEEPEST_TYPE, "levels of nested types")?;
        self.entries.insert(id, Entry::Type(Rc::new(Type { id, shape, words, depth })));
        Ok(())
    }

    fn shape(&self, inst: Instruction) -> Result<Shape> {
        let pointer = |pointee| match StorageClass::from_u32(inst.word(1)?) {
            Some(class) => Ok(Shape::Pointer { class, pointee }),
            None => unsupported(format!("storage class {}", inst.word(1)?)),
        };
        Ok(match inst.op {
            Spv::TypeVoid | Spv::TypeFunction => Shape::Void,
            Spv::TypeBool => Shape::Scalar(Scalar::Bool),
            Spv::TypeInt => match inst.word(1)? {
                bits @ (8 | 16 | 32 | 64) => Shape::Scalar(Scalar::Int(bits)),
                bits => return unsupported(format!("{bits}-bit integers")),
            },
            Spv::TypeFloat => match *inst.rest(1) {
                [bits @ (16 | 32)] => Shape::Scalar(Scalar::Float(bits)),
                [bits] => return unsupported(format!("{bits}-bit floats")),
                _ => return unsupported("floats that are not in IEEE 754 form"),
            },
            Spv::TypeVector | Spv::TypeMatrix => {
                let (part, count) = (self.ty(inst.word(1)?)?, inst.word(2)?);
                match (inst.op, &part.shape, count) {
                    (Spv::TypeVector, Shape::Scalar(_), 2..=16) => Shape::Vector(part, count),
                    (Spv::TypeMatrix, Shape::Vector(_, 2..=4), 2..=4) => Shape::Matrix(part, count),
                    _ => return Err(inst.malformed("has the wrong parts")),
                }
            }
            Spv::TypeArray => Shape::Array(self.ty(inst.word(1)?)?, self.literal(inst.word(2)?)?),
            Spv::TypeRuntimeArray => Shape::Array(self.ty(inst.word(1)?)?, 0),
            Spv::TypeStruct => {
                Shape::Struct(inst.rest(1).iter().map(|&id| self.ty(id)).collect::<Result<_>>()?)
            }
            Spv::TypePointer => pointer(inst.word(2)?)?,
            // The real declaration follows, and replaces this one.
            Spv::TypeForwardPointer => pointer(0)?,
            Spv::TypeImage => {
                let [_, texel, dim, _, arrayed, _, sampled] = inst.words()?;
                let dim = Dim::from_u32(dim).ok_or_else(|| inst.malformed("has no dimension"))?;
                let is_storage = sampled == 2 && dim != Dim::DimSubpassData;
                if self.ty(texel)?.scalar()?.bits() == 64 {
                    return unsupported("64-bit images");
                }
                Shape::Image(Image { dim, arrayed: arrayed != 0, is_storage })
            }
            Spv::TypeSampledImage => match self.ty(inst.word(1)?)?.shape {
                Shape::Image(image) => Shape::Image(image),
                _ => return Err(inst.malformed("names no image")),
            },
            Spv::TypeSampler => Shape::Sampler,
            _ => return inst.unsupported(),
        })
    }
}
