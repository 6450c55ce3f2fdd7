//! What a ray-tracing shader exchanges with the others of its pipeline.

use spirv::Op;
use spirv::StorageClass::{self, HitAttributeKHR, IncomingRayPayloadKHR, RayPayloadKHR};

use crate::problem::{Problem, Result};
use crate::vulkan::spirv::{Id, Module};

/// The most types that a payload can be made of, where each use of one counts.
const MAX_PARTS: u32 = 4096;
/// The two barycentric coordinates of a triangle.
const MIN_ATTRIBUTE_BYTES: u32 = 8;

/// The sizes of the largest payload and hit attribute.
#[derive(Clone, Copy)]
pub struct RayInterface {
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
}

impl RayInterface {
    pub fn reflect(module: &Module) -> Result<Self> {
        let largest = |storages: &[StorageClass]| {
            let mut variables = module.variables.iter().filter(|it| storages.contains(&it.storage));
            variables.try_fold(0, |largest, variable| {
                Ok::<_, Problem>(size(module, variable.pointee, &mut 0)?.max(largest))
            })
        };
        Ok(Self {
            payload_bytes: largest(&[RayPayloadKHR, IncomingRayPayloadKHR])?,
            attribute_bytes: largest(&[HitAttributeKHR])?.max(MIN_ATTRIBUTE_BYTES),
        })
    }
}

/// The bytes of a type, with at least four for each scalar.
fn size(module: &Module, ty: Id, parts: &mut u32) -> Result<u32> {
    *parts += 1;
    if *parts > MAX_PARTS {
        return Err(Problem::unsupported(format!("a payload of over {MAX_PARTS} parts")));
    }
    let mut of = |part| size(module, part, parts);
    Ok(match module.definition(ty)? {
        (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => bits.max(32) / 8,
        (Op::TypeVector | Op::TypeMatrix, &[part, count]) => of(part)?.saturating_mul(count),
        (Op::TypeArray, &[part, length]) => {
            of(part)?.saturating_mul(module.integer(length).unwrap_or(1))
        }
        (Op::TypeStruct, members) => members
            .iter()
            .try_fold(0, |sum, &member| of(member).map(|it| it.saturating_add(sum)))?,
        (Op::TypePointer, _) => 8,
        _ => 4,
    })
}
