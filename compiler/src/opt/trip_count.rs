//! Finds how often a loop repeats, by running the part of it that depends only on constants.
//!
//! That covers any step and any comparison, with no pattern for each.

use rustc_hash::FxHashMap;

use crate::ir::eval::eval_known;
use crate::ir::tree::{Construct, Destination, Item, Kind, Region};
use crate::ir::{Condition, End, Inst, Operand, Shader, Value};

/// The longest loop that is counted for the cycle estimate.
const MOST_COUNTED: usize = 4096;

/// A loop is certain to be left after `repeats` whole rounds. It may be left earlier, by a break
/// that depends on data.
#[derive(Clone, Copy)]
pub struct Bound {
    pub repeats: usize,
    /// The position of the test that leaves, among the body's items and among its constructs.
    pub item: usize,
    pub constructs_before: usize,
}

enum Step<'a> {
    Compute(&'a Inst),
    Test(Condition, usize),
}

/// The bound of each loop, in program order.
pub fn bounds(shader: &mut Shader) -> Vec<Option<Bound>> {
    fn collect(region: &Region, bounds: &mut Vec<Option<Bound>>) {
        for item in &region.items {
            let Item::Construct(construct) = item else { continue };
            bounds.extend(
                matches!(construct.kind, Kind::Loop { .. }).then(|| bound(construct, MOST_COUNTED)),
            );
            construct.kind.regions().iter().for_each(|inner| collect(inner, bounds));
        }
    }
    let mut bounds = Vec::new();
    if shader.blocks.iter().any(|block| matches!(block.end, End::Loop { .. })) {
        let tree = Region::from_blocks(std::mem::take(&mut shader.blocks));
        collect(&tree, &mut bounds);
        shader.blocks = tree.into_blocks();
    }
    bounds
}

pub fn bound(construct: &Construct, most: usize) -> Option<Bound> {
    let Kind::Loop { params, args, body, .. } = &construct.kind else { return None };
    let again = Destination::Continue(construct.label);
    let mut continues = 0;
    body.walk(&mut |region| continues += usize::from(region.exit.to == again));
    if continues != 1 || body.exit.to != again {
        return None;
    }
    let mut steps = steps(body);
    let mut known: FxHashMap<Value, u32> = FxHashMap::default();
    for repeats in 0..=most {
        let args = if repeats == 0 { args } else { &body.exit.args };
        let state: Vec<_> = params
            .iter()
            .zip(args)
            .filter_map(|(&p, &arg)| Some((p, bits_of(&known, arg)?)))
            .collect();
        known.clear();
        known.extend(state);
        let mut exit = None;
        // A step that cannot be computed is dropped, so later rounds run only the counter's code.
        steps.retain(|step| match *step {
            Step::Compute(inst) => {
                let bits = eval_known(inst.op, &inst.srcs, |src| bits_of(&known, src));
                known.extend(bits.map(|bits| (inst.dests[0], bits)));
                bits.is_some()
            }
            Step::Test(test, item) => {
                let bits = bits_of(&known, test.value);
                exit = exit.or(bits.filter(|&bits| test.holds_for(bits)).map(|_| item));
                bits.is_some()
            }
        });
        if let Some(item) = exit {
            let constructs_before =
                body.items[..item].iter().filter(|item| matches!(item, Item::Construct(_))).count();
            return Some(Bound { repeats, item, constructs_before });
        }
        steps.iter().find(|step| matches!(step, Step::Test(..)))?;
    }
    None
}

fn steps(body: &Region) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for (index, item) in body.items.iter().enumerate() {
        match item {
            Item::Code(code) => steps.extend(code.iter().map(Step::Compute)),
            Item::Construct(construct) => {
                steps.extend(exit_test(construct).map(|test| Step::Test(test, index)))
            }
        }
    }
    steps
}

fn bits_of(known: &FxHashMap<Value, u32>, operand: Operand) -> Option<u32> {
    operand.imm().or_else(|| known.get(&operand.var()?).copied())
}

/// The condition of an `if` whose first arm cannot come back to the code after it.
fn exit_test(construct: &Construct) -> Option<Condition> {
    let Kind::If { condition, arms: [first, _] } = &construct.kind else { return None };
    let mut comes_back = false;
    first.walk(&mut |region| comes_back |= region.exit.to == Destination::Break(construct.label));
    (!comes_back).then_some(*condition)
}
