//! An index of a module's entry points, decorations, declarations, functions and blocks.

use rustc_hash::FxHashMap;
use spirv::{Decoration, ExecutionModel, Op as Spv};

use super::binary::{Id, Instruction};
use crate::error::{Error, Result, invalid, unsupported};
use crate::ir::Stage;

const LONGEST_FILE_NAME: usize = 255;

#[derive(Default)]
pub struct Module<'a> {
    entry_points: Vec<Instruction<'a>>,
    /// By target, member and kind, the first literal of each decoration.
    decorations: FxHashMap<(Id, Option<u32>, u32), u32>,
    pub instruction_sets: FxHashMap<Id, String>,
    /// Each `OpName` by its target, and each `OpString` by its id.
    texts: FxHashMap<Id, Instruction<'a>>,
    /// The extended instructions outside functions, which are debug information.
    pub extended_globals: FxHashMap<Id, Instruction<'a>>,
    /// Types, constants and global variables, in order.
    pub declarations: Vec<Instruction<'a>>,
    functions: FxHashMap<Id, Function>,
    blocks: FxHashMap<Id, SourceBlock<'a>>,
}

#[derive(Default)]
pub struct Function {
    pub params: Vec<Id>,
    pub blocks: Vec<Id>,
}

#[derive(Clone, Copy)]
pub struct SourceBlock<'a> {
    pub label: Id,
    pub body: &'a [Instruction<'a>],
    /// `OpSelectionMerge` or `OpLoopMerge`.
    pub merge: Option<Instruction<'a>>,
    pub terminator: Instruction<'a>,
}

impl<'a> Module<'a> {
    pub fn new(instructions: &'a [Instruction<'a>]) -> Result<Self> {
        let mut module = Module::default();
        let first_function = instructions.iter().position(|inst| inst.op == Spv::Function);
        let (globals, functions) =
            instructions.split_at(first_function.unwrap_or(instructions.len()));
        globals.iter().try_for_each(|&inst| module.add_global(inst))?;
        for function in functions.split_inclusive(|inst| inst.op == Spv::FunctionEnd) {
            module.add_function(function)?;
        }
        Ok(module)
    }

    fn add_global(&mut self, inst: Instruction<'a>) -> Result<()> {
        match inst.op {
            Spv::EntryPoint => self.entry_points.push(inst),
            Spv::ExtInstImport => drop(self.instruction_sets.insert(inst.word(0)?, inst.string(1))),
            Spv::Decorate => {
                let [target, kind] = inst.words()?;
                self.decorations.insert((target, None, kind), *inst.rest(2).first().unwrap_or(&0));
            }
            Spv::MemberDecorate => {
                let [target, member, kind] = inst.words()?;
                let literal = *inst.rest(3).first().unwrap_or(&0);
                self.decorations.insert((target, Some(member), kind), literal);
            }
            Spv::GroupDecorate | Spv::GroupMemberDecorate => {
                return unsupported("decoration groups");
            }
            Spv::Capability | Spv::Extension | Spv::MemoryModel | Spv::Nop => {}
            Spv::Name | Spv::String => self.texts.extend(inst.word(0).map(|id| (id, inst))),
            Spv::ExtInst => self.extended_globals.extend(inst.word(1).map(|id| (id, inst))),
            Spv::ExecutionMode | Spv::ExecutionModeId | Spv::ExtInstWithForwardRefsKHR => {}
            op if op.is_debug() || op.is_annotation() => {}
            _ => self.declarations.push(inst),
        }
        Ok(())
    }

    fn add_function(&mut self, instructions: &'a [Instruction<'a>]) -> Result<()> {
        // Debug information may stand between functions, and after the last.
        let Some(start) = instructions.iter().position(|inst| inst.op == Spv::Function) else {
            return Ok(());
        };
        let (header, body) = match &instructions[start..] {
            [header, body @ .., end] if end.op == Spv::FunctionEnd => (header, body),
            _ => return invalid("the module is truncated"),
        };
        let mut function = Function::default();
        for chunk in body.chunk_by(|_, next| next.op != Spv::Label) {
            if chunk[0].op == Spv::Label {
                let block = SourceBlock::new(chunk)?;
                function.blocks.push(block.label);
                self.blocks.insert(block.label, block);
            } else {
                let params = chunk.iter().filter(|inst| inst.op == Spv::FunctionParameter);
                function.params = params.map(|param| param.word(1)).collect::<Result<_>>()?;
            }
        }
        self.functions.insert(header.word(1)?, function);
        Ok(())
    }

    /// The function and stage of the first entry point that matches whatever is given.
    pub fn entry_point(&self, name: Option<&str>, stage: Option<Stage>) -> Result<(Id, Stage)> {
        for entry in &self.entry_points {
            let [model, function] = entry.words()?;
            let found = match ExecutionModel::from_u32(model) {
                Some(ExecutionModel::Vertex) => Ok(Stage::Vertex),
                Some(ExecutionModel::Fragment) => Ok(Stage::Fragment),
                Some(ExecutionModel::GLCompute) => Ok(Stage::Compute),
                Some(other) => unsupported(format!("{other:?} shaders")),
                None => unsupported(format!("execution model {model}")),
            };
            if name.is_none_or(|name| entry.string(2) == name)
                && stage.is_none_or(|stage| found == Ok(stage))
            {
                return Ok((function, found?));
            }
        }
        invalid(name.map_or("no entry point".into(), |name| format!("no entry point `{name}`")))
    }

    pub fn decoration(&self, target: Id, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(target, None, kind as u32)).copied()
    }

    pub fn member_decoration(&self, target: Id, member: u32, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(target, Some(member), kind as u32)).copied()
    }

    pub fn name(&self, id: Id) -> Option<String> {
        self.texts.get(&id).map(|inst| inst.string(1)).filter(|name| !name.is_empty())
    }

    /// The last part of the path in a string, as one printable line.
    pub fn file_name(&self, id: Id) -> String {
        let path = self.name(id).unwrap_or_default();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        name.chars().take(LONGEST_FILE_NAME).flat_map(char::escape_debug).collect()
    }

    pub fn function(&self, id: Id) -> Result<&Function> {
        let found = self.functions.get(&id).filter(|function| !function.blocks.is_empty());
        found.ok_or_else(|| Error::Invalid(format!("function %{id} has no body; is it truncated?")))
    }

    pub fn block(&self, id: Id) -> Result<SourceBlock<'a>> {
        self.blocks.get(&id).copied().ok_or_else(|| Error::Invalid(format!("%{id} is no block")))
    }
}

