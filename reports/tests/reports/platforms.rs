//! Several platforms in one message.

use crate::*;

/// The headings for platforms A, B, ... that each take 100,000 instructions to one of `totals`.
fn headings(totals: &[u64]) -> Vec<String> {
    let mut options = Options::default();
    options.style = shaderstat_reports::Style::Compact;
    let mut report = Report::new(options, Catalogue::builtin());
    let side = |total| read("log", log([format!("{total} inst")])).unwrap();
    for (name, &total) in ('A'..).zip(totals) {
        report.add(&name.to_string(), &side(100_000), &side(total)).unwrap();
    }
    report.text().split("\n\n").map(|group| group.lines().next().unwrap().to_owned()).collect()
}

#[test]
fn similar_platforms_share_a_heading() {
    assert_eq!(
        headings(&[99_000, 98_500, 90_000, 99_100]),
        ["A, B, and D had similar results. (A shown)", "C"]
    );
    assert_eq!(headings(&[99_999, 99_950]), ["A and B had similar results. (A shown)"]);
}

#[test]
fn opposite_directions_never_group_however_small() {
    assert_eq!(headings(&[99_999, 100_001, 100_000]), ["A", "B", "C"]);
}

#[test]
fn a_platform_must_be_like_every_member_of_its_group() {
    assert_eq!(
        headings(&[98_000, 98_900, 96_500]),
        ["A and B had similar results. (A shown)", "C"]
    );
}

#[test]
fn a_lost_shader_is_not_hidden_behind_another_platform() {
    let mut report = Report::new(Options::default(), Catalogue::builtin());
    let side = |rows| read("log", log(vec!["5 inst"; rows])).unwrap();
    report.add("A", &side(2), &side(2)).unwrap();
    report.add("B", &side(2), &side(1)).unwrap();
    assert_has(&report.text(), "\nB\nLOST:   shaders/app/1.glsl FS\n");
    assert_has(&report.notes()[1], "B: left out 1 row");
}

#[test]
fn writing_a_report_gives_its_text() {
    let mut options = Options::default();
    options.other_formats = vec![Format::Json];
    let mut report = Report::gated(options, Catalogue::builtin(), Policy::default());
    let side = |count| read("log", log([format!("{count} inst")])).unwrap();
    report.add("A", &side(5), &side(6)).unwrap();
    report.add("B", &side(5), &side(4)).unwrap();
    let written = |format| {
        let mut bytes = Vec::new();
        report.write(format, &mut bytes).ok().map(|()| String::from_utf8(bytes).unwrap())
    };
    assert_eq!(written(None), Some(report.text()));
    assert_has(&report.text(), "0 -> 0\n\nB\n");
    assert_has(&report.text(), "0 -> 0\n\ngate: FAIL");
    assert_eq!(written(Some(Format::Json)), report.text_in(Format::Json));
    assert_eq!(written(Some(Format::Csv)), None);
}

#[test]
fn a_comment_names_each_failing_platform_and_what_it_lost_or_broke() {
    let mut options = Options::default();
    options.format = Some(Format::Markdown);
    let mut report = Report::gated(options, Catalogue::builtin(), Policy::default());
    let side = |counts: &[u64]| read("log", applications(counts.iter().map(|&n| [n]))).unwrap();
    report.add("A", &side(&[100; 5]), &side(&[220, 100, 100, 100, 100])).unwrap();
    report.add("B", &side(&[100; 5]), &side(&[100; 4])).unwrap();
    for part in
        ["**Fails on:** A, B\n", "| B | 0 of 4, **1 LOST** | 0% |", "| **over the limit** |"]
    {
        assert_has(&report.text(), part);
    }
}
