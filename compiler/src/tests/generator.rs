//! Makes seeded random shaders with nested control flow, arrays, requests and high pressure.

use fastrand::Rng;

use crate::ir::texture::TextureMode;
use crate::ir::tree::{Destination, Item, Kind, Label, Region};
use crate::ir::{
    BUILT_IN_BASE, Condition, DataHint, Emitter, Inst, Op, Operand, Resource, ResourceId, Shader,
    Space, Stage, UnrollHint,
};

const UNIFORMS: ResourceId = ResourceId(0);
const BUFFER: ResourceId = ResourceId(1);
const TEXTURE: ResourceId = ResourceId(2);
const VARIABLES: ResourceId = ResourceId(3);
const ARRAY: ResourceId = ResourceId(4);
/// One word for each loop's counter.
const COUNTERS: ResourceId = ResourceId(5);

const CONSTANTS: [u32; 12] =
    [0, 1, 2, 3, 7, 16, 255, 0xffff, u32::MAX, 0x3f80_0000, 0x4049_0fdb, 0x8000_0000];

struct Generator {
    rng: Rng,
    code: Emitter,
    variables: u32,
    /// The values that the current region can see.
    visible: Vec<Operand>,
    /// Where a jump from the current region may go.
    exits: Vec<Destination>,
    labels: Label,
    statements_left: usize,
}

pub fn shader(seed: u64) -> Shader {
    let mut rng = Rng::with_seed(seed);
    let (variables, statements_left) = (rng.u32(2..24), rng.usize(10..120));
    let stage = Stage::ALL[rng.usize(..3)];
    let (code, visible, exits) = (Emitter::new(0), Vec::new(), Vec::new());
    let mut generator =
        Generator { rng, code, variables, visible, exits, labels: 0, statements_left };
    let mut body = generator.region(0, Destination::Return);
    for variable in 0..variables {
        let value = generator.load(VARIABLES, Operand::ZERO, variable);
        let address = if variable < 4 { BUILT_IN_BASE } else { 0 } + variable * 4;
        generator.code.push(Inst::new(Op::Output, &[], &[value]).at(address));
    }
    body.items.push(Item::Code(generator.code.take()));
    let spaces =
        [Space::Uniform, Space::Storage, Space::Texture, Space::Local, Space::Local, Space::Local];
    let sizes = [0, 0, 0, variables, 8, generator.labels as u32];
    let resources =
        spaces.into_iter().zip(sizes).map(|(space, words)| Resource::new(space, words)).collect();
    let places = generator.code.value_count();
    Shader { stage, resources, uniforms: Vec::new(), blocks: body.into_blocks(), places }
}

impl Generator {
    fn operand(&mut self) -> Operand {
        match self.rng.u32(..10) {
            0 => Operand::Imm(CONSTANTS[self.rng.usize(..CONSTANTS.len())]),
            1 => {
                let word = self.rng.u32(..160);
                self.load(UNIFORMS, Operand::ZERO, word)
            }
            2..=4 => {
                let variable = self.rng.u32(..self.variables);
                self.load(VARIABLES, Operand::ZERO, variable)
            }
            5..=8 if !self.visible.is_empty() => self.visible[self.rng.usize(..self.visible.len())],
            _ => {
                let input = Inst::new(Op::Input, &[], &[Operand::ZERO]).at(self.rng.u32(..8) * 4);
                self.code.result_of(input.with_mode(self.rng.u16(..=DataHint::Float as u16)))
            }
        }
    }

    fn load(&self, resource: ResourceId, address: Operand, word: u32) -> Operand {
        self.code.result_of(
            Inst::new(Op::Load, &[], &[address, Operand::ZERO]).on(resource).at(word * 4),
        )
    }

    fn store(&self, resource: ResourceId, address: Operand, word: u32, value: Operand) {
        self.code.push(
            Inst::new(Op::Store, &[], &[address, Operand::ZERO, value]).on(resource).at(word * 4),
        );
    }

