//! Invents what a shader reads from outside: inputs, buffers and texels.
//!
//! A word is invented when it is first read, to suit the type that it is read as, and is then
//! remembered for the other program. Integers are small, so that bounds checks pass and loops end.

use fastrand::Rng;
use half::f16;
use rustc_hash::FxHashMap;
use spirv::BuiltIn;

use super::LANES;
use super::environment::{Address, Environment};
use crate::ir::texture::TextureMode;
use crate::ir::{
    BUILT_IN_BASE, BUILT_IN_STRIDE, DataHint, Op, Operand, Place, ResourceId, Shader, Space,
};

pub const INTEGER_STYLES: u64 = 8;
/// The words of buffers that steer a shader, such as counts and indices, are mostly read early.
const MOST_DATA_LEVERS: usize = 16;

/// A word of memory that is worth changing, and the type that it was read as.
pub type Lever = (Address, DataHint);

#[derive(Clone)]
pub struct Inputs<'a> {
    seed: u64,
    /// Constants that the shader compares with.
    dictionary: &'a [u32],
    words: FxHashMap<Address, u32>,
    uniforms: Vec<Lever>,
    data: Vec<Lever>,
}

pub fn dictionary(shader: &Shader<impl Place>) -> Vec<u32> {
    let comparisons = shader.insts().filter(|inst| inst.op.is_comparison());
    let constants = comparisons.flat_map(|inst| inst.srcs.iter().copied().filter_map(Operand::imm));
    let mut constants: Vec<u32> = constants.chain([1]).filter(|&bits| bits < 4096).collect();
    constants.sort_unstable();
    constants.dedup();
    constants
}

impl<'a> Inputs<'a> {
    pub fn new(seed: u64, dictionary: &'a [u32]) -> Self {
        let (words, uniforms, data) = Default::default();
        Self { seed, dictionary, words, uniforms, data }
    }

    /// Inputs that keep these uniforms, and take everything else from another seed.
    pub fn reseeded(&self, seed: u64) -> Self {
        let words = self.uniforms.iter().map(|(address, _)| (*address, self.words[address]));
        let uniforms = self.uniforms.clone();
        Self { words: words.collect(), uniforms, ..Self::new(seed, self.dictionary) }
    }

    /// One of the words that were read: most often a uniform, and most often an integer.
    pub fn pick_lever(&self, random: &mut Rng) -> Option<Lever> {
        let wants_data = self.uniforms.is_empty() || random.u32(..5) == 0;
        let levers = if wants_data && !self.data.is_empty() { &self.data } else { &self.uniforms };
        let picks = std::iter::repeat_with(|| random.choice(levers).copied()).take(6).flatten();
        picks.max_by_key(|&(_, hint)| hint == DataHint::Integer)
    }

    /// Gives one word a new value. Unlike the rest it may be large, as a row's length is.
    pub fn pull(&mut self, (address, hint): Lever, random: &mut Rng) {
        let word = match (hint, random.u32(..8)) {
            (DataHint::Integer, 0..=3) => {
                let scale = 1 << random.u32(..13);
                if random.u32(..3) == 0 { scale } else { scale + random.u32(..scale) }
            }
            (DataHint::Integer, 4) => random.u32(..2),
            _ => Self::new(random.u64(..), self.dictionary).typed(random.u32(..), hint),
        };
        self.words.insert(address, word);
    }

