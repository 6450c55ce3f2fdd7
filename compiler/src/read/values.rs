//! What each id stands for, and checked ways to read and define values.

use smallvec::SmallVec;

use super::Reader;
use super::binary::{Id, Instruction};
use super::image::Handle;
use super::memory::Pointer;
use super::types::{Scalar, Ty};
use crate::error::{Error, Result, invalid, unsupported};
use crate::ir::{Emitter, Op, Operand};

/// The scalars of a value, in the order of its members, elements, columns and components.
pub type Words = SmallVec<[Operand; 4]>;

#[derive(Clone)]
pub enum Entry {
    Type(Ty),
    Data(Ty, Words),
    Pointer(Pointer),
    Handle(Handle),
}

/// How an instruction reads the words of its operands, or means those of its result. The IR
/// computes in 32 bits, so narrow numbers are widened before and narrowed after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Unsigned,
    Signed,
    Float,
}

pub fn widen(code: &Emitter, word: Operand, bits: u32, view: View) -> Operand {
    match view {
        View::Float if bits == 16 => code.unary(Op::HalfToF, word),
        View::Signed if bits < 32 => {
            code.binary(Op::SShr, code.binary(Op::Shl, word, 32 - bits), 32 - bits)
        }
        _ => word,
    }
}

pub fn narrow(code: &Emitter, word: Operand, scalar: Scalar) -> Operand {
    match scalar {
        Scalar::Float(16) => code.unary(Op::FToHalf, word),
        Scalar::Int(bits @ ..32) => code.binary(Op::And, word, (1_u32 << bits) - 1),
        _ => word,
    }
}

impl Reader<'_> {
    pub(super) fn entry(&self, id: Id) -> Result<&Entry> {
        self.entries.get(&id).ok_or_else(|| Error::Invalid(format!("%{id} is not defined")))
    }

    pub(super) fn ty(&self, id: Id) -> Result<Ty> {
        match self.entry(id)? {
            Entry::Type(ty) => Ok(ty.clone()),
            _ => invalid(format!("%{id} is not a type")),
        }
    }

    pub(super) fn typed(&self, id: Id) -> Result<(&Ty, &Words)> {
        match self.entry(id)? {
            Entry::Data(ty, words) => Ok((ty, words)),
            Entry::Pointer(_) => unsupported("variable pointers"),
            Entry::Handle(_) => unsupported("images and samplers as data"),
            Entry::Type(_) => invalid(format!("%{id} is not a value")),
        }
    }

    pub(super) fn words(&self, id: Id) -> Result<Words> {
        match self.entry(id)? {
            Entry::Pointer(pointer) => self.device_address(pointer),
            _ => Ok(self.typed(id)?.1.clone()),
        }
    }

    pub(super) fn bits(&self, id: Id) -> Result<u32> {
        Ok(self.typed(id)?.0.scalar()?.bits())
    }

    pub(super) fn viewed(&self, id: Id, view: View) -> Result<Words> {
        let (ty, words) = self.typed(id)?;
        let bits = ty.scalar()?.bits();
        Ok(words.iter().map(|&word| widen(&self.code, word, bits, view)).collect())
    }

    /// A scalar, or the low word of one.
    pub(super) fn word(&self, id: Id) -> Result<Operand> {
        let first = self.typed(id)?.1.first().copied();
        first.ok_or_else(|| Error::Invalid(format!("%{id} is not a scalar")))
    }

    pub(super) fn literal(&self, id: Id) -> Result<u32> {
        self.word(id)?.imm().ok_or_else(|| Error::Invalid(format!("%{id} is not a constant")))
    }

    /// Gives `inst` its result, which needs no narrowing.
    pub(super) fn define(&mut self, inst: Instruction, words: Words) -> Result<()> {
        let [ty, id] = inst.words()?;
        let ty = self.ty(ty)?;
        if words.len() != ty.words {
            return Err(inst.malformed("has operands that do not fit its type"));
        }
        self.charge(words.len())?;
        self.entries.insert(id, Entry::Data(ty, words));
        Ok(())
    }

    /// Gives `inst` a result that was computed in 32 bits.
    pub(super) fn define_narrowed(&mut self, inst: Instruction, words: Words) -> Result<()> {
        let scalar = self.ty(inst.word(0)?)?.scalar()?;
        let words = words.into_iter().map(|word| narrow(&self.code, word, scalar)).collect();
        self.define(inst, words)
    }

    /// Computes each component from the same component of the `N` operands from `first` on.
    /// A scalar operand stands for every component.
    pub(super) fn componentwise<const N: usize>(
        &mut self,
        inst: Instruction,
        first: usize,
        view: View,
        compute: impl Fn(&Emitter, [Operand; N]) -> Operand,
    ) -> Result<()> {
        let count = self.ty(inst.word(0)?)?.words;
        let mut operands: [Words; N] = std::array::from_fn(|_| Words::new());
        for (index, operand) in operands.iter_mut().enumerate() {
            let id = inst.word(first + index)?;
            if self.bits(id)? == 64 {
                return unsupported(format!("Op{:?} on 64-bit integers", inst.op));
            }
            *operand = self.viewed(id, view)?;
            if operand.len() != count && operand.len() != 1 {
                return Err(inst.malformed("has operands that do not fit its type"));
            }
        }
        self.charge(count)?;
        let component = |at: usize| operands.each_ref().map(|words| words[at % words.len()]);
        let words = (0..count).map(|at| compute(&self.code, component(at))).collect();
        self.define_narrowed(inst, words)
    }
}
