//! The GLSL functions that pack a small vector into one word, and unpack it.

use spirv::GlslStd450Op as Glsl;

use super::Reader;
use super::binary::Instruction;
use super::convert::{join, split};
use super::types::Scalar;
use super::values::{View, Words, narrow, widen};
use crate::error::{Result, unsupported};
use crate::ir::{Emitter, Op, Operand};

/// How each field of the word is encoded: a half float, or an integer that stands for a fraction.
#[derive(Clone, Copy)]
struct Field {
    view: View,
    bits: u32,
}

impl Field {
    /// The integer that stands for 1.0.
    fn scale(self) -> f32 {
        ((1_u32 << (self.bits - u32::from(self.view == View::Signed))) - 1) as f32
    }

    fn encode(self, code: &Emitter, number: Operand) -> Operand {
        let lowest = match self.view {
            View::Float => return code.unary(Op::FToHalf, number),
            View::Signed => -1.0,
            View::Unsigned => 0.0,
        };
        let scaled = code.float(number).max(lowest).min(1.0) * self.scale();
        narrow(code, scaled.apply(Op::FRound).apply(Op::FToS).operand, Scalar::Int(self.bits))
    }

    fn decode(self, code: &Emitter, field: Operand) -> Operand {
        let wide = widen(code, field, self.bits, self.view);
        let fraction = || code.float(wide).apply(Op::SToF) * self.scale().recip();
        match self.view {
            View::Float => wide,
            View::Signed => fraction().max(-1.0).operand,
            View::Unsigned => fraction().operand,
        }
    }

    /// GLSL works out a constant expression with a true division, which glslang leaves to us. It can
    /// be one bit from the product that [`Self::decode`] takes.
    fn decode_constant(self, word: u32, index: u32) -> Operand {
        let (top, spare) = (word << (32 - (index + 1) * self.bits), 32 - self.bits);
        let number = match self.view {
            View::Signed => (top as i32 >> spare) as f32,
            _ => (top >> spare) as f32,
        };
        (number / self.scale()).max(-1.0).into()
    }
}

impl Reader<'_> {
    pub(super) fn packing(&mut self, inst: Instruction, function: Glsl) -> Result<()> {
        use Glsl::*;
        let (view, bits) = match function {
            PackSnorm4x8 | UnpackSnorm4x8 => (View::Signed, 8),
            PackUnorm4x8 | UnpackUnorm4x8 => (View::Unsigned, 8),
            PackSnorm2x16 | UnpackSnorm2x16 => (View::Signed, 16),
            PackUnorm2x16 | UnpackUnorm2x16 => (View::Unsigned, 16),
            PackHalf2x16 | UnpackHalf2x16 => (View::Float, 16),
            _ => return unsupported(format!("GLSL.std.450 {function:?} on these types")),
        };
        let (field, code) = (Field { view, bits }, &self.code);
        let words = match self.words(inst.word(4)?)?[..] {
            [Operand::Imm(word)] if view != View::Float => {
                (0..32 / bits).map(|index| field.decode_constant(word, index)).collect()
            }
            [word] => split(code, word, 32 / bits, bits)
                .iter()
                .map(|&part| field.decode(code, part))
                .collect(),
            ref vector => {
                let parts: Words =
                    vector.iter().take(4).map(|&part| field.encode(code, part)).collect();
                Words::from_slice(&[join(code, &parts, bits)])
            }
        };
        self.define(inst, words)
    }
}
