//! Runs final code on inputs that the caller supplies, for tests that know the right answer.
//!
//! This module is no part of the stable interface, and may change in any release.

use std::cell::Cell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::ir::texture::TextureMode;
use crate::ir::{BUILT_IN_BASE, BUILT_IN_STRIDE, DataHint, Op, ResourceId, Space};
use crate::options::Switch;
use crate::read::{Binding, Reading, read};
use crate::target::TARGETS;
use crate::verify::Mask;
use crate::verify::environment::{Address, Environment};
use crate::verify::execute::{Machine, Stop};
use crate::{Compiled, Error, Options, Source, Stage};

/// How many invocations run in step. As pixels, they are two wide and four high.
pub const LANES: usize = crate::verify::LANES;

const MOST_LOOP_ROUNDS: u64 = 20_000_000;

/// The name of every target.
pub fn targets() -> impl Iterator<Item = &'static str> {
    TARGETS.iter().map(|target| target.name)
}

/// One word of a stage's inputs or outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// A location and a component.
    Location(u32, u32),
    /// The number of a SPIR-V `BuiltIn`, and a component.
    BuiltIn(u32, u32),
}

/// Something that the application binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    /// A uniform buffer or the push constants, by the id of the variable.
    Uniforms(u32),
    /// A storage buffer, by its binding.
    Buffer(u32),
    /// One word: the number of elements in the runtime array of the buffer with this binding.
    Length(u32),
    /// A storage image, by its binding. Each element is a row, with four words to a texel.
    Image(u32),
}

/// A word of memory: what holds it, the element of an array of descriptors, and its index.
pub type Word = (Bound, u32, u32);

/// What a run leaves behind.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// By slot and lane. A lane that is discarded has none.
    pub outputs: BTreeMap<(Slot, usize), u32>,
    /// The last value of each word that was written.
    pub stores: BTreeMap<Word, u32>,
    /// One bit for each lane.
    pub discarded: u8,
}

/// Every variant that a target keeps of one shader.
pub struct Program {
    variants: Vec<Compiled>,
    stage: Stage,
    bindings: FxHashMap<ResourceId, Binding>,
}

impl Program {
    /// Compiles with [`crate::compile`], so that the code is what gets counted, but for the
    /// viewport transform: the caller gets positions in clip space.
    pub fn new(source: &Source, options: &Options) -> Result<Self, Error> {
        let Reading { shader, bindings, .. } = read(source, options.target())?;
        let mut options = options.clone();
        options.switch(Switch::ViewportTransform, false);
        let bindings = bindings.into_iter().map(|(binding, id)| (id, binding)).collect();
        Ok(Self { variants: crate::compile(source, &options)?, stage: shader.stage, bindings })
    }

    /// Runs each variant in the first `lanes` lanes. The parts of a vertex shader add up, and
    /// other variants must agree. Textures and device addresses are an error.
    pub fn run(
        &self,
        lanes: usize,
        input: &dyn Fn(Slot, usize) -> u32,
        memory: &dyn Fn(Word) -> u32,
    ) -> Result<Results, String> {
        let mut caller = Caller { program: self, input, memory, is_lacking: Cell::new(false) };
        let mut runs = self.variants.iter().map(|variant| caller.run(variant, lanes));
        let mut all = runs.next().ok_or("there is no variant")??;
        for results in runs {
            let results = results?;
            let agrees = match self.stage {
                Stage::Vertex => {
                    merge(&mut all.outputs, results.outputs)
                        && merge(&mut all.stores, results.stores)
                }
                _ => all == results,
            };
            if !agrees {
                return Err("two variants give different results".into());
            }
        }
        Ok(all)
    }

    fn word(&self, (resource, element, index): Address) -> Option<Word> {
        let bound = match *self.bindings.get(&resource)? {
            Binding::Constant(variable) => Bound::Uniforms(variable),
            Binding::Buffer { binding, .. } => Bound::Buffer(binding),
            Binding::StorageImage { binding, .. } => Bound::Image(binding),
            Binding::BufferSizes => match *self.bindings.get(&ResourceId(index))? {
                Binding::Buffer { binding, .. } => {
                    return Some((Bound::Length(binding), element, 0));
                }
                _ => return None,
            },
            Binding::Texture { .. } | Binding::Device => return None,
        };
        Some((bound, element, index))
    }
}

/// Returns whether the two agree wherever both have a value.
fn merge<K: Ord>(all: &mut BTreeMap<K, u32>, part: BTreeMap<K, u32>) -> bool {
    part.into_iter().all(|(key, bits)| *all.entry(key).or_insert(bits) == bits)
}

fn slot(address: u32) -> Slot {
    match address.checked_sub(BUILT_IN_BASE) {
        Some(at) => Slot::BuiltIn(at / BUILT_IN_STRIDE, at % BUILT_IN_STRIDE / 4),
        None => Slot::Location(address / 16, address % 16 / 4),
    }
}

struct Caller<'a> {
    program: &'a Program,
    input: &'a dyn Fn(Slot, usize) -> u32,
    memory: &'a dyn Fn(Word) -> u32,
    /// Whether the code asked for something that a caller has no way to give.
    is_lacking: Cell<bool>,
}

impl Caller<'_> {
    fn run(&mut self, variant: &Compiled, lanes: usize) -> Result<Results, String> {
        let mut machine = Machine::simulator(variant.code(), self, MOST_LOOP_ROUNDS);
        machine.run_lanes(Mask::MAX >> (LANES - lanes)).map_err(|stop| match stop {
            Stop::OutOfFuel => "a loop does not end".into(),
            Stop::Fault(problem) => problem,
        })?;
        let effects = machine.memory.effects;
        let outputs = effects.outputs.iter().map(|(&(at, lane), &bits)| ((slot(at), lane), bits));
        let stores = effects.stores.iter().map(|(&at, &bits)| Some((self.program.word(at)?, bits)));
        let stores = stores.collect::<Option<_>>().filter(|_| !self.is_lacking.get());
        let stores = stores.ok_or("the code uses a texture or a device address")?;
        Ok(Results { outputs: outputs.collect(), stores, discarded: effects.discarded })
    }

    fn lack(&self) -> u32 {
        self.is_lacking.set(true);
        0
    }
}

impl Environment for Caller<'_> {
    fn word(&mut self, address: Address, space: Space, _: DataHint, _: bool) -> u32 {
        match self.program.word(address) {
            Some(word) => (self.memory)(word),
            None if space == Space::Shared => 0,
            None => self.lack(),
        }
    }

    fn input(&self, address: u32, lane: usize, _: DataHint, _: [u32; 2]) -> u32 {
        (self.input)(slot(address), lane)
    }

    fn texel(&self, _: Op, _: ResourceId, _: TextureMode, _: u16, _: &[u32]) -> u32 {
        self.lack()
    }
}