impl<'a> SourceBlock<'a> {
    fn new(instructions: &'a [Instruction<'a>]) -> Result<Self> {
        let label = instructions[0].word(0)?;
        let is_debug = |inst: &Instruction| inst.op.is_debug() || inst.op == Spv::ExtInst;
        let end = instructions.iter().rposition(|inst| !is_debug(inst)).filter(|&end| end > 0);
        let Some(end) = end else { return invalid(format!("block %{label} has no terminator")) };
        let (body, terminator) = (&instructions[1..end], instructions[end]);
        let merge = body.iter().rev().find(|inst| !is_debug(inst)).copied();
        let merge = merge.filter(|inst| matches!(inst.op, Spv::SelectionMerge | Spv::LoopMerge));
        Ok(Self { label, body, merge, terminator })
    }

    /// The blocks that the terminator names, repeats included.
    pub fn successors(&self) -> impl Iterator<Item = Id> + use<'a> {
        let (skip, step, count) = match self.terminator.op {
            Spv::Branch => (0, 1, 1),
            Spv::BranchConditional => (1, 1, 2),
            Spv::Switch => (1, 2, usize::MAX),
            _ => (0, 1, 0),
        };
        self.terminator.rest(skip).iter().copied().step_by(step).take(count)
    }

    pub fn phis(&self) -> impl Iterator<Item = &'a Instruction<'a>> + use<'a> {
        let leading =
            |inst: &&Instruction| matches!(inst.op, Spv::Phi | Spv::ExtInst) || inst.op.is_debug();
        self.body.iter().take_while(leading).filter(|inst| inst.op == Spv::Phi)
    }
}
