//! Replaces a short branch by the code of both its sides and a select for each result.
//!
//! Only arithmetic and reads of uniforms and inputs are run in lanes that did not ask for them.
//! None of those can fault, and none depends on which lanes are active.

use crate::ir::tree::{Construct, Destination, Item, Kind, Region};
use crate::ir::{Condition, Inst, Op, Operand, Place, Resource, Shader, Space, Unit, Value};
use crate::pass::Context;

/// The most work in both sides together. A branch, its jump and the stalls between blocks cost
/// about half as much, and under divergence both sides run anyway.
const BUDGET: usize = 16;

struct Converter<'a> {
    resources: &'a [Resource],
    values: usize,
    changed: bool,
}

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    if shader.blocks.len() == 1 {
        return false;
    }
    let mut tree = Region::from_blocks(std::mem::take(&mut shader.blocks));
    let mut converter =
        Converter { resources: &shader.resources, values: shader.places, changed: false };
    converter.region(&mut tree);
    (shader.blocks, shader.places) = (tree.into_blocks(), converter.values);
    converter.changed
}

impl Converter<'_> {
    fn region(&mut self, region: &mut Region) {
        for item in &mut region.items {
            let Item::Construct(construct) = item else { continue };
            construct.kind.regions_mut().iter_mut().for_each(|inner| self.region(inner));
            if let Some(code) = self.diamond(construct) {
                (*item, self.changed) = (Item::Code(code), true);
            }
        }
        while self.early_exit(region).is_some() {
            self.changed = true;
        }
    }

    /// Converts an `if` whose arms both reach its end.
    fn diamond(&self, construct: &Construct) -> Option<Vec<Inst>> {
        let Kind::If { condition, arms: [first, second] } = &construct.kind else { return None };
        let own = Destination::Break(construct.label);
        if first.exit.to != own || second.exit.to != own {
            return None;
        }
        let mut code = self.speculated([&first.items, &second.items])?;
        code.extend(selects(*condition, &construct.results, &first.exit.args, &second.exit.args));
        Some(code)
    }

    /// Converts an `if` near a region's end that only leaves for where the region goes anyway.
    fn early_exit(&mut self, region: &mut Region) -> Option<()> {
        let at = region.items.iter().rposition(|item| matches!(item, Item::Construct(_)))?;
        let (Item::Construct(construct), rest) = region.items[at..].split_first()? else {
            return None;
        };
        let Kind::If { condition, arms: [leaving, staying] } = &construct.kind else { return None };
        let is_guard = staying.is_empty() && staying.exit.to == Destination::Break(construct.label);
        if !is_guard || !construct.results.is_empty() || leaving.exit.to != region.exit.to {
            return None;
        }
        let mut code = self.speculated([&leaving.items, rest])?;
        let results: Vec<Value> =
            (self.values..).take(region.exit.args.len()).map(Value::new).collect();
        self.values += results.len();
        code.extend(selects(*condition, &results, &leaving.exit.args, &region.exit.args));
        region.exit.args = results.into_iter().map(Operand::Var).collect();
        region.items.truncate(at);
        region.items.push(Item::Code(code));
        Some(())
    }

    /// The code of both sides, if it is safe and cheap to run in every lane.
    fn speculated(&self, sides: [&[Item]; 2]) -> Option<Vec<Inst>> {
        let mut total = 0;
        let mut all: Vec<&Inst> = Vec::new();
        for item in sides.into_iter().flatten() {
            let Item::Code(code) = item else { return None };
            for inst in code {
                total = Some(total + self.cost(inst)?).filter(|&total| total <= BUDGET)?;
                all.push(inst);
            }
        }
        Some(all.into_iter().cloned().collect())
    }

    fn cost(&self, inst: &Inst) -> Option<usize> {
        let is_direct = inst.reads().next().is_none();
        match (inst.op, inst.op.unit()) {
            (Op::Mov, _) => Some(0),
            (Op::UDiv | Op::UMod | Op::SDiv | Op::SRem, _) => None,
            (_, Unit::Add | Unit::Multiply) => Some(1),
            (_, Unit::Special) => Some(2),
            (Op::Input, _) if is_direct => Some(1),
            _ => (is_direct && inst.space(self.resources) == Some(Space::Uniform)).then_some(1),
        }
    }
}

fn selects(
    condition: Condition,
    results: &[Value],
    first: &[Operand],
    second: &[Operand],
) -> impl Iterator<Item = Inst> {
    results.iter().zip(first.iter().zip(second)).map(move |(&result, (&first, &second))| {
        let (yes, no) = if condition.inverted { (second, first) } else { (first, second) };
        if yes == no {
            Inst::mov(result, yes)
        } else {
            Inst::new(Op::Select, &[result], &[condition.value, yes, no])
        }
    })
}
