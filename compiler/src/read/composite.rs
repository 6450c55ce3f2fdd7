//! Builds composites and takes them apart. With values split into words, most of it is free.

use std::ops::Range;

use smallvec::smallvec;
use spirv::Op as Spv;

use super::binary::{Id, Instruction};
use super::values::Words;
use super::{Entry, Reader};
use crate::error::Result;
use crate::ir::{Op, Operand};

impl Reader<'_> {
    pub(super) fn construct(&mut self, inst: Instruction) -> Result<()> {
        let mut words = Words::new();
        for &part in inst.rest(2) {
            let part = self.words(part)?;
            self.charge(part.len())?;
            words.extend(part);
        }
        self.define(inst, words)
    }

    pub(super) fn copy(&mut self, inst: Instruction) -> Result<()> {
        let [_, id, source] = inst.words()?;
        match self.entry(source)?.clone() {
            Entry::Data(_, words) => self.define(inst, words),
            other => {
                self.entries.insert(id, other);
                Ok(())
            }
        }
    }

    /// The words of `composite` that a path of indices selects.
    fn part_range(&self, inst: Instruction, composite: Id, path: &[u32]) -> Result<Range<usize>> {
        let (mut ty, mut start) = (self.typed(composite)?.0, 0);
        for &index in path {
            if index >= ty.part_count() {
                return Err(inst.malformed("has an index out of range"));
            }
            let (part, offset) = ty.part(index)?;
            (ty, start) = (part, start + offset);
        }
        Ok(start..start + ty.words)
    }

    pub(super) fn extract(&mut self, inst: Instruction) -> Result<()> {
        let composite = inst.word(2)?;
        let range = self.part_range(inst, composite, inst.rest(3))?;
        let words = Words::from_slice(&self.typed(composite)?.1[range]);
        self.define(inst, words)
    }

    pub(super) fn insert(&mut self, inst: Instruction) -> Result<()> {
        let [_, _, part, composite] = inst.words()?;
        let range = self.part_range(inst, composite, inst.rest(4))?;
        let (part, mut words) = (self.words(part)?, self.words(composite)?);
        if part.len() != range.len() {
            return Err(inst.malformed("has operands that do not fit its type"));
        }
        words[range].copy_from_slice(&part);
        self.define(inst, words)
    }

    /// The words in each component of a vector.
    fn component_words(&self, vector: Id) -> Result<usize> {
        Ok(self.bits(vector)?.div_ceil(32) as usize)
    }

    pub(super) fn shuffle(&mut self, inst: Instruction) -> Result<()> {
        let [_, _, first, second] = inst.words()?;
        let width = self.component_words(first)?;
        let (first, second) = (self.words(first)?, self.words(second)?);
        // An index past both vectors asks for an undefined component.
        let word =
            |at: usize| first.iter().chain(&second).nth(at).copied().unwrap_or(Operand::ZERO);
        let component = |&index: &u32| (0..width).map(move |half| index as usize * width + half);
        self.define(inst, inst.rest(4).iter().flat_map(component).map(word).collect())
    }

    pub(super) fn index_vector(&mut self, inst: Instruction) -> Result<()> {
        let [_, _, vector, operand] = inst.words()?;
        let (width, old) = (self.component_words(vector)?, self.words(vector)?);
        let inserts = inst.op == Spv::VectorInsertDynamic;
        let index = self.word(if inserts { inst.word(4)? } else { operand })?;
        let code = &self.code;
        let pick = |at: usize, chosen: &[Operand], otherwise: &[Operand]| -> Words {
            let test = code.binary(Op::IEq, index, at as u32);
            chosen.iter().zip(otherwise).map(|(&yes, &no)| code.select(test, yes, no)).collect()
        };
        let components = old.chunks(width).enumerate();
        let words = if inserts {
            let new = self.words(operand)?;
            components.flat_map(|(at, kept)| pick(at, &new, kept)).collect()
        } else {
            let first = Words::from_slice(&old[..width]);
            components.skip(1).fold(first, |so_far, (at, this)| pick(at, this, &so_far))
        };
        self.define(inst, words)
    }

    pub(super) fn select(&mut self, inst: Instruction) -> Result<()> {
        let [_, _, tests, yes, no] = inst.words()?;
        let (tests, yes, no) = (self.words(tests)?, self.words(yes)?, self.words(no)?);
        if tests.is_empty() {
            return Err(inst.malformed("has no condition"));
        }
        // One test may cover a whole composite, or the two words of a component.
        let test = |at: usize| tests[at * tests.len() / yes.len()];
        let pairs = yes.iter().zip(no).enumerate();
        let words = pairs.map(|(at, (&yes, no))| self.code.select(test(at), yes, no)).collect();
        self.define(inst, words)
    }

    pub(super) fn any_or_all(&mut self, inst: Instruction) -> Result<()> {
        let op = if inst.op == Spv::Any { Op::Or } else { Op::And };
        let result = self.code.combine(op, self.words(inst.word(2)?)?);
        self.define(inst, smallvec![result.unwrap_or(Operand::ZERO)])
    }
}
