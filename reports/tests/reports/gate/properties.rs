//! What holds of the default policy for any results that can be judged.

use super::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Instructions, cycles, spills, fills and threads.
type Values = [u64; 5];

fn side(rows: &[Values]) -> String {
    log(rows.iter().map(|[inst, cycles, spills, fills, threads]| {
        let (cycles, loops) = (*cycles as f64 / 8.0, inst % 2);
        format!(
            "{inst} inst, {loops} loops, {cycles:.6} cycles, {spills}:{fills} spills:fills, \
             {threads} threads"
        )
    }))
}

/// Rows before and after. Most values stay and the rest move little, so both verdicts are common.
fn rows() -> impl Strategy<Value = (Vec<Values>, Vec<Values>)> {
    let value =
        (prop_oneof![Just(0), 0..150_u64, 0..3000_u64], prop_oneof![6 => Just(0), 1 => -4..4_i64]);
    let row = proptest::array::uniform5(value).prop_map(|row| {
        (row.map(|(old, _)| old), row.map(|(old, step)| old.saturating_add_signed(step)))
    });
    vec(row, 1..8).prop_map(|rows| rows.into_iter().unzip())
}

fn verdict(before: &[Values], after: &[Values], policy: &str) -> Option<Verdict> {
    gated(&side(before), &side(after), policy, |o| o.format = Some(Format::Verdict)).verdict()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_file_against_itself_passes((_, rows) in rows()) {
        prop_assert_eq!(verdict(&rows, &rows, ""), Some(Pass));
    }

    #[test]
    fn making_a_gated_metric_worse_never_turns_a_failure_into_a_pass(
        (before, mut after) in rows(),
        steps in vec((any::<usize>(), 0..5_usize, 1..60_u64), 3),
    ) {
        let mut has_failed = verdict(&before, &after, "") == Some(Fail);
        for (row, metric, step) in steps {
            let value = &mut after[row % before.len()][metric];
            *value = if metric == 4 { value.saturating_sub(step) } else { *value + step };
            let fails = verdict(&before, &after, "") == Some(Fail);
            prop_assert!(fails || !has_failed);
            has_failed = fails;
        }
    }

    #[test]
    fn a_waiver_never_turns_a_pass_into_a_failure((before, after) in rows(), row in 0..4) {
        let waiver = format!("[[waiver]]\nshaders = '*/{row}.glsl'\nreason = 'x'");
        if verdict(&before, &after, "") == Some(Pass) {
            prop_assert_eq!(verdict(&before, &after, &waiver), Some(Pass));
        }
    }
}
