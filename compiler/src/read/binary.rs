//! Splits a SPIR-V binary into instructions, without copying or decoding their operands.

use spirv::Op as Spv;

use crate::error::{Error, Result, invalid, unsupported, within_limit};

/// The name of a SPIR-V type, value, block or function.
pub type Id = u32;

const HEADER_WORDS: usize = 5;
const MOST_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Spv,
    pub operands: &'a [u32],
}

impl<'a> Instruction<'a> {
    pub fn word(&self, index: usize) -> Result<u32> {
        self.operands.get(index).copied().ok_or_else(|| self.malformed("lacks an operand"))
    }

    /// The first `N` operands.
    pub fn words<const N: usize>(&self) -> Result<[u32; N]> {
        self.operands.first_chunk().copied().ok_or_else(|| self.malformed("lacks an operand"))
    }

    /// The operands from `index` on.
    pub fn rest(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    pub fn string(&self, index: usize) -> String {
        let bytes = self.rest(index).iter().flat_map(|word| word.to_le_bytes());
        String::from_utf8_lossy(&bytes.take_while(|&byte| byte != 0).collect::<Vec<_>>()).into()
    }

    pub fn malformed(&self, problem: &str) -> Error {
        Error::Invalid(format!("Op{:?} {problem}", self.op))
    }

    pub fn unsupported<T>(&self) -> Result<T> {
        unsupported(format!("Op{:?}", self.op))
    }
}

/// The words after the header, whichever byte order the module has.
pub fn body_words(bytes: &[u8]) -> Result<Vec<u32>> {
    within_limit(bytes.len(), MOST_BYTES, "bytes of SPIR-V")?;
    let (chunks, odd_bytes) = bytes.as_chunks::<4>();
    let decode = match chunks.first() {
        Some(&magic) if magic == spirv::MAGIC_NUMBER.to_le_bytes() => u32::from_le_bytes,
        Some(&magic) if magic == spirv::MAGIC_NUMBER.to_be_bytes() => u32::from_be_bytes,
        _ => return invalid("it does not start with the magic number"),
    };
    match chunks.get(HEADER_WORDS..) {
        Some(body) if odd_bytes.is_empty() => Ok(body.iter().copied().map(decode).collect()),
        _ => invalid("the module is truncated"),
    }
}

pub fn instructions(mut words: &[u32]) -> Result<Vec<Instruction<'_>>> {
    let mut instructions = Vec::with_capacity(words.len() / 4);
    while let Some(&first) = words.first() {
        let (length, opcode) = (first as usize >> 16, first & 0xffff);
        if length == 0 {
            return invalid("an instruction has a length of zero");
        }
        let Some((whole, rest)) = words.split_at_checked(length) else {
            return invalid("the module is truncated");
        };
        let Some(op) = Spv::from_u32(opcode) else {
            return unsupported(format!("opcode {opcode}"));
        };
        instructions.push(Instruction { op, operands: &whole[1..] });
        words = rest;
    }
    Ok(instructions)
}
