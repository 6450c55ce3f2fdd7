//! The size of a block of push constants. Some drivers reserve registers for all of it.

use spirv::{Decoration, Op};

use crate::problem::{Problem, Result};
use crate::vulkan::spirv::{Id, Module};

const MAX_NESTING: usize = 255;

/// Follows the last member or element down to a scalar, adding up the offsets on the way.
pub fn size(module: &Module, block: Id) -> Result<u32> {
    let damaged = || Problem::damaged("push constants without a layout");
    let (mut id, mut offset) = (block, 0_u64);
    // A matrix's layout stands on the member that holds it.
    let (mut matrix_stride, mut is_row_major) = (0, false);
    // How many scalars the last row or column has.
    let mut scalars = 1;
    for _ in 0..MAX_NESTING {
        let (next, count, stride) = match module.definition(id)? {
            (Op::TypeStruct, []) => return rounded(offset),
            (Op::TypeStruct, members) => {
                let of_member = |index, kind| module.decoration(id, Some(index), kind);
                let (start, last) = (0..members.len() as u32)
                    .filter_map(|index| Some((of_member(index, Decoration::Offset)?, index)))
                    .max()
                    .ok_or_else(damaged)?;
                matrix_stride = of_member(last, Decoration::MatrixStride).unwrap_or(0);
                is_row_major = of_member(last, Decoration::RowMajor).is_some();
                (members[last as usize], 2, start)
            }
            (Op::TypeArray, &[element, length]) => {
                let stride = module.decoration(id, None, Decoration::ArrayStride);
                let unknown = || Problem::unsupported("push constants of unknown length");
                (element, module.integer(length).ok_or_else(unknown)?, stride.ok_or_else(damaged)?)
            }
            (Op::TypeMatrix, &[column, columns]) if is_row_major => {
                let &[scalar, rows] = module.definition(column)?.1 else {
                    return Err(damaged());
                };
                scalars = columns;
                (scalar, rows, matrix_stride)
            }
            (Op::TypeMatrix, &[column, columns]) => (column, columns, matrix_stride),
            (Op::TypeVector, &[scalar, count]) => {
                scalars = count;
                (scalar, 1, 0)
            }
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => {
                return rounded(offset.saturating_add(u64::from(scalars) * u64::from(bits / 8)));
            }
            (Op::TypePointer | Op::TypeUntypedPointerKHR, _) => {
                return rounded(offset.saturating_add(8));
            }
            _ => break,
        };
        id = next;
        offset = offset.saturating_add(u64::from(count.saturating_sub(1)) * u64::from(stride));
    }
    Err(Problem::unsupported(format!("push constants of type %{id}")))
}

fn rounded(bytes: u64) -> Result<u32> {
    let bytes = u32::try_from(bytes).ok();
    bytes
        .and_then(|bytes| bytes.checked_next_multiple_of(4))
        .ok_or_else(|| Problem::unsupported("push constants of over 4 GiB"))
}
