//! No damage to a pair of results that fails the gate makes it a pass with no warning.

use super::*;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use shaderstat_reports::Row;

const FORMATS: [ResultFormat; 3] =
    [ResultFormat::Native, ResultFormat::ShaderDb, ResultFormat::Csv];
const METRICS: [&str; 5] = ["nops", "subgroup size", "threads", "fills", "inst"];
const VALUES: [u64; 5] = [7, 32, 4000, 0, 1000];

/// One row that gets worse in one metric, by enough to fail the gate.
#[derive(Clone, Copy, Debug)]
struct Regression {
    row: Index,
    metric: usize,
    value: u64,
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    /// Cut at any byte, at a line's end, or among the last bytes.
    Cut(Index),
    CutAtLine(Index),
    CutNearEnd(usize),
    Repeated,
    /// Some of its lines again.
    PartlyRepeated(Index),
    /// Joined to the other side's run, or to a much better one, which comes first or last.
    Joined {
        is_better: bool,
        comes_first: bool,
    },
    ColumnDropped(usize),
    Emptied,
    /// No row, in a file that is whole.
    RowsDropped,
    PlatformDropped,
}

fn regression() -> impl Strategy<Value = Regression> {
    let change = prop::sample::select(&[(1, 16), (2, 0), (3, 10), (4, 9000), (4, 10_000)][..]);
    (any::<Index>(), change).prop_map(|(row, (metric, value))| Regression { row, metric, value })
}

fn damage() -> impl Strategy<Value = Damage> {
    let joined = |(is_better, comes_first)| Damage::Joined { is_better, comes_first };
    prop_oneof![
        any::<Index>().prop_map(Damage::Cut),
        any::<Index>().prop_map(Damage::CutAtLine),
        (1..90_usize).prop_map(Damage::CutNearEnd),
        (1..4_usize).prop_map(Damage::CutNearEnd),
        Just(Damage::Repeated),
        any::<Index>().prop_map(Damage::PartlyRepeated),
        any::<(bool, bool)>().prop_map(joined),
        (0..METRICS.len()).prop_map(Damage::ColumnDropped),
        prop::sample::select(&[Damage::Emptied, Damage::RowsDropped, Damage::PlatformDropped][..]),
    ]
}

/// Equal shaders with two widths each.
fn rows(shaders: usize) -> Vec<Row> {
    let row = |index: usize| {
        let mut row = Row::new(format!("shaders/app/{}.glsl", index / 2), "FS");
        row.variant = ["SIMD8", "SIMD16"][index % 2].into();
        let metrics = METRICS.iter().zip(VALUES);
        row.metrics = metrics.map(|(name, value)| ((*name).into(), value.into())).collect();
        row
    };
    (0..shaders * 2).map(row).collect()
}

fn text(rows: &[Row], format: ResultFormat) -> String {
    let mut table = Table::new();
    rows.iter().for_each(|row| table.push(row).unwrap());
    saved(&table, format)
}

/// The damaged file, if there still is one.
fn damaged(damage: Damage, own: &[Row], other: &[Row], format: ResultFormat) -> Option<String> {
    let whole = text(own, format);
    let lines = Vec::from_iter(whole.split_inclusive('\n'));
    Some(match damage {
        Damage::Cut(at) => whole[..at.index(whole.len())].into(),
        Damage::CutAtLine(at) => lines[..at.index(lines.len())].concat(),
        Damage::CutNearEnd(bytes) => whole[..whole.len() - bytes].into(),
        Damage::Repeated => whole.repeat(2),
        Damage::PartlyRepeated(at) => whole.clone() + &lines[at.index(lines.len())..].concat(),
        Damage::Joined { is_better, comes_first } => {
            let mut other = other.to_vec();
            other.iter_mut().filter(|_| is_better).for_each(|row| row.metrics[4].1 = 1.into());
            let other = text(&other, format);
            if comes_first { other + &whole } else { whole + &other }
        }
        Damage::ColumnDropped(column) => {
            let mut rows = own.to_vec();
            rows.iter_mut().for_each(|row| drop(row.metrics.remove(column)));
            text(&rows, format)
        }
        Damage::Emptied => String::new(),
        Damage::RowsDropped => text(&[], format),
        Damage::PlatformDropped => return None,
    })
}

