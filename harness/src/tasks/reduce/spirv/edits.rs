//! Coarse edits of a module's functions. Each leaves dead code behind, for `spirv-opt` to remove.

use std::collections::{HashMap, HashSet};

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use spirv::{Op, Word};

/// One edit of a module. A place counts the instructions of all its blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Removes the instruction at a place, such as a store.
    Remove(usize),
    /// Gives the branch at a place a constant condition.
    Decide(usize, bool),
    /// Makes the users of a value use another.
    Replace { value: Word, by: Word },
}

/// Gives the edit of the instruction at a place, if there is one.
pub type Pass = fn(&Values, usize, &Instruction) -> Option<Edit>;

/// The kinds of edit, with those that remove most first.
pub const PASSES: [Pass; 7] = [
    |values, place, instruction| {
        values.has_only_an_effect(instruction).then_some(Edit::Remove(place))
    },
    |_, place, instruction| is_branch(instruction).then_some(Edit::Decide(place, false)),
    |_, place, instruction| is_branch(instruction).then_some(Edit::Decide(place, true)),
    |values, _, instruction| {
        replace(instruction, *values.first_of_type.get(&instruction.result_id?)?)
    },
    |values, _, instruction| {
        replace(instruction, values.operands_of_same_type(instruction).next()?)
    },
    |values, _, instruction| {
        replace(instruction, values.operands_of_same_type(instruction).last()?)
    },
    |values, _, instruction| {
        replace(instruction, *values.constant_of_type.get(&instruction.result_type?)?)
    },
];

/// What is known of a module's values.
#[derive(Default)]
pub struct Values {
    types: HashMap<Word, Word>,
    used: HashSet<Word>,
    constant_of_type: HashMap<Word, Word>,
    /// For a value, the first of its type in its function's first block, or else in its own block.
    first_of_type: HashMap<Word, Word>,
}

impl Values {
    fn new(module: &Module) -> Self {
        let typed = |instruction: &Instruction| instruction.result_id.zip(instruction.result_type);
        let constants = module.types_global_values.iter();
        let constants =
            constants.filter(|it| matches!(it.class.opcode, Op::Constant | Op::ConstantComposite));
        let mut values = Self {
            types: module.all_inst_iter().filter_map(typed).collect(),
            used: instructions(module)
                .flat_map(|it| &it.operands)
                .filter_map(Operand::id_ref_any)
                .collect(),
            constant_of_type: constants
                .filter_map(typed)
                .map(|(id, type_id)| (type_id, id))
                .collect(),
            ..Self::default()
        };
        for function in &module.functions {
            let mut in_first_block = None;
            for block in &function.blocks {
                let mut first: HashMap<Word, Word> = in_first_block.clone().unwrap_or_default();
                for (id, type_id) in block.instructions.iter().filter_map(typed) {
                    values.first_of_type.insert(id, *first.entry(type_id).or_insert(id));
                }
                in_first_block.get_or_insert(first);
            }
        }
        values
    }

    fn has_only_an_effect(&self, instruction: &Instruction) -> bool {
        let op = instruction.class.opcode;
        let is_control = rspirv::grammar::reflect::is_block_terminator(op)
            || matches!(op, Op::SelectionMerge | Op::LoopMerge);
        !is_control && instruction.result_id.is_none_or(|id| !self.used.contains(&id))
    }

    fn operands_of_same_type(&self, instruction: &Instruction) -> impl Iterator<Item = Word> {
        let ids = instruction.operands.iter().filter_map(Operand::id_ref_any);
        ids.filter(|id| {
            self.types.get(id).is_some_and(|&type_id| Some(type_id) == instruction.result_type)
        })
    }
}

fn is_branch(instruction: &Instruction) -> bool {
    instruction.class.opcode == Op::BranchConditional
}

fn replace(instruction: &Instruction, by: Word) -> Option<Edit> {
    instruction.result_id.filter(|&value| value != by).map(|value| Edit::Replace { value, by })
}

fn instructions(module: &Module) -> impl Iterator<Item = &Instruction> {
    module
        .functions
        .iter()
        .flat_map(|function| &function.blocks)
        .flat_map(|block| &block.instructions)
}

/// There are none for a module with an extension that `rspirv` does not know.
pub fn list(bytes: &[u8], pass: Pass) -> Vec<Edit> {
    let Ok(module) = rspirv::dr::load_bytes(bytes) else { return Vec::new() };
    let values = Values::new(&module);
    instructions(&module).enumerate().filter_map(|(place, it)| pass(&values, place, it)).collect()
}

pub fn apply(bytes: &[u8], edits: &[Edit]) -> Vec<u8> {
    let module = rspirv::dr::load_bytes(bytes).expect("its edits were listed");
    let mut builder = rspirv::dr::Builder::new_from_module(module);
    let (mut removed, mut conditions, mut replacements) =
        (HashSet::new(), HashMap::new(), HashMap::new());
    for &edit in edits {
        match edit {
            Edit::Remove(place) => {
                removed.insert(place);
            }
            Edit::Decide(place, way) => {
                let boolean = builder.type_bool();
                let constant = if way {
                    builder.constant_true(boolean)
                } else {
                    builder.constant_false(boolean)
                };
                conditions.insert(place, constant);
            }
            // Edits come in order, so `by` has its own replacement by now.
            Edit::Replace { value, by } => {
                replacements.insert(value, *replacements.get(&by).unwrap_or(&by));
            }
        }
    }
    let (mut module, mut places) = (builder.module(), 0..);
    for block in module.functions.iter_mut().flat_map(|function| &mut function.blocks) {
        block.instructions.retain_mut(|instruction| {
            let place = places.next().expect("the range has no end");
            for id in instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut) {
                *id = *replacements.get(id).unwrap_or(id);
            }
            if let Some(&constant) = conditions.get(&place) {
                instruction.operands[0] = Operand::IdRef(constant);
            }
            !removed.contains(&place)
        });
    }
    module.assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}
