//! The GLSL functions on whole vectors.

use spirv::GlslStd450Op as Glsl;

use super::Reader;
use super::binary::Instruction;
use super::matrix::dot;
use super::values::{View, Words};
use crate::error::Result;
use crate::ir::{Emitter, Float, Op, Operand};

impl Reader<'_> {
    pub(super) fn geometry(&mut self, inst: Instruction, function: Glsl) -> Result<()> {
        let operands = inst.rest(4).iter().map(|&id| self.viewed(id, View::Float));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        let words = emit(&self.code, function, &operands);
        self.define_narrowed(inst, words.ok_or_else(|| inst.malformed("has the wrong operands"))?)
    }
}

fn emit(code: &Emitter, function: Glsl, operands: &[Words]) -> Option<Words> {
    let float = |operand: Operand| code.float(operand);
    let length = |vector: &Words| match vector[..] {
        [scalar] => float(scalar).abs(),
        _ => dot(code, vector, vector).sqrt(),
    };
    fn each<'e>(a: &Words, b: &Words, formula: impl Fn(Operand, Operand) -> Float<'e>) -> Words {
        a.iter().zip(b).map(|(&a, &b)| formula(a, b).operand).collect()
    }
    Some(match (function, operands) {
        (Glsl::Length, [vector]) => Words::from_slice(&[length(vector).operand]),
        (Glsl::Distance, [a, b]) => {
            Words::from_slice(&[length(&each(a, b, |a, b| float(a) - b)).operand])
        }
        (Glsl::Normalize, [vector]) => {
            let scale = dot(code, vector, vector).apply(Op::FRsq);
            each(vector, vector, |component, _| scale * component)
        }
        (Glsl::Cross, [a, b]) if a.len() == 3 && b.len() == 3 => [(1, 2), (2, 0), (0, 1)]
            .into_iter()
            .map(|(i, j)| (float(a[i]) * b[j] - float(a[j]) * b[i]).operand)
            .collect(),
        (Glsl::FaceForward, [normal, incident, reference]) => {
            let facing = dot(code, reference, incident).less_than(0.0);
            each(normal, normal, |n, _| float(n).when(facing, -float(n)))
        }
        (Glsl::Reflect, [incident, normal]) => {
            let scale = dot(code, normal, incident) * 2.0;
            each(incident, normal, |i, n| float(i) - scale * n)
        }
        (Glsl::Refract, [incident, normal, ratio]) => {
            let (ratio, cosine) = (float(*ratio.first()?), dot(code, normal, incident));
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            let (reflected, scale) = (square.less_than(0.0), ratio * cosine + square.sqrt());
            each(incident, normal, |i, n| code.float(0.0).when(reflected, ratio * i - scale * n))
        }
        _ => return None,
    })
}
