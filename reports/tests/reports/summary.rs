//! The statistics of the table formats, as `json` gives them.

use crate::*;
use serde_json::{Value, json};

fn platform(before: &str, after: &str) -> Value {
    let document: Value = serde_json::from_str(&in_format(Format::Json, before, after)).unwrap();
    document["platforms"][0].clone()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-8, "{found} is not {expected}");
}

/// The expected interval was worked out with explicit matrices in NumPy and SciPy.
#[test]
fn the_geometric_mean_is_over_rows_and_its_interval_over_applications() {
    let after: [&[u64]; 5] = [&[90, 80, 85, 100], &[50], &[100, 100], &[110, 95, 70], &[99]];
    let before = applications(after.map(|rows| vec![100; rows.len()]));
    let metric = &platform(&before, &applications(after))["metrics"][0];
    let mean = &metric["geometric_mean"];
    assert_close(&mean["ratio"], 0.8719798518);
    assert_close(&mean["interval"]["low"], 0.7212031193);
    assert_close(&mean["interval"]["high"], 1.0542783880);
    assert_eq!([&mean["rows"], &mean["applications"]], [11, 5]);
    assert_eq!(metric["conclusion"], "inconclusive");
}

#[test]
fn a_conclusion_needs_the_interval_and_the_total_to_agree() {
    let before = applications([[100, 100, 10_000]; 6]);
    for (after, higher, conclusion) in [
        ([90, 90, 9000], false, "helped"),
        ([110, 110, 11_000], false, "hurt"),
        ([110, 110, 11_000], true, "helped"),
        ([50, 50, 11_000], false, "inconclusive"),
        ([100, 100, 10_000], false, "unchanged"),
    ] {
        let metric = if higher { "threads" } else { "inst" };
        let [old, new] =
            [&before, &applications([after; 6])].map(|log| log.replace("inst", metric));
        assert_eq!(platform(&old, &new)["metrics"][0]["conclusion"], conclusion);
    }
}

#[test]
fn every_format_says_when_one_application_or_a_few_shaders_make_most_of_a_change() {
    let before = applications([[100; 10]; 5]);
    let mut after = [[99; 10]; 5];
    assert_eq!(platform(&before, &applications(after))["metrics"][0]["remarks"], json!([]));
    after[3][..2].fill(59);
    let remarks = &platform(&before, &applications(after))["metrics"][0]["remarks"];
    assert_has(&remarks.to_string(), "one application, `app3`,");
    for format in TABLES {
        let text = in_format(format, &before, &applications(after));
        assert_has(&text, ", makes 69% of the fall; without it the change is -1.00%");
        assert_has(&text, "2 shaders make 63% of the fall");
    }
}

#[test]
fn there_is_no_interval_for_too_few_applications() {
    let (before, after) = (applications([[100; 9]; 4]), applications([[90; 9]; 4]));
    let metric = &platform(&before, &after)["metrics"][0];
    assert_eq!(metric["geometric_mean"]["interval"], Value::Null);
    assert_eq!(metric["conclusion"], "no-interval");
    for format in TABLES {
        assert_has(&in_format(format, &before, &after), "too few applications");
    }
}

#[test]
fn rows_from_or_to_zero_have_no_ratio_and_are_counted() {
    let before = applications([[0], [4], [8], [0], [0], [0]]);
    let platform = platform(&before, &applications([[3], [0], [2], [0], [0], [0]]));
    let metric = &platform["metrics"][0];
    assert_close(&metric["geometric_mean"]["ratio"], 0.25);
    assert_has(&metric["remarks"].to_string(), "leaves out 2 changes from or to zero");
    assert_has(&metric["remarks"].to_string(), "too few applications");
    assert_eq!(platform["applications"][0]["metrics"][0]["change"], Value::Null);
}

#[test]
fn there_is_no_mean_if_every_change_is_to_zero() {
    let platform = platform(&applications([[4, 7]; 6]), &applications([[0, 7]; 6]));
    let metric = &platform["metrics"][0];
    assert_eq!(metric["geometric_mean"], Value::Null);
    assert_eq!(metric["conclusion"], "no-interval");
    assert_eq!(metric["remarks"].as_array().unwrap().len(), 1, "{metric}");
}

#[test]
fn code_that_changed_without_any_count_is_seen() {
    let before = log(["9 inst, 1 hash", "9 inst, 2 hash", "9 inst, 3 hash"]);
    let after = log(["9 inst, 1 hash", "9 inst, 7 hash", "8 inst, 8 hash"]);
    let platform = platform(&before, &after);
    assert_eq!([&platform["rows"]["affected"], &platform["rows"]["code_only"]], [2, 1]);
    assert_eq!(platform["affected_shaders"], json!(["shaders/app/1.glsl", "shaders/app/2.glsl"]));
    for format in TABLES {
        assert_has(
            &in_format(format, &before, &after),
            "In 1 row, the code changed but no count did",
        );
    }
}

#[test]
fn totals_keep_every_digit_and_every_row_whatever_its_loops() {
    let side = |loops| log(vec![format!("{} inst, {loops} loops", u64::MAX); 2]);
    for format in [Format::Json, Format::Csv, Format::Markdown, Format::Html] {
        let after = side(1).replacen("615", "614", 1);
        assert_has(&in_format(format, &side(0), &after), "36893488147419103229");
    }
}
