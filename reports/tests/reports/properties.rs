//! Seeded properties of the readers, writers and totals.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use shaderstat_reports::{Format, Row, Value};
use std::collections::{HashMap, HashSet};

fn rows(value: impl Strategy<Value = Value>) -> impl Strategy<Value = Vec<Row>> {
    let shader = prop::sample::select(
        &["s/a.spv", "s/my game/b,c.spv", "s/d - e", "f/x.foz:00000000000000ff"][..],
    );
    let stage = prop::sample::select(&[("VS", ""), ("FS", "SIMD8"), ("FS", "SIMD16")][..]);
    let row = (shader, stage, prop::collection::vec(value, 4)).prop_map(
        |(shader, (stage, variant), values)| {
            let mut row = Row::new(shader, stage);
            row.variant = variant.into();
            row.metrics =
                names(&["inst", "code size", "spills", "fills"]).into_iter().zip(values).collect();
            row
        },
    );
    prop::collection::vec(row, 1..30)
}

fn table(rows: &[Row]) -> Table {
    let mut table = Table::new();
    rows.iter().for_each(|row| table.push(row).unwrap());
    table
}

fn count() -> impl Strategy<Value = Value> {
    prop_oneof![0..4_u64, any::<u32>().prop_map(u64::from), any::<u64>()].prop_map(Value::from)
}

const SAMPLES: [&str; 3] = [
    include_str!("samples/after.txt"),
    include_str!("samples/after.csv"),
    include_str!("samples/version-1.jsonl"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_format_reads_back_what_it_wrote(
        rows in rows(prop_oneof![
            count(),
            (i64::MIN..0).prop_map(Value::Signed),
            (-9999..9999).prop_map(|value| Value::Decimal(f64::from(value) / 64.0)),
        ])
    ) {
        for format in [ResultFormat::Native, ResultFormat::ShaderDb, ResultFormat::Csv] {
            let again = read("saved", saved(&table(&rows), format)).unwrap();
            prop_assert_eq!(&again.rows().collect::<Vec<_>>(), &rows);
        }
    }

    #[test]
    fn totals_are_those_of_a_plain_pairing(before in rows(count()), more in rows(count())) {
        let after = [more, vec![before[0].clone()]].concat();
        let key = |row: &Row| (row.shader.clone(), row.stage.clone(), row.variant.clone());
        // Rows that repeat a key pair by their values, which `repeats.rs` tests.
        let [before, after] = [before, after].map(|mut rows| {
            let mut seen = HashSet::new();
            rows.retain(|row| seen.insert(key(row)));
            rows
        });
        let value = |row: &Row| match row.metrics[0].1 {
            Value::Unsigned(value) => u128::from(value),
            _ => unreachable!(),
        };
        let values: HashMap<_, u128> = after.iter().map(|row| (key(row), value(row))).collect();
        let paired = |row| Some((value(row), *values.get(&key(row))?));
        let (old, new): (Vec<u128>, Vec<u128>) = before.iter().filter_map(paired).unzip();

        let [before_text, after_text] = [&before, &after].map(|rows| saved(&table(rows), ResultFormat::Native));
        let text = report(before_text, after_text, |_| {}).text;
        let (old_sum, new_sum): (u128, u128) = (old.iter().sum(), new.iter().sum());
        assert_has(&text, &format!("total instructions in shared programs: {old_sum} -> {new_sum}"));
        let (lost, gained) = (before.len() - old.len(), after.len() - old.len());
        assert_has(&text, &format!("LOST:   {lost}\nGAINED: {gained}\n"));
    }

    #[test]
    fn damage_never_panics_or_gives_nan(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(&b" ,:-.\"\n\r\x1b\xc3\xff09ex"[..])),
            1..12,
        ),
    ) {
        let mut damaged = sample.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut damaged) = byte;
        }
        for format in [Format::ShaderDb, Format::FossilDb, Format::Nv] {
            let found = try_report(&damaged, sample, |options| {
                options.format = Some(format);
                options.small_relative_changes = Some(Vec::new());
                options.worst = Some(Vec::new());
            });
            assert_lacks(&found.map(|found| found.text).unwrap_or_default(), "NaN");
        }
    }
}
