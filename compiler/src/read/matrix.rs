//! Products, transposes, determinants and inverses. Matrices are stored column by column.

use spirv::{Decoration, Op as Spv};

use super::Reader;
use super::binary::{Id, Instruction};
use super::types::Shape;
use super::values::{View, Words};
use crate::error::Result;
use crate::ir::{Emitter, Float, Op, Operand};

/// A matrix, or a vector as one column.
pub struct Matrix {
    pub words: Words,
    rows: usize,
}

impl Matrix {
    fn columns(&self) -> std::slice::Chunks<'_, Operand> {
        self.words.chunks(self.rows)
    }

    fn transposed(&self) -> Matrix {
        let row = |row: usize| self.columns().map(move |column| column[row]);
        Matrix { words: (0..self.rows).flat_map(row).collect(), rows: self.columns().len() }
    }

    fn without(&self, column: usize, row: usize) -> Matrix {
        let kept = |&(at, _): &(usize, &Operand)| at / self.rows != column && at % self.rows != row;
        let words = self.words.iter().enumerate().filter(kept).map(|(_, &word)| word).collect();
        Matrix { words, rows: self.rows - 1 }
    }

    fn determinant<'e>(&self, code: &'e Emitter) -> Float<'e> {
        if self.rows == 1 {
            return code.float(self.words[0]);
        }
        let term = |row: usize| self.without(0, row).determinant(code) * self.words[row];
        (1..self.rows)
            .fold(term(0), |sum, row| if row % 2 == 0 { sum + term(row) } else { sum - term(row) })
    }

    fn inverse(&self, code: &Emitter) -> Words {
        let scale = 1.0 / self.determinant(code);
        let scales = [scale, -scale];
        let element = |at: usize| {
            let (column, row) = (at / self.rows, at % self.rows);
            (self.without(row, column).determinant(code) * scales[(row + column) % 2]).operand
        };
        (0..self.words.len()).map(element).collect()
    }
}

/// The sum starts at the last term. In a transformed point that is a product with one, which
/// folds away and leaves nothing but multiply-adds.
pub fn dot<'e>(code: &'e Emitter, a: &[Operand], b: &[Operand]) -> Float<'e> {
    let products = a.iter().zip(b).rev().map(|(&a, &b)| code.binary(Op::FMul, a, b));
    code.float(code.combine(Op::FAdd, products).unwrap_or(Operand::ZERO))
}

impl Reader<'_> {
    fn as_matrix(&self, id: Id) -> Result<Matrix> {
        let words = self.viewed(id, View::Float)?;
        let rows = match &self.typed(id)?.0.shape {
            Shape::Matrix(column, _) => column.words,
            _ => words.len(),
        };
        Ok(Matrix { words, rows })
    }

    pub(super) fn matrix(&mut self, inst: Instruction) -> Result<()> {
        let left = self.as_matrix(inst.word(2)?)?;
        let right = || self.as_matrix(inst.word(3)?);
        let words = match inst.op {
            Spv::Transpose => left.transposed().words,
            Spv::Dot | Spv::VectorTimesMatrix => right()?
                .columns()
                .map(|column| dot(&self.code, &left.words, column).operand)
                .collect(),
            Spv::MatrixTimesVector => self.transform(inst, &left, right()?.words)?,
            Spv::MatrixTimesMatrix => {
                let (right, id) = (right()?, inst.word(1)?);
                let words = self.product(&left, &right);
                if self.may_reorder(id) && self.bits(inst.word(2)?)? == 32 {
                    self.products.insert(id, [left, right]);
                }
                words
            }
            _ => self.product(&left, &right()?.transposed()),
        };
        self.define_narrowed(inst, words)
    }

    fn product(&self, left: &Matrix, right: &Matrix) -> Words {
        right.columns().flat_map(|column| self.times_vector(left, column)).collect()
    }

    /// Adds up the scaled columns. With multiply-adds the last is first, as in [`dot`].
    fn times_vector(&self, matrix: &Matrix, vector: &[Operand]) -> Words {
        let code = &self.code;
        let mut terms: Vec<_> = matrix.columns().zip(vector).collect();
        let moved = terms.len().min(usize::from(self.fuses));
        terms.rotate_right(moved);
        // Without multiply-adds, Mesa adds the constant columns between the two products.
        if !self.fuses
            && vector.len() > 2
            && vector[2..].iter().all(|factor| factor.imm().is_some())
        {
            terms[1..].rotate_left(1);
        }
        let scaled = terms.into_iter().map(|(column, &factor)| -> Words {
            column.iter().map(|&word| code.binary(Op::FMul, word, factor)).collect()
        });
        let add = |sum: Words, term: Words| {
            sum.into_iter().zip(term).map(|(a, b)| code.binary(Op::FAdd, a, b)).collect()
        };
        scaled.reduce(add).unwrap_or_default()
    }

    fn may_reorder(&self, result: Id) -> bool {
        self.module.decoration(result, Decoration::NoContraction).is_none()
    }

    /// A product of matrices is applied one factor after the other, which is far less work than
    /// forming it. The product is then dead code, unless something else reads it.
    fn transform(&self, inst: Instruction, matrix: &Matrix, vector: Words) -> Result<Words> {
        Ok(match self.products.get(&inst.word(2)?) {
            Some([left, right]) if self.may_reorder(inst.word(1)?) => {
                self.times_vector(left, &self.times_vector(right, &vector))
            }
            _ => self.times_vector(matrix, &vector),
        })
    }

    /// The extended instructions on one square matrix: its inverse, or else its determinant.
    pub(super) fn square_matrix(&mut self, inst: Instruction, inverts: bool) -> Result<()> {
        let matrix = self.as_matrix(inst.word(4)?)?;
        if !(2..=4).contains(&matrix.rows) || matrix.columns().len() != matrix.rows {
            return Err(inst.malformed("needs a square matrix"));
        }
        let words = match inverts {
            true => matrix.inverse(&self.code),
            false => Words::from_slice(&[matrix.determinant(&self.code).operand]),
        };
        self.define_narrowed(inst, words)
    }
}
