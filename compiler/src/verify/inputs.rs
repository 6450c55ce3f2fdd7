//! Invents what a shader reads from outside: inputs, buffers and texels.
//!
//! A word is invented when it is first read, to suit the type that it is read as, and is then
//! remembered for the other program. Integers are small, so that bounds checks pass and loops end.

use half::f16;
use rustc_hash::FxHashMap;
use spirv::BuiltIn;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::LANES;
use super::environment::{Address, Environment};
use crate::ir::texture::TextureMode;
use crate::ir::{
    BUILT_IN_BASE, BUILT_IN_STRIDE, DataHint, Op, Operand, Place, ResourceId, Shader, Space,
};

const INTEGER_STYLES: u64 = 8;

#[derive(Clone)]
pub struct Inputs<'a> {
    seed: u64,
    /// Constants that the shader compares with.
    dictionary: &'a [u32],
    words: FxHashMap<Address, u32>,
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
    /// After each style has had a trial, every other one keeps most of `parent`'s memory.
    pub fn new(trial: u64, dictionary: &'a [u32], parent: Option<&Inputs>) -> Self {
        let mut inputs = Self { seed: trial, dictionary, words: FxHashMap::default() };
        if let Some(parent) = parent.filter(|_| trial >= INTEGER_STYLES && !trial.is_multiple_of(3))
        {
            let is_kept = |&(resource, element, word): &Address| {
                !inputs.noise(&[0, resource.0, element, word]).is_multiple_of(4)
            };
            inputs.words = parent
                .words
                .iter()
                .filter(|(address, _)| is_kept(address))
                .map(|(&a, &w)| (a, w))
                .collect();
        }
        inputs
    }

    fn noise(&self, key: &[u32]) -> u32 {
        let bytes: smallvec::SmallVec<[u8; 96]> =
            key.iter().flat_map(|word| word.to_le_bytes()).collect();
        xxh3_64_with_seed(&bytes, self.seed) as u32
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
            _ => self.float(noise).to_bits(),
        }
    }
}
