//! Where each scalar of a variable lies, in bytes.

use spirv::Decoration;

use super::module::Module;
use super::types::{Scalar, Shape, Ty, Type};
use crate::error::{Result, unsupported};
use crate::ir::{BUILT_IN_BASE, BUILT_IN_STRIDE};

pub const LOCATION_BYTES: u32 = 16;

#[derive(Clone, Copy)]
pub enum Layout {
    /// One word after another, for memory that only the shader sees.
    Packed,
    /// As the decorations of a buffer say. A matrix's come from the member that holds it.
    Explicit { matrix_stride: u32, row_major: bool },
    /// A column of a row-major matrix, whose components are this far apart.
    Strided(u32),
    /// By location and component, for stage inputs and outputs.
    Interface,
    /// An array of descriptors, whose offsets count elements.
    Descriptors,
}

/// A typed part of a variable.
#[derive(Clone)]
pub struct Site {
    pub ty: Ty,
    pub layout: Layout,
    pub offset: u32,
}

impl Layout {
    pub const EXPLICIT: Layout = Layout::Explicit { matrix_stride: 0, row_major: false };
}

/// The address of an input or output, from its decorations, if it has one of its own.
pub fn interface_address(decoration: impl Fn(Decoration) -> Option<u32>) -> Option<u32> {
    if let Some(built_in) = decoration(Decoration::BuiltIn) {
        return Some(BUILT_IN_BASE.wrapping_add(built_in.wrapping_mul(BUILT_IN_STRIDE)));
    }
    // The second source of dual-source blending shares its location with the first.
    let second_source =
        if decoration(Decoration::Index) == Some(1) { BUILT_IN_BASE / 2 } else { 0 };
    let component = decoration(Decoration::Component).unwrap_or(0) % 4;
    let location = decoration(Decoration::Location)?.wrapping_mul(LOCATION_BYTES);
    Some(location.wrapping_add(second_source + component * 4))
}

pub fn locations(ty: &Type) -> u32 {
    match &ty.shape {
        // A type with no words may nest without bound in breadth, and has nothing to place.
        _ if ty.words == 0 => 0,
        Shape::Matrix(part, count) | Shape::Array(part, count) => {
            locations(part).wrapping_mul(*count)
        }
        Shape::Struct(members) => members.iter().map(|ty| locations(ty)).fold(0, u32::wrapping_add),
        _ => ty.words.div_ceil(4) as u32,
    }
}

fn descriptors(ty: &Type) -> u32 {
    if let Shape::Array(part, count) = &ty.shape {
        descriptors(part).wrapping_mul(*count)
    } else {
        1
    }
}

impl Site {
    /// One member, element, column or component. Only a member's index is checked.
    pub fn part(&self, module: &Module, index: u32) -> Result<Site> {
        let (ty, first_word) = self.ty.part(index)?;
        let member = |kind| module.member_decoration(self.ty.id, index, kind);
        let site = |layout, offset: u32| Site { ty: ty.clone(), layout, offset };
        let at = |layout, offset: u32| site(layout, self.offset.wrapping_add(offset));
        let every = |layout, stride: u32| at(layout, stride.wrapping_mul(index));
        Ok(match (self.layout, &self.ty.shape) {
            (Layout::Packed, _) | (Layout::Interface, Shape::Vector(..)) => {
                at(self.layout, (first_word as u32).wrapping_mul(4))
            }
            (Layout::Descriptors, Shape::Array(..)) => every(self.layout, descriptors(ty)),
            (Layout::Descriptors, _) => return unsupported("images inside structures"),
            (Layout::Interface, Shape::Struct(members)) => match interface_address(member) {
                Some(address) => site(self.layout, address),
                None => {
                    let earlier = members[..index as usize].iter().map(|ty| locations(ty));
                    at(self.layout, earlier.fold(0, u32::wrapping_add).wrapping_mul(LOCATION_BYTES))
                }
            },
            (Layout::Interface, _) => {
                every(self.layout, locations(ty).wrapping_mul(LOCATION_BYTES))
            }
            (_, Shape::Struct(_)) => {
                let matrix_stride = member(Decoration::MatrixStride).unwrap_or(0);
                let row_major = member(Decoration::RowMajor).is_some();
                let offset = member(Decoration::Offset).unwrap_or(0);
                at(Layout::Explicit { matrix_stride, row_major }, offset)
            }
            (_, Shape::Array(..)) => every(
                self.layout,
                module.decoration(self.ty.id, Decoration::ArrayStride).unwrap_or(0),
            ),
            (Layout::Explicit { matrix_stride, row_major: true }, Shape::Matrix(..)) => {
                every(Layout::Strided(matrix_stride), ty.scalar()?.bits() / 8)
            }
            (Layout::Explicit { matrix_stride, .. }, Shape::Matrix(..)) => {
                every(self.layout, matrix_stride)
            }
            (Layout::Strided(stride), _) => every(self.layout, stride),
            (Layout::Explicit { .. }, _) => every(self.layout, ty.scalar()?.bits() / 8),
        })
    }

    /// Calls `visit` with the offset and type of each word of the value, in order.
    pub fn for_each_word(
        &self,
        module: &Module,
        visit: &mut impl FnMut(u32, Scalar),
    ) -> Result<()> {
        if self.ty.words == 0 {
            return Ok(());
        }
        if let Shape::Scalar(_) | Shape::Pointer { .. } = self.ty.shape {
            let scalar = self.ty.scalar()?;
            (0..self.ty.words as u32)
                .for_each(|half| visit(self.offset.wrapping_add(half * 4), scalar));
        }
        (0..self.ty.part_count())
            .try_for_each(|index| self.part(module, index)?.for_each_word(module, visit))
    }
}
