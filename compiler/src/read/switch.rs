//! Turns a switch into a row of `if`s inside one scope, so that many cases add no nesting.
//!
//! A case that falls through leaves only its own `if`. Its lanes then enter the next case, whose
//! condition includes that of every case that can fall into it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reader;
use super::binary::Id;
use super::control::Next;
use super::module::SourceBlock;
use crate::error::{Result, unsupported};
use crate::ir::tree::{Destination, Kind};
use crate::ir::{Condition, Op, Operand, TRUE};

impl Reader<'_> {
    pub(super) fn read_switch(&mut self, block: SourceBlock) -> Result<Next> {
        let [selector, default] = block.terminator.words()?;
        let Some(merge) = block.merge else { return unsupported("unstructured control flow") };
        let bits = self.bits(selector)?;
        if bits == 64 {
            return unsupported("switches on 64-bit integers");
        }
        let selector = self.word(selector)?;
        let cases = block.terminator.rest(2).as_chunks::<2>().0;
        let mut literals: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
        for &[literal, target] in cases {
            literals.entry(target).or_default().push(literal & u32::MAX >> (32 - bits));
        }
        let label = self.new_label();
        self.flow.frame.targets.push((merge.word(0)?, Destination::Break(label)));
        let mut chains = self.fall_through_chains(block)?;
        // With the default's chain last, a lane that gets that far belongs to it.
        chains.sort_by_key(|chain| chain.contains(&default));
        let body = self.region(|reader| {
            let is_one_of = |reader: &Self, targets: &[Id]| {
                let literals = targets.iter().filter_map(|target| literals.get(target)).flatten();
                let tests = literals.map(|&literal| reader.code.binary(Op::IEq, selector, literal));
                reader.code.combine(Op::Or, tests).unwrap_or(Operand::ZERO)
            };
            for chain in &chains {
                for (at, &case) in chain.iter().enumerate() {
                    let (so_far, later) = chain.split_at(at + 1);
                    reader.charge(chain.len())?;
                    let value = match (so_far.contains(&default), later.is_empty()) {
                        (true, true) => return reader.follow(Next::Block(case)),
                        (true, false) => {
                            reader.code.binary(Op::Xor, is_one_of(reader, later), TRUE)
                        }
                        (false, _) => is_one_of(reader, so_far),
                    };
                    reader.read_case(value, case, later.first().copied())?;
                }
            }
            unsupported("unstructured control flow")
        })?;
        Ok(self.close_at_merge(label, Kind::Scope(body)))
    }

    fn read_case(&mut self, value: Operand, case: Id, falls_into: Option<Id>) -> Result<()> {
        let label = self.new_label();
        let outer = self.flow.frame.targets.len();
        self.flow.frame.targets.extend(falls_into.map(|next| (next, Destination::Break(label))));
        let taken = self.region(|reader| reader.follow(Next::Block(case)))?;
        self.flow.frame.targets.truncate(outer);
        let skipped = self.region(|_| Ok(Destination::Break(label)))?;
        let condition = Condition { value, inverted: false };
        self.close(label, Kind::If { condition, arms: [taken, skipped] });
        Ok(())
    }

    /// The switch's targets, in groups of which each member falls into the next.
    fn fall_through_chains(&mut self, switch: SourceBlock) -> Result<Vec<Vec<Id>>> {
        let mut is_case = FxHashSet::default();
        let cases: Vec<Id> = switch.successors().filter(|&id| is_case.insert(id)).collect();
        let mut falls_into = FxHashMap::default();
        let mut seen = FxHashSet::default();
        for &case in cases.iter().filter(|&&case| self.jump_to(case).is_none()) {
            let mut pending = vec![case];
            while let Some(id) = pending.pop() {
                let inside =
                    self.module.block(id)?.successors().filter(|&id| self.jump_to(id).is_none());
                for next in inside.filter(|&next| next != case) {
                    if is_case.contains(&next) {
                        falls_into.insert(case, next);
                    } else if seen.insert(next) {
                        pending.push(next);
                    }
                }
            }
        }
        self.charge(seen.len())?;
        let fallen_into: FxHashSet<Id> = falls_into.values().copied().collect();
        let heads = cases.into_iter().filter(|case| !fallen_into.contains(case));
        // Each link is used once, so a cycle in a malformed module ends.
        let chain =
            |head| std::iter::successors(Some(head), |case| falls_into.remove(case)).collect();
        Ok(heads.map(chain).collect())
    }
}
