//! Instructions and their operands.

use std::fmt::Debug;
use std::hash::Hash;

use smallvec::SmallVec;

use super::texture::TextureMode;
use super::{BUILT_IN_BASE, Line, Op, ResourceId, Unit};

/// The bits of a true boolean.
pub const TRUE: u32 = u32::MAX;

/// Where an instruction's result goes: a value before allocation, a register after it.
pub trait Place: Copy + Debug + Eq + Hash + Ord {
    /// The letter before the number in the text form.
    const PREFIX: char;
    const IS_REGISTER: bool = Self::PREFIX == 'r';
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! place {
    ($(#[$doc:meta])* $name:ident $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl Place for $name {
            const PREFIX: char = $prefix;
            fn new(index: usize) -> Self {
                Self(index as u32)
            }
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

place!(
    /// An SSA value.
    Value 'v'
);
place!(
    /// A register.
    Reg 'r'
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Operand<P = Value> {
    Var(P),
    /// An entry of the shader's uniform table.
    Uniform(u32),
    Imm(u32),
}

impl<P: Place> Operand<P> {
    pub const ZERO: Self = Self::Imm(0);

    pub fn var(self) -> Option<P> {
        if let Self::Var(place) = self { Some(place) } else { None }
    }

    pub fn imm(self) -> Option<u32> {
        if let Self::Imm(bits) = self { Some(bits) } else { None }
    }

    /// The operand, if it is a uniform or a constant.
    pub fn direct(self) -> Option<Operand> {
        self.var().is_none().then(|| self.map(|_| Value::new(0)))
    }

    pub fn map<Q>(self, rename: impl FnOnce(P) -> Q) -> Operand<Q> {
        match self {
            Self::Var(place) => Operand::Var(rename(place)),
            Self::Uniform(index) => Operand::Uniform(index),
            Self::Imm(bits) => Operand::Imm(bits),
        }
    }
}

impl From<u32> for Operand {
    fn from(bits: u32) -> Self {
        Self::Imm(bits)
    }
}

impl From<f32> for Operand {
    fn from(number: f32) -> Self {
        Self::Imm(number.to_bits())
    }
}

impl From<Value> for Operand {
    fn from(value: Value) -> Self {
        Self::Var(value)
    }
}

/// The `mode` of a load or an input: what the source language took the data for. It changes no
/// result; the verifier uses it to invent plausible data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DataHint {
    Integer,
    Float,
    Half,
}

/// The scheduling fields of final code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Control {
    /// The scoreboard barrier, as a set, that is met when the results have arrived.
    pub signals: u8,
    /// The one that is met when the sources have been read.
    pub read_signals: u8,
    /// Whether the operation shares an instruction word with the one before it.
    pub joins_previous: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inst<P = Value> {
    pub op: Op,
    pub control: Control,
    /// A [`DataHint`], modifiers, a combining operation, a texture mode or a wait's set of barriers.
    pub mode: u16,
    pub line: Line,
    pub resource: ResourceId,
    /// A byte offset added to the address, a spill slot, or the size of a cluster of lanes.
    pub offset: u32,
    pub dests: SmallVec<[P; 4]>,
    pub srcs: SmallVec<[Operand<P>; 3]>,
}

impl<P: Place> Inst<P> {
    pub fn new(op: Op, dests: &[P], srcs: &[Operand<P>]) -> Self {
        Self {
            op,
            control: Control::default(),
            mode: 0,
            line: Line::default(),
            resource: ResourceId(0),
            offset: 0,
            dests: SmallVec::from_slice(dests),
            srcs: SmallVec::from_slice(srcs),
        }
    }

    pub fn mov(dest: P, src: Operand<P>) -> Self {
        Self::new(Op::Mov, &[dest], &[src])
    }

    pub fn at(self, offset: u32) -> Self {
        Self { offset, ..self }
    }

    pub fn on(self, resource: ResourceId) -> Self {
        Self { resource, ..self }
    }

    pub fn with_mode(self, mode: u16) -> Self {
        Self { mode, ..self }
    }

    /// This operation and its attributes over other places.
    pub fn with_places<Q: Place>(&self, dests: &[Q], srcs: &[Operand<Q>]) -> Inst<Q> {
        let inst = Inst::new(self.op, dests, srcs).on(self.resource).at(self.offset);
        Inst { control: self.control, mode: self.mode, line: self.line, ..inst }
    }

    /// The places that the instruction reads, repeats included.
    pub fn reads(&self) -> impl Iterator<Item = P> {
        self.srcs.iter().filter_map(|src| src.var())
    }

    /// The uniforms and constants that have to be encoded, with their positions. A part of an
    /// address that is zero is simply left out.
    pub fn direct_operands(&self) -> impl Iterator<Item = (usize, Operand)> {
        let address_parts = match self.op {
            Op::Input | Op::Interpolate | Op::Export => 1,
            op => 2 * usize::from(op.addresses_memory()),
        };
        let direct = self.srcs.iter().enumerate().filter_map(|(at, src)| Some((at, src.direct()?)));
        direct.filter(move |&(at, src)| at >= address_parts || src != Operand::ZERO)
    }

    /// Whether the instruction only puts a uniform or a constant into a register.
    pub fn is_constant_load(&self) -> bool {
        matches!(self.op, Op::LoadUniform | Op::Mov) && self.srcs[0].var().is_none()
    }

    /// Whether the instruction reads a word of a location, at a constant address.
    pub fn is_direct_input(&self) -> bool {
        self.op == Op::Input && self.srcs[0] == Operand::ZERO && self.offset < BUILT_IN_BASE
    }

    /// How many of the last sources go ahead of a request: all but its address or first coordinate.
    pub fn sent_words(&self) -> usize {
        match self.op {
            op if op.addresses_memory() => self.srcs.len() - 2,
            op if op.unit() == Unit::Texture => self.srcs.len().saturating_sub(1),
            _ => 0,
        }
    }

    /// Whether the instruction is a texture request with two 16-bit channels in each result.
    pub fn returns_halves(&self) -> bool {
        let kind = TextureMode::QUEUED | TextureMode::INTEGER | TextureMode::LEVELS;
        matches!(self.op, Op::Sample | Op::Fetch)
            && self.mode & kind.bits() == TextureMode::QUEUED.bits()
    }

    /// Whether the instruction is a request that something comes back from.
    pub fn awaits_results(&self) -> bool {
        self.op.is_request() && !self.dests.is_empty()
    }

    /// How many of the last sources must sit in an aligned run of registers; 0 or at least 2.
    pub fn source_run(&self) -> usize {
        let length = match self.op {
            Op::Store | Op::CompareExchange => self.srcs.len() - 2,
            Op::Export => self.srcs.len() - 1,
            op if op.unit() == Unit::Texture && self.mode & TextureMode::QUEUED.bits() != 0 => 0,
            op if op == Op::Spill || op.unit() == Unit::Texture => self.srcs.len(),
            _ => 0,
        };
        if length > 1 { length } else { 0 }
    }

    pub fn combiner(&self) -> Op {
        Op::ALL[usize::from(self.mode)]
    }

    pub fn data_hint(&self) -> DataHint {
        let hints = [DataHint::Float, DataHint::Half];
        hints.into_iter().find(|&hint| hint as u16 == self.mode).unwrap_or(DataHint::Integer)
    }
}

impl Reg {
    /// The multiple at which a run of `length` registers must start.
    pub fn run_alignment(length: usize) -> usize {
        length.next_power_of_two().min(4)
    }
}