    fn statement(&mut self) {
        let [a, b, c] = [(); 3].map(|()| self.operand());
        let address = self.code.binary(Op::And, a, 28);
        let (width, first) = (self.rng.u32(1..=4), self.rng.u32(..4));
        let result = match self.rng.u32(..16) {
            0 => {
                let resource = [UNIFORMS, BUFFER, ARRAY][self.rng.usize(..3)];
                let mut words: Vec<u32> = (first..first + width).collect();
                words.rotate_left(self.rng.usize(..2).min(width as usize));
                let loads: Vec<_> =
                    words.into_iter().map(|word| self.load(resource, address, word)).collect();
                return self.visible.extend(loads);
            }
            1 => {
                let resource = if self.rng.bool() { BUFFER } else { ARRAY };
                let data = (first..first + width).zip([b, c, b, a]);
                return data.for_each(|(word, value)| self.store(resource, address, word, value));
            }
            2 => {
                let dests: Vec<_> = (0..width).map(|_| self.code.new_value()).collect();
                let mode = TextureMode::from_bits_retain((1 << width) - 1);
                let op = if self.rng.bool() { Op::Sample } else { Op::Fetch };
                let srcs = &[a, b, c, b, a][..self.rng.usize(1..=5)];
                self.code.push(Inst::new(op, &dests, srcs).on(TEXTURE).with_mode(mode.bits()));
                return self.visible.extend(dests.into_iter().map(Operand::Var));
            }
            3 => {
                let atomic = Inst::new(Op::Atomic, &[], &[address, Operand::ZERO, b]);
                self.code.result_of(atomic.on(BUFFER).with_mode(Op::IAdd as u16))
            }
            4 => self.code.result_of(Inst::new(Op::Reduce, &[], &[b]).with_mode(Op::Xor as u16)),
            5 | 6 => (self.code.float(a) * b + c).operand,
            7 => a,
            8 => (-self.code.float(a).abs() * b).max(0.0).min(1.0).operand,
            _ => {
                let arithmetic: Vec<_> = Op::ALL.iter().filter(|op| op.is_arithmetic()).collect();
                let op = *arithmetic[self.rng.usize(..arithmetic.len())];
                self.code.op(op, &[a, b, c][..(1..3).find(|&count| op.takes(count)).unwrap_or(3)])
            }
        };
        self.visible.push(result);
        let variable = self.rng.u32(..self.variables);
        self.store(VARIABLES, Operand::ZERO, variable, result);
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels - 1
    }

    fn region(&mut self, depth: usize, exit: Destination) -> Region {
        let (outer, mut items) = (self.visible.len(), Vec::new());
        let length = if depth == 0 { usize::MAX } else { self.rng.usize(..8) };
        for _ in 0..length {
            let Some(left) = self.statements_left.checked_sub(1) else { break };
            self.statements_left = left;
            if depth < 4 && self.rng.u32(..5) == 0 {
                self.construct(depth, &mut items);
            } else {
                self.statement();
            }
        }
        items.push(Item::Code(self.code.take()));
        self.visible.truncate(outer);
        Region { items, exit: exit.into() }
    }

    fn construct(&mut self, depth: usize, items: &mut Vec<Item>) {
        let (label, a, b) = (self.label(), self.operand(), self.operand());
        let value =
            self.code.binary([Op::ULt, Op::FLt, Op::IEq, Op::And][self.rng.usize(..4)], a, b);
        let limit = if self.rng.bool() {
            self.code.binary(Op::And, a, 3)
        } else {
            self.rng.u32(..5).into()
        };
        self.store(COUNTERS, Operand::ZERO, label as u32, Operand::ZERO);
        items.push(Item::Code(self.code.take()));
        let (outer, own) = (self.exits.len(), Destination::Break(label));
        self.exits.push(own);
        let kind = match self.rng.u32(..5) {
            0 => Kind::Scope(self.region(depth + 1, own)),
            1 | 2 => self.counted_loop(depth, label, limit),
            _ => {
                let away = self.exits[self.rng.usize(..self.exits.len())];
                let away = if self.rng.u32(..40) == 0 { Destination::Discard } else { away };
                let mut exits = [own, away];
                self.rng.shuffle(&mut exits);
                let condition = Condition { value, inverted: self.rng.bool() };
                Kind::If { condition, arms: exits.map(|exit| self.region(depth + 1, exit)) }
            }
        };
        self.exits.truncate(outer);
        items.push(Item::construct(label, Vec::new(), kind));
    }

    /// The counter steps before the body, so that the loop ends whatever the body does.
    fn counted_loop(&mut self, depth: usize, label: Label, limit: Operand) -> Kind {
        let counter = self.load(COUNTERS, Operand::ZERO, label as u32);
        self.store(COUNTERS, Operand::ZERO, label as u32, self.code.binary(Op::IAdd, counter, 1));
        let condition =
            Condition { value: self.code.binary(Op::UGe, counter, limit), inverted: false };
        let test = self.label();
        let arms = [Destination::Break(label).into(), Destination::Break(test).into()];
        let head = [
            Item::Code(self.code.take()),
            Item::construct(test, Vec::new(), Kind::If { condition, arms }),
        ];
        self.exits.push(Destination::Continue(label));
        self.visible.push(counter);
        let mut body = self.region(depth + 1, Destination::Continue(label));
        self.visible.pop();
        body.items.splice(..0, head);
        Kind::Loop { params: Vec::new(), args: Vec::new(), hint: UnrollHint::None, body }
    }
}
