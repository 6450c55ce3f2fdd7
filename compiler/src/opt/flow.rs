//! Simplifies control flow: takes constant branches, dissolves scopes and loops that are never
//! left early or repeated, and removes constructs that do nothing.
//!
//! It also brings an `if` that leaves early into one form, with the leaving arm first and the other
//! one empty, which is what if-conversion and unrolling look for. No code changes its set of
//! active lanes or its order in the program, so derivatives and races keep their results.

use crate::ir::tree::{Construct, Destination, Exit, Item, Kind, Label, Region};
use crate::ir::{Condition, Effect, Operand, Place, Shader, Value};
use crate::pass::Context;

struct Tidier {
    /// For each label, the jumps to it that remain in what has been tidied.
    breaks: Vec<u32>,
    continues: Vec<u32>,
    values: usize,
    changed: bool,
}

/// How the enclosing region ends, if a construct turns out to be its last.
type Ending = Option<Exit>;

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let labels = shader.blocks.len();
    if labels == 1 {
        return false;
    }
    let (breaks, continues) = (vec![0; labels], vec![0; labels]);
    let mut tidier = Tidier { breaks, continues, values: shader.places, changed: false };
    shader.blocks =
        tidier.region(Region::from_blocks(std::mem::take(&mut shader.blocks))).into_blocks();
    shader.places = tidier.values;
    tidier.changed
}

impl Tidier {
    fn jumps_to(&mut self, destination: Destination) -> Option<&mut u32> {
        match destination {
            Destination::Break(label) => Some(&mut self.breaks[label]),
            Destination::Continue(label) => Some(&mut self.continues[label]),
            _ => None,
        }
    }

    fn region(&mut self, region: Region) -> Region {
        let mut items = Vec::with_capacity(region.items.len());
        for item in region.items {
            match item {
                Item::Code(_) => items.push(item),
                Item::Construct(construct) => {
                    if let Some(exit) = self.construct(*construct, &mut items) {
                        return Region { items, exit };
                    }
                }
            }
        }
        if let Some(count) = self.jumps_to(region.exit.to) {
            *count += 1;
        }
        Region { items, exit: region.exit }
    }

    fn construct(&mut self, construct: Construct, out: &mut Vec<Item>) -> Ending {
        if construct.results.is_empty() && is_inert(&construct, &mut Vec::new()) {
            self.changed = true;
            return None;
        }
        let Construct { label, results, kind } = construct;
        let body = match kind {
            Kind::Scope(body) => self.region(body),
            Kind::If { condition, arms: [first, second] } => {
                let Some(bits) = condition.value.imm() else {
                    let arms = [self.region(first), self.region(second)];
                    return self.branch(label, results, condition, arms, out);
                };
                self.changed = true;
                self.region(if condition.holds_for(bits) { first } else { second })
            }
            Kind::Loop { params, args, hint, body } => {
                let body = self.region(body);
                if self.continues[label] > 0 {
                    return self.keep(label, results, Kind::Loop { params, args, hint, body }, out);
                }
                self.changed = true;
                out.push(Item::bind(&params, &args));
                body
            }
        };
        self.scope(label, results, body, out)
    }

    fn keep(
        &mut self,
        label: Label,
        results: Vec<Value>,
        kind: Kind,
        out: &mut Vec<Item>,
    ) -> Ending {
        let is_left = self.breaks[label] > 0;
        out.push(Item::construct(label, if is_left { results } else { Vec::new() }, kind));
        (!is_left).then(|| Destination::Unreachable.into())
    }

    /// Moves out of the scope whatever comes before the first early break.
    fn scope(
        &mut self,
        label: Label,
        results: Vec<Value>,
        mut body: Region,
        out: &mut Vec<Item>,
    ) -> Ending {
        let falls_out = body.exit.to == Destination::Break(label);
        if self.breaks[label] == u32::from(falls_out) {
            self.changed = true;
            out.append(&mut body.items);
            if !falls_out {
                return Some(body.exit);
            }
            out.push(Item::bind(&results, &body.exit.args));
            return None;
        }
        let leading = body.items.iter().take_while(|item| !breaks_to(item, label)).count();
        self.changed |= leading > 0;
        out.extend(body.items.drain(..leading));
        self.keep(label, results, Kind::Scope(body), out)
    }

    fn branch(
        &mut self,
        label: Label,
        results: Vec<Value>,
        mut condition: Condition,
        mut arms: [Region; 2],
        out: &mut Vec<Item>,
    ) -> Ending {
        let own = Destination::Break(label);
        let falls_out = arms.each_ref().map(|arm| arm.exit.to == own);
        if falls_out == [true; 2] || self.breaks[label] != u32::from(falls_out.contains(&true)) {
            return self.keep(label, results, Kind::If { condition, arms }, out);
        }
        if arms[0].exit.to == arms[1].exit.to
            && let Some(count) = self.jumps_to(arms[0].exit.to)
        {
            *count -= 1;
            return Some(self.join_exits(label, condition, arms, out));
        }
        if falls_out[0] {
            if !arms.iter().any(Region::is_empty) {
                return self.keep(label, results, Kind::If { condition, arms }, out);
            }
            arms.swap(0, 1);
            (condition.inverted, self.changed) = (!condition.inverted, true);
        }
        // The first arm always leaves, so the second can follow the `if`.
        let mut rest = std::mem::replace(&mut arms[1], own.into());
        self.changed |= !rest.items.is_empty() || !results.is_empty() || rest.exit.to != own;
        out.push(Item::construct(label, Vec::new(), Kind::If { condition, arms }));
        out.append(&mut rest.items);
        if rest.exit.to != own {
            return Some(rest.exit);
        }
        out.push(Item::bind(&results, &rest.exit.args));
        None
    }

    /// Makes two arms that jump to the same place meet first, and jump once.
    fn join_exits(
        &mut self,
        label: Label,
        condition: Condition,
        mut arms: [Region; 2],
        out: &mut Vec<Item>,
    ) -> Exit {
        let Exit { to, ref args } = arms[0].exit;
        let results: Vec<Value> = (self.values..).take(args.len()).map(Value::new).collect();
        (self.values, self.changed) = (self.values + results.len(), true);
        arms.iter_mut().for_each(|arm| arm.exit.to = Destination::Break(label));
        let args = results.iter().copied().map(Operand::Var).collect();
        out.push(Item::construct(label, results, Kind::If { condition, arms }));
        Exit { to, args }
    }
}

fn breaks_to(item: &Item, label: Label) -> bool {
    let Item::Construct(construct) = item else { return false };
    construct.kind.regions().iter().any(|region| leaves(region, label))
}

/// Whether a construct has no effect and no way out but its own end. A loop is taken to finish.
fn is_inert(construct: &Construct, inside: &mut Vec<Label>) -> bool {
    inside.push(construct.label);
    let inert = construct.kind.regions().iter().all(|region| {
        let stays = match region.exit.to {
            Destination::Break(label) | Destination::Continue(label) => inside.contains(&label),
            _ => false,
        };
        stays
            && region.items.iter().all(|item| match item {
                Item::Code(code) => code.iter().all(|inst| inst.op.effect() != Effect::Write),
                Item::Construct(inner) => is_inert(inner, inside),
            })
    });
    inside.pop();
    inert && construct.kind.regions().iter().any(|region| leaves(region, construct.label))
}

fn leaves(region: &Region, label: Label) -> bool {
    region.exit.to == Destination::Break(label)
        || region.items.iter().any(|item| breaks_to(item, label))
}
