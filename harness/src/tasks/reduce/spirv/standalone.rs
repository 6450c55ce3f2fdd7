//! Makes one shader a file that says all there is to know of it.

use std::collections::HashMap;

use anyhow::Result;
use shaderstat_common::module::{self, HEADER_WORDS, Instruction};
use shaderstat_corpora::Module;
use spirv::{Decoration, Op};

/// The module with no other entry point, and with its specialization as the constants' defaults.
pub fn of(shader: &Module) -> Result<Vec<u8>> {
    let words = module::words(shader.spirv())?;
    let instructions: Vec<Instruction> = module::instructions(&words).collect::<Result<_, _>>()?;
    let (mut kept, mut function) = (words[..HEADER_WORDS].to_vec(), None);
    let mut values: HashMap<u32, u64> = HashMap::new();
    for Instruction { op, operands, words } in instructions {
        let mut words = words.to_vec();
        match (op, operands) {
            (Some(Op::EntryPoint), [model, id, name @ ..]) => {
                let is_ours = *model == shader.stage().execution_model() as u32
                    && module::string(name).0 == shader.entry();
                if !is_ours {
                    continue;
                }
                function = Some(*id);
            }
            (Some(Op::ExecutionMode | Op::ExecutionModeId), [id, ..]) if Some(*id) != function => {
                continue;
            }
            (Some(Op::Decorate), &[id, decoration, spec_id])
                if decoration == Decoration::SpecId as u32 =>
            {
                let given = shader.specialization().iter().find(|(given, _)| *given == spec_id);
                values.extend(given.map(|&(_, bits)| (id, bits)));
            }
            (Some(Op::SpecConstant), [_, id, ..]) if values.contains_key(id) => {
                let halves = [values[id] as u32, (values[id] >> 32) as u32];
                words[3..].iter_mut().zip(halves).for_each(|(word, half)| *word = half);
            }
            (Some(Op::SpecConstantTrue | Op::SpecConstantFalse), [_, id])
                if values.contains_key(id) =>
            {
                let op = if values[id] == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue };
                words[0] = 3 << 16 | op as u32;
            }
            _ => {}
        }
        kept.extend(words);
    }
    Ok(kept.into_iter().flat_map(u32::to_le_bytes).collect())
}
