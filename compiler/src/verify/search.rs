//! Chooses the inputs of each trial, so as to get deeper into a shader.
//!
//! Inputs that reach a new block are kept, and later trials change a word or two of them. A word
//! that has opened one block often opens more, as a row's length does, so it is changed more often.

use fastrand::Rng;

use super::inputs::{INTEGER_STYLES, Inputs, Lever};

/// What a trial may run beyond twice the instructions of its parent. Most that go further have
/// only made a loop longer.
const SPARE_FUEL: u64 = 20_000;

pub struct Trial<'a> {
    pub inputs: Inputs<'a>,
    /// The instructions of final code that it is worth.
    pub fuel: u64,
    pulled: Vec<Lever>,
}

pub struct Search<'a> {
    dictionary: &'a [u32],
    random: Rng,
    kept: Vec<Trial<'a>>,
    proven: Vec<Lever>,
}

impl<'a> Search<'a> {
    pub fn new(dictionary: &'a [u32]) -> Self {
        Self { dictionary, random: Rng::with_seed(0), kept: Vec::new(), proven: Vec::new() }
    }

    pub fn trial(&mut self, number: u64) -> Trial<'a> {
        let random = &mut self.random;
        let fresh = Inputs::new(number, self.dictionary);
        let Some(last) = self.kept.len().checked_sub(1) else {
            return Trial { inputs: fresh, fuel: u64::MAX, pulled: Vec::new() };
        };
        // What was kept late tends to have gone deep.
        let parent = &self.kept[random.usize(..=last).max(random.usize(..=last))];
        let (mut inputs, pulls) = match random.u32(..8) {
            _ if number < 2 * INTEGER_STYLES => (fresh, 0),
            0 => (fresh, 0),
            1 | 2 => (parent.inputs.reseeded(number), random.usize(..2)),
            _ => (parent.inputs.clone(), random.usize(1..=3)),
        };
        let mut pulled = Vec::new();
        for _ in 0..pulls {
            let proven = random.choice(&self.proven).copied().filter(|_| random.bool());
            pulled.extend(proven.or_else(|| parent.inputs.pick_lever(random)));
        }
        pulled.iter().for_each(|&lever| inputs.pull(lever, random));
        Trial { inputs, fuel: parent.fuel, pulled }
    }

    /// Keeps a trial that reached a new block, in so many instructions of final code.
    pub fn keep(&mut self, mut trial: Trial<'a>, instructions: u64) {
        self.proven.append(&mut trial.pulled);
        self.kept.push(Trial { fuel: 2 * instructions + SPARE_FUEL, ..trial });
    }
}
