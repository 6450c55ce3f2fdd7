//! The layout and size of the table formats.

use crate::*;
use serde_json::Value;

const BEFORE: &str = include_str!("samples/before.txt");
const AFTER: &str = include_str!("samples/after.txt");
const POLICY: &str = "[[waiver]]\ncheck = 'new-shaders'\nreason = 'They compile now.'";

fn sample(format: Format) -> String {
    gated(BEFORE, AFTER, POLICY, |options| options.format = Some(format)).text()
}

#[test]
fn markdown_csv_and_junit_match_their_samples() {
    assert_eq!(sample(Format::Markdown), include_str!("samples/report.md"));
    assert_eq!(sample(Format::Csv), include_str!("samples/report.csv"));
    assert_eq!(sample(Format::Junit), include_str!("samples/report.xml"));
}

/// Fields may be added to the format, so this sample never changes.
#[test]
fn json_still_has_all_that_version_1_had() {
    fn assert_within(old: &Value, new: &Value) {
        match old {
            Value::Object(fields) => {
                fields.iter().for_each(|(key, old)| assert_within(old, &new[key]))
            }
            Value::Array(items) => {
                assert_eq!(items.len(), new.as_array().unwrap().len());
                (0..items.len()).for_each(|index| assert_within(&old[index], &new[index]));
            }
            Value::Number(old) => {
                assert!((old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-9)
            }
            _ => assert_eq!(old, new),
        }
    }
    let [mut old, new]: [Value; 2] = [include_str!("samples/report-1.json"), &sample(Format::Json)]
        .map(|text| serde_json::from_str(text).unwrap());
    // It claimed to know these two, of logs that have neither verification nor code.
    old["gate"]["checks"].as_array_mut().unwrap().retain(|it| it["rule"] != "miscompiled shaders");
    old["platforms"][0]["rows"]["code_only"].take();
    assert_within(&old, &new);
}

#[test]
fn junit_counts_agree_with_its_cases_for_each_verdict() {
    for (after, failures, errors) in [("9 inst", 0, 0), ("90 inst", 2, 0), ("", 0, 1)] {
        let report = gated(&log(["9 inst"]), &log([after]), "", |o| o.format = Some(Format::Junit));
        let text = report.text();
        let document = roxmltree::Document::parse(&text).unwrap();
        let count = |tag| document.descendants().filter(|node| node.has_tag_name(tag)).count();
        let stated = |name| document.root_element().attribute(name).unwrap().parse().unwrap();
        assert_eq!([count("failure"), count("error")], [failures, errors]);
        let counts: [usize; 3] = ["tests", "failures", "errors"].map(stated);
        assert_eq!(counts, ["testcase", "failure", "error"].map(count));
    }
}

#[test]
fn every_format_gives_the_reason_when_the_gate_cannot_tell() {
    for format in TABLES.into_iter().chain([Format::ShaderDb, Format::FossilDb, Format::Nv]) {
        let text = gated(BEFORE, "", "", |options| options.format = Some(format)).text();
        assert_has(&text, "after has no statistics");
    }
}

#[test]
fn one_comparison_gives_several_formats() {
    let report = gated(BEFORE, AFTER, POLICY, |options| options.other_formats = TABLES.into());
    for format in TABLES {
        assert_eq!(report.text_in(format), Some(sample(format)));
    }
    assert_eq!(report.text_in(Format::Nv), None);
}

#[test]
fn a_huge_comparison_stays_within_each_formats_size_and_says_what_it_leaves_out() {
    let side = |step: usize| {
        let line = |shader: usize| {
            let values = (0..3).map(|metric| format!("{} m{metric}", 9 + shader + step * metric));
            let (folder, values) = ("<".repeat(120), values.collect::<Vec<_>>().join(", "));
            format!("s/{folder}{shader}/{shader} - FS shader: {} inst, {values}\n", 9 + step)
        };
        read("side", (0..330).map(line).collect::<String>()).unwrap()
    };
    let mut options = Options::default();
    options.format = Some(Format::Html);
    options.other_formats = vec![Format::Markdown];
    let mut report = Report::gated(options, Catalogue::builtin(), Policy::default());
    let (before, after) = (side(0), side(1));
    for platform in 0..24 {
        report.add(&format!("gpu{platform}"), &before, &after).unwrap();
    }
    let (page, comment) = (report.text(), report.text_in(Format::Markdown).unwrap());
    assert!(page.len() < 10_000_000 && comment.len() < 60_000);
    assert_has(&page, "The table leaves out");
    assert_has(&page, "less changed applications");
    assert_has(&comment, "Left out for length");
    assert!(comment.starts_with("## Shader gate: FAIL"));
    assert_eq!(comment.matches("<details>").count(), comment.matches("</details>").count());
}

#[test]
fn every_format_says_that_a_report_on_only_the_affected_shaders_is_partial() {
    let side = native_file(r#""details":{"only-affected":"1"}"#, &[compiled("a", 9)]);
    for format in TABLES.into_iter().chain([Format::ShaderDb, Format::FossilDb, Format::Verdict]) {
        assert_has(&in_format(format, &side, &side), "this report is partial");
    }
}

#[test]
fn helped_shaders_do_not_crowd_a_hurt_one_off_the_page() {
    // The metrics share the table's room, so many of them leave each little.
    let others: String = (0..240).map(|metric| format!(", 0 m{metric}")).collect();
    let side = |helped: u64, hurt: u64| {
        let mut rows = vec![format!("{helped} inst"); 2000];
        rows.push(format!("{hurt} inst{others}"));
        log(rows)
    };
    let page = in_format(Format::Html, &side(900, 5000), &side(100, 5001));
    assert_has(&page, "The table leaves out");
    assert_has(&page, "[[5000,5001],");
}

#[test]
fn pages_say_in_which_settings_the_sides_differ() {
    let side = |sink: &str, details: &str| {
        format!(
            r#"{{"format":"shaderstat-results","version":1,"provenance":{{"compiler":"c","options":{{"fold":"on","sink":"{sink}"}},"details":{{{details}}}}}}}
            {{"shader":"a/b.spv","stage":"FS","outcome":"compiled","metrics":[["inst",9]]}}
            {{"end":true,"rows":1}}"#
        )
    };
    let (before, after) = (side("off", r#""env.A":"<b>""#), side("on", r#""verify":"true""#));
    let text = |format, anonymise: Option<&str>| {
        let set = |options: &mut Options| {
            (options.format, options.anonymise) = (Some(format), anonymise.map(Into::into));
        };
        gated(&before, &after, "", set).text()
    };
    assert!(text(Format::Html, None).contains(">env.A=&lt;b&gt; sink=off → sink=on<"));
    assert!(text(Format::Markdown, None).contains("sink&#61;off</code> → `sink=on`\n"));
    assert!(!text(Format::Html, Some("")).contains("sink"));
}
