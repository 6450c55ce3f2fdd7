//! An index of a module's declarations, seen from one entry point.

use std::collections::{BTreeSet, HashMap};

use shaderstat_common::module::{self, HEADER_WORDS, Instruction};
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};

use super::Id;
use crate::problem::{Problem, Result};

/// A variable at module level.
#[derive(Clone, Copy)]
pub struct Variable {
    pub id: Id,
    pub storage: StorageClass,
    /// The type that it holds.
    pub pointee: Id,
}

pub struct Module<'a> {
    pub header: &'a [u32],
    pub instructions: Vec<Instruction<'a>>,
    pub model: ExecutionModel,
    pub capabilities: Vec<Capability>,
    pub variables: Vec<Variable>,
    /// The values given to specialisation constants, by `SpecId`.
    pub(super) specialization: Vec<(u32, u64)>,
    interface: BTreeSet<Id>,
    modes: Vec<&'a [u32]>,
    definitions: HashMap<Id, Instruction<'a>>,
    /// By target and member. Each is a decoration followed by its operands.
    decorations: HashMap<(Id, Option<u32>), Vec<&'a [u32]>>,
    /// The indices of each access chain, by its base.
    chains: HashMap<Id, Vec<&'a [u32]>>,
    has_unknown_instruction: bool,
}

impl<'a> Module<'a> {
    pub fn parse(words: &'a [u32], model: ExecutionModel, entry: &str) -> Result<Self> {
        let header = &words[..HEADER_WORDS];
        let instructions: std::result::Result<Vec<_>, _> = module::instructions(words).collect();
        let instructions = instructions.map_err(Problem::failed)?;
        let (function, interface) = instructions
            .iter()
            .find_map(|instruction| entry_point(instruction, model, entry))
            .ok_or_else(|| Problem::failed(format!("no entry point `{entry}` of this stage")))?;
        let mut module = Self {
            header,
            instructions: Vec::new(),
            model,
            capabilities: Vec::new(),
            variables: Vec::new(),
            specialization: Vec::new(),
            interface: interface.iter().copied().collect(),
            modes: Vec::new(),
            definitions: HashMap::new(),
            decorations: HashMap::new(),
            chains: HashMap::new(),
            has_unknown_instruction: false,
        };
        for &instruction in &instructions {
            module.index(instruction, function)?;
        }
        module.instructions = instructions;
        Ok(module)
    }

    fn index(&mut self, instruction: Instruction<'a>, function: Id) -> Result<()> {
        let Some(op) = instruction.op else {
            self.has_unknown_instruction = true;
            return Ok(());
        };
        match (op, instruction.operands) {
            (Op::Capability, &[number]) => self.capabilities.extend(Capability::from_u32(number)),
            (Op::ExecutionMode, [target, mode @ ..]) if *target == function => {
                self.modes.push(mode);
            }
            (Op::Decorate, [target, decoration @ ..]) => {
                self.decorations.entry((*target, None)).or_default().push(decoration);
            }
            (Op::MemberDecorate, [target, member, decoration @ ..]) => {
                let decorations = self.decorations.entry((*target, Some(*member)));
                decorations.or_default().push(decoration);
            }
            (Op::DecorationGroup, _) => return Err(Problem::unsupported("decoration groups")),
            (Op::AccessChain | Op::InBoundsAccessChain, [_, _, base, indices @ ..]) => {
                self.chains.entry(*base).or_default().push(indices);
            }
            (Op::Variable, &[pointer, id, storage, ..]) => {
                let storage = StorageClass::from_u32(storage);
                if let Some(storage) = storage.filter(|&class| class != StorageClass::Function) {
                    let (Op::TypePointer, &[_, pointee]) = self.definition(pointer)? else {
                        return Err(Problem::damaged(format!("%{pointer} is not a pointer")));
                    };
                    self.variables.push(Variable { id, storage, pointee });
                }
            }
            (Op::UntypedVariableKHR, &[_, id, storage, ref data_type @ ..]) => {
                let storage = StorageClass::from_u32(storage);
                if let Some(storage) = storage.filter(|&class| class != StorageClass::Function) {
                    let unknown =
                        || Problem::unsupported("a descriptor heap, or a variable of no type");
                    let pointee = *data_type.first().ok_or_else(unknown)?;
                    self.variables.push(Variable { id, storage, pointee });
                }
            }
            (_, &[id, ..]) if op.is_type() && op != Op::TypeForwardPointer => {
                self.definitions.insert(id, instruction);
            }
            (_, &[_, id, ..]) if op.is_constant() => {
                self.definitions.insert(id, instruction);
            }
            _ => {}
        }
        Ok(())
    }

    /// The opcode of a type or a constant, and the operands that follow its id.
    pub fn definition(&self, id: Id) -> Result<(Op, &'a [u32])> {
        match self.definitions.get(&id) {
            Some(&Instruction { op: Some(op), operands, .. }) => {
                Ok((op, &operands[if op.is_constant() { 2 } else { 1 }..]))
            }
            _ if self.has_unknown_instruction => Err(Problem::unsupported(format!(
                "%{id} is of a kind that is newer than shaderstat"
            ))),
            _ => Err(Problem::damaged(format!("%{id} is no type or constant"))),
        }
    }

    /// The entry point's inputs or outputs.
    pub fn interface(&self, storage: StorageClass) -> impl Iterator<Item = &Variable> {
        self.variables
            .iter()
            .filter(move |variable| variable.storage == storage)
            .filter(|variable| self.interface.contains(&variable.id))
    }

    /// The operands of one of the entry point's modes, if it has that mode.
    pub fn mode(&self, mode: ExecutionMode) -> Option<&'a [u32]> {
        self.modes.iter().find_map(|words| words.strip_prefix(&[mode as u32]))
    }

    /// The first operand of a decoration, or zero if it has none.
    pub fn decoration(&self, id: Id, member: Option<u32>, decoration: Decoration) -> Option<u32> {
        let all = self.decorations.get(&(id, member))?;
        let operands = all.iter().find_map(|words| words.strip_prefix(&[decoration as u32]))?;
        Some(operands.first().copied().unwrap_or(0))
    }

    pub fn built_in(&self, id: Id, member: Option<u32>) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.decoration(id, member, Decoration::BuiltIn)?)
    }

    /// The constants with which the code indexes a variable, `depth` levels below its top.
    pub fn constant_indices(&self, variable: Id, depth: usize) -> impl Iterator<Item = u32> {
        self.chains
            .get(&variable)
            .into_iter()
            .flatten()
            .filter_map(move |indices| self.integer(*indices.get(depth)?))
    }
}

/// The function and the interface, if this instruction declares that entry point.
fn entry_point<'a>(
    instruction: &Instruction<'a>,
    model: ExecutionModel,
    name: &str,
) -> Option<(Id, &'a [Id])> {
    let (Some(Op::EntryPoint), [found, function, rest @ ..]) =
        (instruction.op, instruction.operands)
    else {
        return None;
    };
    let (found_name, interface) = module::string(rest);
    (*found == model as u32 && found_name == name).then_some((*function, interface))
}
