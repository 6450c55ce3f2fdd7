//! Rows that repeat a shader and stage pair by their values.

use crate::*;
use proptest::prelude::*;

/// freedreno's lines for the variants of one shader.
fn variants(counts: &[u64]) -> String {
    counts.iter().map(|count| format!("s/a - FRAG shader: {count} inst, 1 (ss)\n")).collect()
}

fn compared(before: &[u64], after: &[u64]) -> String {
    report(variants(before), variants(after), |_| {}).text
}

#[test]
fn a_variant_that_goes_or_comes_changes_no_other() {
    let text = compared(&[700, 120, 30], &[120, 30]);
    assert_has(&text, "instructions in shared programs: 150 -> 150");
    assert_has(&text, "LOST:   s/a FRAG\n");
    assert_has(&compared(&[700, 30], &[700, 120, 30]), "GAINED: s/a FRAG #2\n");
    assert_has(&compared(&[700, 120], &[120, 700]), "affected programs: 0 -> 0\nhelped: 0");
    let before = variants(&[700, 120, 30]);
    let gate = gated(&before, &variants(&[120, 30]), "", |_| {}).verdict_text().unwrap();
    assert_has(&gate, "extra executables that only before has");
}

#[test]
fn changed_variants_pair_in_order_even_if_a_new_one_is_more_alike() {
    assert_has(&compared(&[8237], &[6921, 7929]), "affected programs: 8237 -> 6921");
    assert_has(&compared(&[700, 120, 30], &[30, 710]), "affected programs: 700 -> 710");
}

#[test]
fn the_hash_of_the_code_tells_apart_variants_with_equal_counts() {
    let side = |hashes: &[u64]| -> String {
        hashes.iter().map(|hash| format!("s/a - FS shader: 9 inst, {hash} Hash\n")).collect()
    };
    assert_has(&in_format(Format::FossilDb, &side(&[1, 2]), &side(&[2])), "Totals from 0 ");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: proptest::test_runner::RngSeed::Fixed(21),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn dropping_and_reordering_variants_helps_and_hurts_nothing(
        (all, kept) in prop::collection::vec(1..6_u64, 2..8).prop_flat_map(|all| {
            let kept = prop::sample::subsequence(all.clone(), 1..=all.len()).prop_shuffle();
            (Just(all), kept)
        })
    ) {
        let sum: u64 = kept.iter().sum();
        for text in [compared(&all, &kept), compared(&kept, &all)] {
            assert_has(&text, &format!("instructions in shared programs: {sum} -> {sum} "));
            assert_has(&text, "instructions in affected programs: 0 -> 0\n");
        }
    }
}
