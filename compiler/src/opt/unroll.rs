//! Unrolls loops with a known bound completely.
//!
//! The loop becomes a scope that holds a copy of the body for each round, so its breaks keep their
//! meaning. The exit tests stay in, and fold away afterwards.

use super::trip_count::{self, Bound};
use crate::ir::tree::{Construct, Destination, Item, Kind, Region};
use crate::ir::{Inst, Operand, Place, Resource, Shader, Space, UnrollHint, Value};
use crate::pass::Context;

struct Budget {
    rounds: usize,
    instructions: usize,
}

/// For an ordinary loop, where unrolling saves only the counter and the branch.
const ORDINARY: Budget = Budget { rounds: 32, instructions: 512 };
/// For a loop that asks for it, or that indexes a local array which could then live in registers.
const WANTED: Budget = Budget { rounds: 256, instructions: 4096 };
/// Nothing is unrolled past this size of the whole shader.
const LARGEST_SHADER: usize = 200_000;

struct Unroller<'a> {
    resources: &'a [Resource],
    /// The name of each of the original values in the copy that is being made.
    names: Vec<Value>,
    values: usize,
    room: usize,
}

pub fn run(shader: &mut Shader, _: &Context) -> bool {
    let mut unroller = Unroller {
        room: LARGEST_SHADER.saturating_sub(shader.size() + shader.blocks.len()),
        resources: &shader.resources,
        names: (0..shader.places).map(Value::new).collect(),
        values: shader.places,
    };
    let mut tree = Region::from_blocks(std::mem::take(&mut shader.blocks));
    let changed = unroller.region(&mut tree);
    (shader.blocks, shader.places) = (tree.into_blocks(), unroller.values);
    changed
}

impl Unroller<'_> {
    /// A loop around one that was just unrolled waits, since its size is not known until then.
    fn region(&mut self, region: &mut Region) -> bool {
        let mut changed = false;
        for item in &mut region.items {
            let Item::Construct(construct) = item else { continue };
            let inner = construct
                .kind
                .regions_mut()
                .iter_mut()
                .filter_map(|r| self.region(r).then_some(()));
            if inner.count() > 0 {
                changed = true;
            } else if let Some(unrolled) = self.unrolled(construct) {
                (construct.kind, changed) = (Kind::Scope(unrolled), true);
            }
        }
        changed
    }

    fn unrolled(&mut self, construct: &Construct) -> Option<Region> {
        let Kind::Loop { params, args, hint, body } = &construct.kind else { return None };
        let (mut size, mut indexes_local) = (0, false);
        body.walk(&mut |region| {
            size += 1 + region.own_insts().count();
            indexes_local |=
                region.own_insts().any(|inst| inst.space(self.resources) == Some(Space::Local));
        });
        let budget = match hint {
            UnrollHint::Never => return None,
            UnrollHint::None if !indexes_local => ORDINARY,
            _ => WANTED,
        };
        // One round is never larger than the loop.
        let most = budget.rounds.min(budget.instructions.min(self.room) / size).max(1);
        let Bound { repeats, item, .. } = trip_count::bound(construct, most)?;
        self.room = self.room.saturating_sub(repeats * size);
        let mut items = Vec::new();
        let mut args = args.clone();
        for round in 0..=repeats {
            let mut params = params.clone();
            self.define(&mut params);
            items.push(Item::bind(&params, &args));
            let copied = if round < repeats { &body.items[..] } else { &body.items[..=item] };
            items.extend(copied.iter().cloned().map(|mut item| {
                self.rename_item(&mut item);
                item
            }));
            args.clone_from(&body.exit.args);
            self.rename(&mut args);
        }
        // The last test always leaves, so no lane gets here.
        Some(Region { items, exit: Destination::Discard.into() })
    }

    fn define(&mut self, values: &mut [Value]) {
        for value in values {
            self.names[value.index()] = Value::new(self.values);
            *value = Value::new(self.values);
            self.values += 1;
        }
    }

    fn rename(&self, operands: &mut [Operand]) {
        for operand in operands {
            *operand = operand.map(|value| self.names[value.index()]);
        }
    }

    /// Labels keep their names, because copies of one construct are never inside each other.
    fn rename_item(&mut self, item: &mut Item) {
        let construct = match item {
            Item::Construct(construct) => construct,
            Item::Code(code) => {
                return code.iter_mut().for_each(|inst: &mut Inst| {
                    self.rename(&mut inst.srcs);
                    self.define(&mut inst.dests);
                });
            }
        };
        match &mut construct.kind {
            Kind::If { condition, .. } => self.rename(std::slice::from_mut(&mut condition.value)),
            Kind::Loop { params, args, .. } => {
                self.rename(args);
                self.define(params);
            }
            Kind::Scope(_) => {}
        }
        for region in construct.kind.regions_mut() {
            region.items.iter_mut().for_each(|item| self.rename_item(item));
            self.rename(&mut region.exit.args);
        }
        self.define(&mut construct.results);
    }
}
