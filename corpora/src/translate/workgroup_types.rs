//! Gives workgroup memory types that have no explicit layout.
//!
//! naga puts offsets and strides on every structure and array, and Vulkan forbids them in workgroup
//! memory. One type may serve a buffer too, so each gets a plain copy, and a whole value is
//! converted where it is loaded from workgroup memory or stored there.

use std::collections::{HashMap, HashSet};

use shaderstat_common::module::{self, Damage, HEADER_WORDS, Instruction};
use spirv::{Op, StorageClass};

/// The word of the header that is above every id.
const BOUND: usize = 3;

#[derive(Default)]
struct Rewrite<'a> {
    words: Vec<u32>,
    /// The instruction that declares each array and structure.
    aggregates: HashMap<u32, Instruction<'a>>,
    /// The low word of each constant, for the lengths of arrays.
    constants: HashMap<u32, u32>,
    /// The plain copy of each aggregate that has one.
    copies: HashMap<u32, u32>,
    /// For pointers to aggregates in workgroup memory, and for their types: naga's aggregate.
    pointees: HashMap<u32, u32>,
    pointer_types: HashSet<u32>,
}

#[derive(Clone, Copy)]
enum Towards {
    Plain,
    Explicit,
}

pub(super) fn without_layouts(module: &[u32]) -> Result<Vec<u32>, Damage> {
    let mut rewrite = Rewrite { words: module[..HEADER_WORDS].to_vec(), ..Rewrite::default() };
    for instruction in module::instructions(module) {
        rewrite.add(instruction?);
    }
    Ok(rewrite.words)
}

impl<'a> Rewrite<'a> {
    fn add(&mut self, instruction: Instruction<'a>) {
        let pointee = |pointer: &u32| self.pointees.get(pointer).copied();
        match (instruction.op, instruction.operands) {
            (Some(Op::TypeArray | Op::TypeStruct), &[id, ..]) => {
                self.aggregates.insert(id, instruction);
            }
            (Some(Op::Constant), &[_, id, value, ..]) => {
                self.constants.insert(id, value);
            }
            (Some(Op::TypePointer), &[id, class, to])
                if class == StorageClass::Workgroup as u32 && self.aggregates.contains_key(&to) =>
            {
                self.pointer_types.insert(id);
                self.pointees.insert(id, to);
                let plain = self.plain(to);
                return self.push(Op::TypePointer, &[id, class, plain]);
            }
            // naga's only initial value for workgroup memory is zero.
            (Some(Op::Variable), &[ty, id, class, _]) if self.pointer_types.contains(&ty) => {
                let (to, zero) = (self.pointees[&ty], self.new_id());
                self.pointees.insert(id, to);
                self.push(Op::ConstantNull, &[self.copies[&to], zero]);
                return self.push(Op::Variable, &[ty, id, class, zero]);
            }
            (Some(Op::Variable | Op::AccessChain | Op::FunctionParameter), &[ty, id, ..]) => {
                self.pointees.extend(pointee(&ty).map(|to| (id, to)));
            }
            (Some(Op::Load), &[ty, id, pointer, ref access @ ..])
                if pointee(&pointer).is_some() =>
            {
                let loaded = self.new_id();
                self.push(Op::Load, &[&[self.copies[&ty], loaded, pointer], access].concat());
                return self.convert(ty, loaded, id, Towards::Explicit);
            }
            (Some(Op::Store), &[pointer, value, ref access @ ..])
                if pointee(&pointer).is_some() =>
            {
                let converted = self.new_id();
                self.convert(self.pointees[&pointer], value, converted, Towards::Plain);
                return self.push(Op::Store, &[&[pointer, converted], access].concat());
            }
            _ => {}
        }
        self.words.extend(instruction.words);
    }

    /// Declares the type's plain copy, if it needs one and has none.
    fn plain(&mut self, ty: u32) -> u32 {
        let Some(&Instruction { op: Some(op), operands, .. }) = self.aggregates.get(&ty) else {
            return ty;
        };
        if !self.copies.contains_key(&ty) {
            let mut copy = vec![self.new_id()];
            copy.extend(operands[1..].iter().map(|&operand| self.plain(operand)));
            self.push(op, &copy);
            self.copies.insert(ty, copy[0]);
        }
        self.copies[&ty]
    }

    /// Defines `result` as `value`, rebuilt part by part. `ty` is naga's aggregate.
    fn convert(&mut self, ty: u32, value: u32, result: u32, towards: Towards) {
        let parts = match self.aggregates[&ty] {
            Instruction { op: Some(Op::TypeArray), operands: &[_, element, length], .. } => {
                vec![element; self.constants[&length] as usize]
            }
            structure => structure.operands[1..].to_vec(),
        };
        let from_and_to = |rewrite: &mut Self, ty| match towards {
            Towards::Plain => (ty, rewrite.plain(ty)),
            Towards::Explicit => (rewrite.plain(ty), ty),
        };
        let mut construct = vec![from_and_to(self, ty).1, result];
        for (part, index) in parts.into_iter().zip(0..) {
            let ((from, to), extracted) = (from_and_to(self, part), self.new_id());
            self.push(Op::CompositeExtract, &[from, extracted, value, index]);
            construct.push(extracted);
            if from != to {
                let converted = self.new_id();
                self.convert(part, extracted, converted, towards);
                *construct.last_mut().expect("it was just added") = converted;
            }
        }
        self.push(Op::CompositeConstruct, &construct);
    }

    fn new_id(&mut self) -> u32 {
        self.words[BOUND] += 1;
        self.words[BOUND] - 1
    }

    fn push(&mut self, op: Op, operands: &[u32]) {
        let length = u16::try_from(operands.len() + 1).expect("workgroup memory is smaller");
        self.words.push(u32::from(length) << 16 | op as u32);
        self.words.extend(operands);
    }
}
