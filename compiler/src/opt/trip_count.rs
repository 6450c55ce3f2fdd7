//! Finds how often a loop repeats, by running the part of it that depends only on constants.
//!
//! That covers any step and any comparison, with no pattern for each.

use rustc_hash::FxHashMap;

use crate::ir::eval::eval_known;
use crate::ir::tree::{Destination, Item, Kind, Label, Region};
use crate::ir::{Condition, Operand, Value};

/// A loop is certain to be left at item `item` of its body, after `repeats` whole rounds. It may
/// be left earlier, by a break that depends on data.
pub struct Bound {
    pub repeats: usize,
    pub item: usize,
}

pub fn bound(
    label: Label,
    params: &[Value],
    args: &[Operand],
    body: &Region,
    most: usize,
) -> Option<Bound> {
    let mut continues = 0;
    body.walk(&mut |region| {
        continues += usize::from(region.exit.to == Destination::Continue(label))
    });
    if continues != 1 || body.exit.to != Destination::Continue(label) {
        return None;
    }
    let mut state: Vec<Option<u32>> = args.iter().map(|arg| arg.imm()).collect();
    for repeats in 0..=most {
        let mut known: FxHashMap<Value, u32> =
            params.iter().zip(&state).filter_map(|(&param, &bits)| Some((param, bits?))).collect();
        let mut any_test_known = false;
        for (index, item) in body.items.iter().enumerate() {
            if let Item::Code(code) = item {
                for inst in code {
                    let bits = eval_known(inst.op, &inst.srcs, |src| bits_of(&known, src));
                    known.extend(bits.map(|bits| (inst.dests[0], bits)));
                }
            } else if let Some(test) = exit_test(item)
                && let Some(bits) = bits_of(&known, test.value)
            {
                if test.holds_for(bits) {
                    return Some(Bound { repeats, item: index });
                }
                any_test_known = true;
            }
        }
        if !any_test_known {
            return None;
        }
        state = body.exit.args.iter().map(|&arg| bits_of(&known, arg)).collect();
    }
    None
}

fn bits_of(known: &FxHashMap<Value, u32>, operand: Operand) -> Option<u32> {
    operand.imm().or_else(|| known.get(&operand.var()?).copied())
}

/// The condition of an `if` whose first arm cannot come back to the code after it.
fn exit_test(item: &Item) -> Option<Condition> {
    let Item::Construct(construct) = item else { return None };
    let Kind::If { condition, arms: [first, _] } = &construct.kind else { return None };
    let mut comes_back = false;
    first.walk(&mut |region| comes_back |= region.exit.to == Destination::Break(construct.label));
    (!comes_back).then_some(*condition)
}