/// The verdict on a sound platform and on these files. A file that cannot be read gives none.
fn verdict_text(files: &[Option<String>; 2]) -> Option<String> {
    let mut options = Options::default();
    options.format = Some(Format::Verdict);
    let mut report = Report::gated(options, CATALOGUE.clone(), Policy::default());
    let sound = read("sound", equal(1)).unwrap();
    report.add("sound", &sound, &sound).unwrap();
    match files {
        [Some(before), Some(after)] => {
            let (before, after) = (read("before", before).ok()?, read("after", after).ok()?);
            report.add("damaged", &before, &after).unwrap();
        }
        _ => report.add_missing("damaged", "only one side has this file"),
    }
    report.verdict_text()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 500,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The larger corpus has so many rows that one of them is within every limit on lost rows.
    #[test]
    fn a_damaged_failure_is_never_a_clean_pass(
        shaders in prop::sample::select(&[1, 3, 3, 12, 110][..]),
        regression in regression(),
        is_in_last_row in any::<bool>(),
        formats in proptest::array::uniform2(prop::sample::select(&FORMATS[..])),
        side in 0..2_usize,
        damage in damage(),
    ) {
        let mut sides = [rows(shaders), rows(shaders)];
        let row = if is_in_last_row { shaders * 2 - 1 } else { regression.row.index(shaders * 2) };
        sides[1][row].metrics[regression.metric].1 = regression.value.into();
        let mut files = [0, 1].map(|side| Some(text(&sides[side], formats[side])));
        // One width or one row's threads are within the limit in a large corpus.
        prop_assume!(verdict_text(&files).unwrap().starts_with("gate: FAIL"));

        files[side] = damaged(damage, &sides[side], &sides[1 - side], formats[side]);
        let text = verdict_text(&files).unwrap_or_default();
        prop_assert!(!text.starts_with("gate: PASS") || text.contains("\nwarning: "), "{text}");
    }
}

#[test]
fn a_last_number_with_no_line_end_may_be_cut_short() {
    let side =
        |metrics, last| fossil_csv(metrics, ["a1,VS,7,1000".into(), format!("a2,VS,7,{last}")]);
    let cause = "after has no line end after its last number";
    let [before, cut] = [1000, 900].map(|last| side("VGPRs,Instructions", last));
    assert_has(&judge(&before, cut.trim_end(), "", CannotTell), cause);
    assert_has(&report(&before, cut.trim_end(), |_| {}).notes, cause);
    assert_has(&judge(&before, before.trim_end(), "", Pass), cause);
    passes_cleanly(&before, &cut);

    let [before, cut] = [1000, 900].map(|last| side("Instructions,VGPRs", last));
    assert_has(&judge(&before, cut.trim_end(), "", Pass), cause);
    passes_cleanly(&before, before.trim_end());

    let nouveau = |bytes| format!("s/a - type: 0, inst: 9, bytes: {bytes}");
    assert_has(&report(nouveau(720) + "\n", nouveau(72), |_| {}).notes, cause);
}

#[test]
fn a_count_that_cannot_be_true_makes_up_for_nothing() {
    let side = |first: &str, others: &str| log([first, others, others]);
    let sound = side("100 inst, 9 cycles, 9 fills", "100 inst, 9 cycles, 9 fills");
    for first in [
        "-2147483648 inst, 9 cycles, 9 fills",
        "4294967290 inst, 9 cycles, 9 fills",
        "100 inst, -0.5 cycles, 9 fills",
        "100 inst, 9 cycles, -1 fills",
    ] {
        let wrong = side(first, "100 inst, 9 cycles, 9 fills");
        for (before, after) in [(&sound, &wrong), (&wrong, &sound)] {
            assert_has(&judge(before, after, "", CannotTell), "negative or overflowed count");
            judge(before, after, "[[waiver]]\nshaders = '*'\nreason = 'x'", CannotTell);
        }
        judge(&wrong, &wrong, &waive("impossible-counts"), Pass);
    }
    let signed = log(["9 inst, -5 bias"]);
    judge(&signed, &signed, "[[rule]]\nmetric = 'bias'\nlimit = 0", Pass);
}

#[test]
fn size_and_cycles_cannot_fall_to_zero_in_most_shaders_but_spills_can() {
    let (sound, empty) = ("100 inst, 9 cycles, 9 fills", "0 inst, 0 cycles, 0 fills");
    for zeros in [empty, "0 inst, 9 cycles, 9 fills", "100 inst, 0.0 cycles, 9 fills"] {
        let after = log([zeros, zeros, sound]);
        assert_has(&judge(&log([sound; 3]), &after, "", CannotTell), "is zero in most");
        judge(&log([sound; 3]), &after, &waive("impossible-counts"), Pass);
    }
    judge(&log([empty; 10]), &log([empty; 10]), "", CannotTell);
    assert_has(&judge(&log([sound; 2]), &log([empty, sound]), "", Pass), "fell to zero in 1 row");
    passes_cleanly(&log([sound; 3]), &log(["100 inst, 9 cycles, 0 fills"; 3]));
    passes_cleanly(&log([empty, empty, sound]), &log([empty, empty, sound]));
}
