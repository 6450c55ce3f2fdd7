//! Splits a SPIR-V module into instructions, without copying or decoding their operands.
//!
//! `rspirv` decodes them, so it refuses a module with an extension that it does not know. Here such
//! a module still reaches the driver as it was.

use spirv::{MAGIC_NUMBER, Op};

pub const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Damage {
    #[error("not SPIR-V: the file is empty")]
    Empty,
    #[error("not SPIR-V: it does not start with the magic number 0x07230203")]
    NoMagicNumber,
    #[error("truncated SPIR-V: it ends {0}")]
    Truncated(&'static str),
    #[error("damaged SPIR-V: an instruction has a length of zero")]
    ZeroLength,
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    /// Missing if the opcode is not known.
    pub op: Option<Op>,
    pub operands: &'a [u32],
    /// The opcode's word, then the operands.
    pub words: &'a [u32],
}

/// The words of a module in either byte order, its header included.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>, Damage> {
    let (words, rest) = bytes.as_chunks();
    let is_swapped = bytes.starts_with(&MAGIC_NUMBER.to_be_bytes());
    match bytes {
        [] => Err(Damage::Empty),
        _ if !is_swapped && !bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) => {
            Err(Damage::NoMagicNumber)
        }
        _ if words.len() < HEADER_WORDS => Err(Damage::Truncated("inside the header")),
        _ if !rest.is_empty() => Err(Damage::Truncated("inside a word")),
        _ if is_swapped => Ok(words.iter().map(|&word| u32::from_be_bytes(word)).collect()),
        _ => Ok(words.iter().map(|&word| u32::from_le_bytes(word)).collect()),
    }
}

/// The instructions after a module's header. Damage ends them.
pub fn instructions(module: &[u32]) -> impl Iterator<Item = Result<Instruction<'_>, Damage>> {
    let mut rest = module.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let first = *rest.first()?;
        Some(match std::mem::take(&mut rest).split_at_checked(first as usize >> 16) {
            None => Err(Damage::Truncated("inside an instruction")),
            Some(([], _)) => Err(Damage::ZeroLength),
            Some((words, after)) => {
                rest = after;
                Ok(Instruction { op: Op::from_u32(first & 0xffff), operands: &words[1..], words })
            }
        })
    })
}

/// The literal string that these operands start with, and the operands after it.
pub fn string(operands: &[u32]) -> (String, &[u32]) {
    let bytes = operands.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
    let rest = operands.get(bytes.len() / 4 + 1..).unwrap_or_default();
    (String::from_utf8_lossy(&bytes).into_owned(), rest)
}
