//! Pairing of pushed words, against brute force on small graphs.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::random::seeds;
use crate::lower::pair_uniforms::{Weights, by_components, by_matching};

fn weight_of(order: &[usize], weights: &Weights) -> i32 {
    assert_eq!(BTreeSet::from_iter(order).len(), order.len(), "a word is placed twice");
    order
        .chunks(2)
        .filter_map(|slot| weights.get(&(slot[0].min(slot[1]), slot[0].max(slot[1]))))
        .sum()
}

fn best(words: &[usize], weights: &Weights) -> i32 {
    let Some((&first, rest)) = words.split_first() else { return 0 };
    let paired = rest.iter().filter_map(|&mate| {
        let others: Vec<usize> = rest.iter().copied().filter(|&word| word != mate).collect();
        Some(weights.get(&(first, mate))? + best(&others, weights))
    });
    paired.fold(best(rest, weights), i32::max)
}

#[test]
fn matching_equals_brute_force_and_components_never_beats_it() {
    let mut strictly_better = 0;
    for seed in seeds(2000) {
        let mut rng = Rng::with_seed(seed);
        let (words, density) = (Vec::from_iter(0..rng.usize(..=10)), rng.u32(1..8));
        let pairs = words.iter().flat_map(|&high| (0..high).map(move |low| (low, high)));
        let pairs: Vec<_> = pairs.filter(|_| rng.u32(..8) < density).collect();
        let weights: Weights = pairs.into_iter().map(|pair| (pair, rng.i32(1..9))).collect();
        let [matching, components] =
            [by_matching, by_components].map(|method| weight_of(&method(&weights), &weights));
        assert_eq!(matching, best(&words, &weights), "{weights:?}");
        assert!(components <= matching, "{weights:?}");
        strictly_better += u32::from(components < matching);
    }
    assert!(strictly_better > 0);
}

#[test]
fn components_are_paired_depth_first_and_leave_the_odd_ones_out() {
    let weights = Weights::from([((0, 5), 1), ((5, 7), 9), ((2, 3), 1)]);
    assert_eq!(by_components(&weights), [0, 5, 2, 3]);
}
