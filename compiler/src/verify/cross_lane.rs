//! The operations that read other lanes. An inactive lane is never read: the reader gets its own
//! value in its place, so that the result depends on nothing stale.

use super::{LANES, Lanes, Mask, lanes};
use crate::ir::eval::eval;
use crate::ir::{Inst, Op, Place};

pub fn result<P: Place>(inst: &Inst<P>, srcs: &[Lanes], mask: Mask) -> Lanes {
    let data = srcs[0];
    std::array::from_fn(|lane| {
        let from = |other: usize| data[if mask >> other & 1 == 1 { other } else { lane }];
        let difference = |bit: usize| eval(Op::FSub, [from(lane | bit), from(lane & !bit), 0]);
        let combined = |include: &dyn Fn(usize) -> bool| {
            let words = lanes(mask).filter(|&other| include(other)).map(|other| data[other]);
            words.reduce(|a, b| eval(inst.combiner(), [a, b, 0]))
        };
        let cluster = if inst.offset == 0 { LANES } else { inst.offset as usize };
        match inst.op {
            Op::Ddx => difference(1),
            Op::Ddy => difference(2),
            Op::Ballot => {
                lanes(mask).filter(|&other| data[other] != 0).map(|other| 1 << other).sum()
            }
            Op::Shuffle => from(srcs[1][lane] as usize % LANES),
            Op::ReadFirst => data[mask.trailing_zeros() as usize],
            Op::Reduce => combined(&|other| other / cluster == lane / cluster).unwrap_or(0),
            Op::Scan => combined(&|other| other <= lane).unwrap_or(0),
            Op::ScanBefore => combined(&|other| other < lane).unwrap_or(srcs[1][lane]),
            op => unreachable!("{} reads no other lane", op.name()),
        }
    })
}
