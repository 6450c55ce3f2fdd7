//! The list of shaders: its order, its filters and its count.

use super::*;
use crate::hostile::{NAMES, hostile};

#[test]
#[ignore = "needs chromium"]
fn the_list_sorts_the_worst_first_and_filters() {
    let mut page = Page::open(&two_platforms(|_| {}));
    assert_eq!(page.column("difference"), ["+100", "+9", "+1", "-50"]);
    page.click("th.before button");
    assert_eq!(page.column("before"), ["1000", "100", "20", "9"]);
    page.click("th.before button");
    assert_eq!(page.column("before"), ["9", "20", "100", "1000"]);
    page.click("th.result button");
    assert_eq!(page.column("change"), ["+100.00%", "+10.00%", "+5.00%", "-50.00%"]);
    page.click("th.difference button");
    page.enter("metric", "threads");
    assert_eq!(page.column("difference"), ["-3", "-1", "+2"]);
    assert_eq!(page.column("result"), ["HURT", "HURT", "helped"]);
    assert_has(&page.text(".plots"), "threads: before against after");
    assert_lacks(&page.text(".plots"), "instructions");

    page.enter("metric", "*");
    page.enter("application", "water");
    page.enter("stage", "VS");
    assert_eq!(page.column("metric"), ["instructions", "threads"]);
    page.enter("direction", "helped");
    assert_eq!(page.column("metric"), ["threads"]);
    page.enter("filter", "WATER/1 vs");
    assert_eq!(page.text("output"), "1 change, by difference, the worst first.");
    page.enter("filter", "sky");
    assert_eq!(page.text("output"), "No change matches.");

    page.assert_no_problem();
    page.evaluate("console.error('the test can see this')");
    assert_eq!(page.problems().len(), 1);
}

#[test]
#[ignore = "needs chromium"]
fn a_partial_list_says_so_and_has_every_application() {
    // Many metrics leave the page room for few rows.
    let others: String = (0..240).map(|metric| format!(", 0 m{metric}")).collect();
    let side = |change: u64| {
        let mut counts = vec![vec![1000 + 100 * change; 2000]];
        counts.push(vec![5000 + change]);
        applications(counts).replacen("inst\n", &format!("inst{others}\n"), 1)
    };
    let mut page = Page::open(&in_format(Format::Html, &side(0), &side(1)));
    for metric in ["instructions", "*"] {
        page.enter("metric", metric);
        assert_has(&page.text("output"), "50 of 1659 changes");
        assert_has(&page.text("output"), "partial: the page holds 1659 of 2001 changes");
    }
    page.click(".more");
    assert_eq!(page.column("shader").len(), 200);
    page.enter("application", "app1");
    assert_eq!(page.column("after"), ["5001"]);
}

#[test]
#[ignore = "needs chromium"]
fn names_stay_text_and_their_links_work() {
    let mut page = Page::open(&hostile(Format::Html).text());
    page.click(".tabs a:nth-child(3)");
    assert_eq!(page.texts(".platform h2"), [NAMES[2]]);
    assert_eq!(page.column("shader")[0], format!("{0}/{0}</script>", NAMES[0]));
    for row in 1..=NAMES.len() {
        page.click(&format!(".platform .heat tbody tr:nth-child({row}) th a"));
        assert_eq!(page.column("shader").len(), 2, "row {row}");
        page.click(".shaders td a");
        assert_eq!(page.texts("dialog td.hurt"), ["+800.00%", "HURT"].repeat(2));
        page.back();
    }
    assert_eq!(page.evaluate("document.images.length"), 0);
    page.assert_no_problem();
}