    fn noise(&self, key: &[u32]) -> u32 {
        let mix = |state: u64, &word: &u32| {
            let product = u128::from(state ^ u64::from(word)) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        // The last word only stirs, so that neighbouring addresses have nothing in common.
        key.iter().chain(&[0]).fold(!self.seed << 32, mix) as u32
    }

    fn integer(&self, noise: u32) -> u32 {
        let (pick, noise) = (noise % 4, noise >> 2);
        let known = || self.dictionary[noise as usize % self.dictionary.len()];
        match self.seed % INTEGER_STYLES {
            0 => 1 + noise % 4,
            1 => noise % 3,
            2 => 1,
            3 if pick == 0 => noise % 2,
            3 => known(),
            4 => 8 + noise % 25,
            5 => 1 << (noise % 10),
            6 if pick == 0 => 256,
            6 => noise % 2,
            _ if pick == 0 => known().wrapping_add(1),
            _ => noise % (2 << (noise >> 20 & 7)),
        }
    }

    fn float(&self, noise: u32) -> f32 {
        let fraction = (noise >> 8) as f32 / (1 << 24) as f32;
        match (self.seed % 5, noise % 4) {
            (0, _) => fraction,
            (1, _) => fraction * 2.0 - 1.0,
            (2, 0) | (3, 0 | 1) => (fraction * 3.0).floor(),
            (2, _) => fraction * 2.0,
            (3, _) => fraction * 8.0 - 2.0,
            _ => (fraction - 0.25) * [0.05, 1.0, 4.0, 40.0][noise as usize % 4],
        }
    }

    fn typed(&self, noise: u32, hint: DataHint) -> u32 {
        let half = |noise| u32::from(f16::from_f32(self.float(noise)).to_bits());
        match hint {
            DataHint::Integer => self.integer(noise),
            DataHint::Float => self.float(noise).to_bits(),
            DataHint::Half => half(noise) | half(noise.rotate_left(13)) << 16,
        }
    }
}

impl Environment for Inputs<'_> {
    fn word(&mut self, address: Address, space: Space, hint: DataHint, is_narrow: bool) -> u32 {
        if let Some(&word) = self.words.get(&address) {
            return word;
        }
        let noise = self.noise(&[1, address.0.0, address.1, address.2]);
        // Some trials fill storage buffers with arbitrary bits, as quantised data has.
        let is_packed = is_narrow || (space != Space::Uniform && self.seed % 3 == 2);
        let word =
            if is_packed && hint == DataHint::Integer { noise } else { self.typed(noise, hint) };
        if space == Space::Uniform {
            self.uniforms.push((address, hint));
        } else if hint == DataHint::Integer && self.data.len() < MOST_DATA_LEVERS {
            self.data.push((address, hint));
        }
        self.words.insert(address, word);
        word
    }

    fn input(&self, address: u32, lane: usize, hint: DataHint, position: [u32; 2]) -> u32 {
        use BuiltIn::*;
        let lane = lane as u32;
        let (shared, own) =
            (self.noise(&[2, address]), self.noise(&[3, address, lane, position[0], position[1]]));
        let built_in = address
            .checked_sub(BUILT_IN_BASE)
            .and_then(|at| BuiltIn::from_u32(at / BUILT_IN_STRIDE));
        // The first trials start at the origin, which passes most bounds checks.
        let origin = if self.seed < 4 || shared % 2 == 0 { 0 } else { shared >> 1 & 3 };
        let all = (1 << LANES) - 1;
        match (built_in, address % BUILT_IN_STRIDE) {
            (Some(SubgroupLocalInvocationId), _)
            | (Some(LocalInvocationId | LocalInvocationIndex), 0) => lane,
            (Some(GlobalInvocationId | VertexIndex), 0) => lane + origin * LANES as u32,
            (Some(GlobalInvocationId | LocalInvocationId | WorkgroupId | SubgroupId), _) => origin,
            (Some(NumWorkgroups | NumSubgroups), _) => 1 + origin,
            (Some(SubgroupSize), _) => LANES as u32,
            (Some(FrontFacing), _) => own % 2,
            (Some(SubgroupEqMask), 0) => 1 << lane,
            (Some(SubgroupLtMask), 0) => (1 << lane) - 1,
            (Some(SubgroupLeMask), 0) => (2 << lane) - 1,
            (Some(SubgroupGeMask), 0) => all << lane & all,
            (Some(SubgroupGtMask), 0) => all << (lane + 1) & all,
            _ if hint == DataHint::Half => self.typed(own, hint) & 0xffff,
            _ => self.typed(own, hint),
        }
    }

    /// A hash of everything that the request says.
    fn texel(
        &self,
        op: Op,
        resource: ResourceId,
        mode: TextureMode,
        channel: u16,
        srcs: &[u32],
    ) -> u32 {
        let request =
            [op as u32, resource.0, (mode - TextureMode::CHANNELS).bits().into(), channel.into()];
        let noise = self.noise(
            &request
                .into_iter()
                .chain(srcs.iter().copied())
                .collect::<smallvec::SmallVec<[u32; 24]>>(),
        );
        match op {
            Op::Query => 1 + noise % 16,
            _ if mode.contains(TextureMode::INTEGER) => self.integer(noise),
            // Textures hold 16-bit floats, which every target can return exactly.
            _ => f16::from_f32(self.float(noise)).to_f32().to_bits(),
        }
    }
}
