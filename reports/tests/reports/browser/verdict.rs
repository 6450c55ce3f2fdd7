//! The verdict at the top of the page, and where its links lead.

use super::*;

#[test]
#[ignore = "needs chromium"]
fn every_failing_platform_has_a_rule_in_sight() {
    let side = |n| log([format!("{n} inst, {n} cycles, {n} spills, {n} fills")]);
    let mut page = page_of(&["A", "B", "C"].map(|name| (name, side(10), side(12))));
    assert_eq!(page.text(".failing"), "Fails on: A, B, C");
    let rules = page.texts(".verdict > .rule summary");
    for name in ["A", "B", "C"] {
        let start = format!("FAIL: {name}: ");
        assert_eq!(rules.iter().filter(|rule| rule.starts_with(&start)).count(), 2, "{rules:?}");
    }
    assert_has(&page.text(".verdict"), "6 more broken rules");
}

#[test]
#[ignore = "needs chromium"]
fn a_total_that_fails_is_not_called_inconclusive() {
    let after = applications([[220], [100], [100], [100], [100]]);
    let mut page = page_of(&[("", applications([[100]; 5]), after)]);
    assert_eq!(page.text(".totals [data-label=Change]"), "+24.00%");
    assert_eq!(page.text(".totals .result"), "over the limitof 0.1%");
    assert_lacks(&page.text("main").to_lowercase(), "inconclusive");
}

#[test]
#[ignore = "needs chromium"]
fn the_rest_of_a_rules_shaders_and_a_miscompiled_one_have_links() {
    let side = |row: &dyn Fn(usize, &str) -> String| {
        native_file("", &Vec::from_iter((0..16).map(|index| row(index, &format!("s/a/{index}")))))
    };
    let after = side(&|index, name| match index {
        0..7 => not_compiled(name, "miscompiled", "output 0 differs"),
        7 => compiled(name, 9),
        _ => compiled(name, 11),
    });
    let mut page = page_of(&[("", side(&|_, name| compiled(name, 10)), after)]);
    let rule = |nth: usize| format!(".verdict > .rule:nth-of-type({nth})");

    page.click(&format!("{} li a", rule(1)));
    assert_eq!(page.text("dialog h2"), "s/a/0 FS");
    assert_eq!(page.text("dialog .caveat"), "miscompiled: output 0 differs");
    assert_eq!(page.texts("dialog tbody tr > *").join("|"), "instructions|10|none||");
    page.back();

    assert_eq!(page.texts(".rule li:last-child a"), ["and 2 more", "and 3 more"]);
    page.click(&format!("{} li:last-child a", rule(1)));
    assert_eq!(page.texts("[data-list=lost] li").len(), 7);
    page.click(&format!("{} li:last-child a", rule(2)));
    assert_eq!(page.column("result"), ["HURT"; 8]);
    assert!(page.is_on_screen(".shader-list h3"));
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn only_a_report_with_no_change_at_all_has_that_headline() {
    let side = |count: u64, hash: u64| log([format!("{count} inst, {hash} Hash")]);
    let headline = |after| page_of(&[("", side(9, 1), after)]).text(".verdict h2");
    assert_eq!(headline(side(9, 1)), "= No change");
    assert_has(&headline(side(8, 1)), "PASS");
    assert_has(&headline(side(9, 2)), "PASS");
}
