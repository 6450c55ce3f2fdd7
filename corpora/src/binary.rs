//! SPIR-V modules, in either byte order. Only the framing is checked; the meaning is the compiler's.

use std::collections::HashSet;

use shaderstat_common::module::{self, Damage};
use spirv::{ExecutionModel as Model, MAGIC_NUMBER, Op};

use crate::{Problem, Stage};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct EntryPoint {
    pub stage: Stage,
    pub name: String,
}

impl From<Damage> for Problem {
    fn from(damage: Damage) -> Self {
        Self::failed(damage)
    }
}

/// The entry points in the first bytes of a module, and whether more bytes could add none.
pub(crate) fn entry_points(start: &[u8]) -> Result<(Vec<EntryPoint>, bool), Problem> {
    let whole_words = if start.len() > 4 { start.len() / 4 * 4 } else { start.len() };
    let mut entries = Vec::new();
    for instruction in module::instructions(&module::words(&start[..whole_words])?) {
        let instruction = instruction?;
        match (instruction.op, instruction.operands) {
            (Some(Op::Name | Op::Decorate | Op::TypeVoid | Op::Function), _) => {
                return Ok((entries, true));
            }
            (Some(Op::EntryPoint), [model, _function, name @ ..]) => {
                entries.push(EntryPoint { stage: stage_of(*model)?, name: module::string(name).0 });
            }
            _ => {}
        }
    }
    Ok((entries, false))
}

fn stage_of(number: u32) -> Result<Stage, Problem> {
    let stage = match Model::from_u32(number) {
        Some(Model::TaskNV) => Some(Stage::Task),
        Some(Model::MeshNV) => Some(Stage::Mesh),
        model => Stage::find(|stage| Some(stage.execution_model()) == model),
    };
    stage.ok_or_else(|| Problem::unsupported(format!("SPIR-V execution model {number}")))
}

/// Makes a module little-endian, and checks that it is whole. Functions come last in a module, so
/// one that is cut between two instructions lacks part of them.
pub(crate) fn normalize(bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    let words = module::words(&bytes)?;
    let (mut defined, mut needed, mut is_in_function) = (HashSet::new(), Vec::new(), false);
    for instruction in module::instructions(&words) {
        let instruction = instruction?;
        match (instruction.op, instruction.operands) {
            (Some(Op::Function), &[_, id, ..]) => {
                defined.insert(id);
                is_in_function = true;
            }
            (Some(Op::FunctionEnd), _) => is_in_function = false,
            (Some(Op::EntryPoint), &[_, id, ..]) | (Some(Op::FunctionCall), &[_, _, id, ..]) => {
                needed.push(id)
            }
            _ => {}
        }
    }
    if is_in_function {
        Err(Damage::Truncated("inside a function").into())
    } else if defined.is_empty() || needed.iter().any(|id| !defined.contains(id)) {
        Err(Damage::Truncated("before all of its functions").into())
    } else if bytes.starts_with(&MAGIC_NUMBER.to_le_bytes()) {
        Ok(bytes)
    } else {
        Ok(words.into_iter().flat_map(u32::to_le_bytes).collect())
    }
}
