//! Reorders pushed words so that those used together share a slot.
//!
//! An instruction reads one slot of two words, and each other word costs a move. The table and the
//! operands are permuted together. Words below the push offset belong to the position shader, which
//! is already compiled, so they stay put.
//!
//! A matching of most weight gives the fewest moves when each instruction pays for its own and
//! reads at most three words. The legaliser shares moves inside a block, which makes it a heuristic.

use std::collections::{BTreeMap, BTreeSet};

use super::uniform_table::origins;
use crate::ir::{Inst, Op, Operand, Place, Shader};
use crate::options::Pairing;
use crate::pass::Context;
use crate::target::UniformRule;

/// For each pair of words, lower first, how many instructions read both.
pub type Weights = BTreeMap<(usize, usize), i32>;

type Words = BTreeSet<usize>;

/// How many later instructions are likely to be offered for the same tuple.
const NEIGHBOURS: usize = 2;
/// A table has 64 slots, so no matching's hints add up to one use, and no weight overflows.
const MOST_HINTS: i32 = 63;
const ONE_USE: i32 = 64 * 64;
const MOST_USES: i32 = 1 << 16;

pub fn run(shader: &mut Shader, context: &Context) -> bool {
    if context.options.pairing == Pairing::Off
        || !matches!(context.target.uniforms, UniformRule::Pushed(_))
    {
        return false;
    }
    let (fixed, count) = (context.push_offset, shader.uniforms.len());
    let reads = words_read(shader, fixed);
    let placed = match context.options.pairing {
        Pairing::Components => by_components(&uses(&reads)),
        _ => by_matching(&with_neighbours(uses(&reads), &reads)),
    };
    let is_placed: BTreeSet<usize> = placed.iter().copied().collect();
    let rest = (fixed..count).filter(|word| !is_placed.contains(word));
    let order: Vec<usize> = (0..fixed).chain(placed).chain(rest).collect();
    let mut new_index = vec![0; count];
    order.iter().zip(0..).for_each(|(&old, new)| new_index[old] = new);
    shader.uniforms = order.iter().map(|&old| shader.uniforms[old]).collect();
    for inst in shader.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let (Op::LoadUniform, [Operand::Uniform(index)]) = (inst.op, &mut inst.srcs[..]) {
            *index = new_index[*index as usize];
        }
    }
    !order.is_sorted()
}

/// For each instruction that can read the table, the words that are free to move.
fn words_read(shader: &Shader, fixed: usize) -> Vec<Words> {
    let origins = origins(shader);
    let readers = shader.insts().filter(|inst| !inst.op.is_message() && inst.op != Op::LoadUniform);
    let words = |inst: &Inst| {
        let words =
            inst.reads().filter_map(|value| origins[value.index()]).map(|word| word as usize);
        words.filter(|&word| word >= fixed).collect()
    };
    readers.map(words).collect()
}

fn uses(reads: &[Words]) -> Weights {
    let mut weights = Weights::new();
    for words in reads {
        for &low in words {
            words.range(low + 1..).for_each(|&high| *weights.entry((low, high)).or_default() += 1);
        }
    }
    weights
}

/// Breaks ties towards words that neighbouring instructions read, since those can share a tuple
/// only if they share a slot. All such hints together weigh less than one use.
fn with_neighbours(uses: Weights, reads: &[Words]) -> Weights {
    let mut weights = Weights::new();
    for (at, words) in reads.iter().enumerate() {
        let later = reads[at + 1..].iter().take(NEIGHBOURS).flatten();
        for (&a, &b) in
            later.flat_map(|b| words.iter().map(move |a| (a, b))).filter(|(a, b)| a != b)
        {
            let weight = weights.entry((a.min(b), a.max(b))).or_default();
            *weight = (*weight + 1).min(MOST_HINTS);
        }
    }
    for (pair, count) in uses {
        *weights.entry(pair).or_default() += count.min(MOST_USES) * ONE_USE;
    }
    weights
}

/// Pairs the words of each connected component in depth-first order. Returns the paired words,
/// two by two; the odd ones out follow with the words that are never used together.
pub fn by_components(weights: &Weights) -> Vec<usize> {
    let mut neighbours: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (a, b) in weights.keys().flat_map(|&(a, b)| [(a, b), (b, a)]) {
        neighbours.entry(a).or_default().push(b);
    }
    let mut paired = Vec::new();
    while let Some(&start) = neighbours.keys().next() {
        let mut pending = vec![start];
        while let Some(word) = pending.pop() {
            if let Some(next) = neighbours.remove(&word) {
                paired.push(word);
                pending.extend(next.into_iter().rev());
            }
        }
        paired.truncate(paired.len() / 2 * 2);
    }
    paired
}

/// Takes the set of pairs with the most weight. Returns the paired words, two by two.
pub fn by_matching(weights: &Weights) -> Vec<usize> {
    let edges = weights.iter().map(|(&(a, b), &weight)| (a, b, weight)).collect();
    let mates = mwmatching::Matching::new(edges).solve().into_iter().enumerate();
    let pairs = mates.filter(|&(word, mate)| mate != mwmatching::SENTINEL && word < mate);
    pairs.flat_map(|(word, mate)| [word, mate]).collect()
}
