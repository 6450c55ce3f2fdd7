//! Sweeps.

use crate::*;
use shaderstat_reports::Sweep;

/// A sweep of `limit`, from each value and the statistics of its two shaders.
fn sweep(lines: &[(&str, &[&str])]) -> Sweep {
    let table = |statistics: &[&str]| read("log", log(statistics)).unwrap();
    let lines = Vec::from_iter(lines.iter().map(|(value, rows)| (names(&[value]), table(rows))));
    let mut sweep = Sweep::new(names(&["limit"]), Options::default(), CATALOGUE.clone());
    let lines = lines.iter().map(|(values, table)| (&values[..], table));
    sweep.add("", &table(&["100 inst, 2 threads, 0 loops"; 2]), lines).map(|()| sweep).unwrap()
}

#[test]
fn the_values_that_no_other_beats_are_marked() {
    let sweep = sweep(&[
        ("8", &["90 inst, 2 threads, 0 loops", "104 inst, 2 threads, 0 loops"]),
        ("16", &["90 inst, 2 threads, 0 loops"; 2]),
        ("24", &["90 inst, 2 threads, 0 loops"; 2]),
        ("32", &["110 inst, 4 threads, 0 loops"; 2]),
        ("64", &["95 inst, 2 threads, 0 loops"]),
        ("99", &[]),
    ]);
    let table = "
                       instructions                 threads
  limit    LOST GAINED    total  change helped HURT    total   change helped HURT
  8           0      0      194  -3.00%      1    1        4       0%      0    0
* 16          0      0      180 -10.00%      2    0        4       0%      0    0
* 24          0      0      180 -10.00%      2    0        4       0%      0    0
* 32          0      0      220 +10.00%      0    2        8 +100.00%      2    0
  64          1      0       95  -5.00%      1    0        2       0%      0    0
  99          0      0        -       -      -    -        -        -      -    -
";
    let text = sweep.text_in(None);
    assert_has(&text, &table.replacen("instructions", "   instructions", 1));
    assert_has(&text, "Note: limit=99: no shader can be compared");
    assert_has(
        &sweep.text_in(Some(Format::Csv)),
        "\n,limit=16,true,0,0,instructions,200,180,-10.0,2,0\n",
    );
    assert_has(
        &sweep.text_in(Some(Format::Markdown)),
        "| `*` | `16` | 0 | 0 | 180 (-10.00%)<br>2 helped",
    );
    let json: serde_json::Value = sweep.text_in(Some(Format::Json)).parse().unwrap();
    assert_eq!(json["platforms"][0]["lines"][4]["metrics"]["instructions"]["before"], 100);
    let page = sweep.text_in(Some(Format::Html));
    assert_has(&page, r#"<rect class="helped" x="0.0" y="3" width="100.0""#);
    assert_has(&page, r#"<rect class="hurt" x="100.0" y="3" width="100.0""#);
}

#[test]
fn a_value_stays_text_in_every_format() {
    let sweep = sweep(&[("<i>|\x1b\n", &["1 inst"; 2])]);
    for format in Sweep::FORMATS.map(Some).into_iter().chain([None]) {
        let text = sweep.text_in(format);
        assert_lacks(&text, "\x1b");
        if matches!(format, Some(Format::Html | Format::Markdown)) {
            assert_lacks(&text, "<i>");
        }
    }
}
