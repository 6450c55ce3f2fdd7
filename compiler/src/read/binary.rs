//! The instructions of a SPIR-V binary, with checked access to their operands.

use shaderstat_common::module::{self, Damage};
use spirv::Op as Spv;

use crate::error::{Error, Result, unsupported, within_limit};

/// The name of a SPIR-V type, value, block or function.
pub type Id = u32;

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
        module::string(self.rest(index)).0
    }

    pub fn malformed(&self, problem: &str) -> Error {
        Error::Invalid(format!("Op{:?} {problem}", self.op))
    }

    pub fn unsupported<T>(&self) -> Result<T> {
        unsupported(format!("Op{:?}", self.op))
    }
}

/// The words of a module, whichever byte order it has.
pub fn words(bytes: &[u8]) -> Result<Vec<u32>> {
    within_limit(bytes.len(), MOST_BYTES, "bytes of SPIR-V")?;
    module::words(bytes).map_err(damaged)
}

pub fn instructions(words: &[u32]) -> Result<Vec<Instruction<'_>>> {
    let mut instructions = Vec::with_capacity(words.len() / 4);
    for found in module::instructions(words) {
        let module::Instruction { op, operands, words } = found.map_err(damaged)?;
        let Some(op) = op else {
            return unsupported(format!("opcode {}", words[0] & 0xffff));
        };
        instructions.push(Instruction { op, operands });
    }
    Ok(instructions)
}

fn damaged(damage: Damage) -> Error {
    let problem = match damage {
        Damage::Empty | Damage::NoMagicNumber => "it does not start with the magic number",
        Damage::Truncated(_) => "the module is truncated",
        Damage::ZeroLength => "an instruction has a length of zero",
    };
    Error::Invalid(problem.to_owned())
}
