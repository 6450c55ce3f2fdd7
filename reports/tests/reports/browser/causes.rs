//! The causes of a change on the page.

use super::*;
use shaderstat_reports::{Explanation, Finding, JobName, Place};

#[test]
#[ignore = "needs chromium"]
fn a_cause_filters_the_list_and_a_shader_has_its_diff() {
    let tables = [[10, 20, 30, 40, 50], [11, 22, 33, 39, 45]]
        .map(|counts| read("a.txt", applications([counts])).unwrap());
    let mut options = Options::default();
    options.format = Some(Format::Html);
    let mut report = Report::new(options, Catalogue::builtin());
    report.add("", &tables[0], &tables[1]).unwrap();
    let finding = |((shader, _), pass): ((&str, _), &str)| {
        let (step, code_diff) = (Some(pass.to_owned()), format!("-old\n+<b>{pass}</b>\n"));
        (
            JobName { shader: shader.into(), stage: None },
            Finding { place: Place::Pass, step, code_diff, ..Finding::default() },
        )
    };
    let rows = report.changed_rows(tables.each_ref()).unwrap();
    let findings =
        rows.into_iter().zip(["fold", "fold", "sink", "sink", "fold"]).map(finding).collect();
    report
        .add_causes("", tables.each_ref(), &Explanation { findings, arguments: String::new() })
        .unwrap();

    let mut page = Page::open(&report.text());
    assert_has(
        &page.text(".cause summary"),
        "1. fold: 3 shaders, 1 helped and 2 HURT; instructions +4",
    );
    page.click(".cause a");
    assert_eq!(page.column("before").len(), 3);
    page.enter("cause", "2. sink");
    assert_eq!(page.column("difference"), ["+1", "-5"]);
    page.click("td.shader a");
    assert_has(&page.text("dialog .diff .added"), "+<b>sink</b>");
    page.assert_no_problem();
}
