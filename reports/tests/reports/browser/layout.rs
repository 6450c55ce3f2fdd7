//! The page on a phone, on paper and in the dark.

use super::*;

#[test]
#[ignore = "needs chromium"]
fn the_page_suits_a_phone_a_printer_and_both_colour_schemes() {
    let mut page = Page::open(&two_platforms(|_| {}));
    let papers = ["light", "dark"].map(|scheme| {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        page.call("Emulation.setEmulatedMedia", features);
        page.evaluate("getComputedStyle(document.body).backgroundColor")
    });
    assert_eq!(papers, ["rgb(255, 255, 255)", "rgb(20, 23, 26)"]);

    page.make_narrow();
    page.click(".shaders td a");
    assert_eq!(page.evaluate("document.documentElement.scrollWidth"), 390);
    assert_eq!(
        page.too_wide(".stacked :is(th, td), .controls *, figure svg, dialog td"),
        json!([])
    );
    assert_eq!(page.texts(".totals .result").len(), 2);
    page.back();

    assert_eq!(page.texts(".platform h2"), ["old gpu"]);
    assert!(page.call("Page.printToPDF", json!({}))["data"].is_string());
    page.call("Emulation.setEmulatedMedia", json!({"media": "print"}));
    assert_eq!(page.texts(".platform h2"), ["old gpu", "new & gpu"]);
    assert_eq!(page.column("after"), ["1100", "18", "21", "50", "999", "90", "10"]);
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn compile_time_opens_into_its_applications_and_shaders() {
    let mut page = Page::open(&crate::compile_time::timed_page());
    page.make_narrow();
    page.click(".compile-time summary");
    let results = page.texts(".compile-time .result");
    assert_eq!(results[..4], ["slower", "inconclusive", "slower", "slower"]);
    assert_eq!(page.too_wide(".compile-time *"), json!([]));
}

#[test]
#[ignore = "needs chromium"]
fn a_phone_never_breaks_a_number() {
    let side = |n: u64| log([format!("{n} Estimated cycles stalled on SY, {n}000000 cycles")]);
    let mut page = page_of(&[("", side(423_160), side(846_321))]);
    page.make_narrow();
    page.click(".shaders td a");
    let is_broken = r"cell => {
        const text = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT).nextNode(), range = new Range();
        if (!/^[-+\d.%]+\s*$/.test(cell.textContent)) return false;
        range.selectNodeContents(text);
        return new Set([...range.getClientRects()].map(line => line.top)).size > 1;
    }";
    let broken =
        page.evaluate(&format!("{}.filter({is_broken}).map(e => e.textContent)", in_sight("td")));
    assert_eq!(broken, json!([]));
    assert_has(&page.text("dialog"), "423160000000");
    assert_eq!(page.too_wide("dialog td, .stacked td"), json!([]));
}
