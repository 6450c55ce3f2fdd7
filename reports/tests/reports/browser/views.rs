//! Links within the page, and the view that its address keeps.

use super::*;

#[test]
#[ignore = "needs chromium"]
fn a_failed_rule_leads_by_keyboard_to_every_metric_of_its_worst_shader() {
    // The options leave out that shader, two of its metrics, and the list.
    let narrow = two_platforms(|options| {
        (options.applications, options.metrics) = (names(&["sky"]), names(&["inst"]));
        options.summary_only = true;
    });
    for html in [two_platforms(|_| {}), narrow] {
        let mut page = Page::open(&html);
        page.press("Tab", 9);
        page.press("Tab", 9);
        page.press("Enter", 13);
        assert_eq!(page.text("dialog h2"), "shaders/water/1 VS");
        let cells = page.texts("dialog tbody tr > *").join("|");
        assert_eq!(
            cells,
            "instructions|1000|1100|+10.00%|HURT|threads\u{a0}↑|2|4|+100.00%|helped|loops|7|7||"
        );
        page.reload();
        assert_eq!(page.texts("dialog tbody tr > *").join("|"), cells);
        page.press("Escape", 27);
        page.wait_for("!location.hash.includes('shader')");
        assert_eq!(page.text("dialog"), "");
        page.assert_no_problem();
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_reload_and_the_back_button_keep_the_controls_and_the_list_together() {
    let mut page = Page::open(&two_platforms(|_| {}));
    let view =
        |page: &mut Page| (page.texts(".platform h2"), page.controls(), page.column("after"));
    let mut views = vec![view(&mut page)];
    page.click(".tabs a:nth-child(2)");
    views.push(view(&mut page));
    page.enter("metric", "threads");
    views.push(view(&mut page));
    page.enter("filter", "v");
    page.enter("filter", "vs");
    let last = (names(&["new & gpu"]), names(&["threads", "", "", "", "vs"]), names(&["1"]));
    assert_eq!(view(&mut page), last);
    page.reload();
    assert_eq!(view(&mut page), last);
    while let Some(earlier) = views.pop() {
        page.back();
        assert_eq!(view(&mut page), earlier);
    }

    page.evaluate("location.hash = 'platform=x&metric=x&sort=constructor&rows=x&stage=x&shader=x'");
    page.wait_for("document.querySelector('dialog').open");
    assert_has(&page.text("dialog"), "does not hold that shader");
    assert_eq!(page.controls(), ["instructions", "", "x", "", ""]);
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn the_totals_and_the_heat_maps_lead_to_their_shaders() {
    let mut page = Page::open(&two_platforms(|_| {}));
    page.click(".totals tbody tr:nth-child(2) [data-label=HURT] a");
    assert_eq!(page.controls(), ["threads", "", "", "HURT", ""]);
    assert_eq!(page.column("shader"), ["shaders/water/0", "shaders/sky/0"]);
    assert_eq!(page.evaluate("document.activeElement.textContent"), "Shaders");
    page.click("[aria-label='Changes by application'] td a");
    assert_eq!(page.controls(), ["instructions", "sky", "", "", ""]);
    assert_eq!(page.column("after"), ["18", "50"]);
    page.click("[aria-label='Changes by stage'] tr:nth-child(2) th a");
    assert_eq!(page.controls(), ["*", "", "VS", "", ""]);
    page.click("[aria-label='Changes by platform'] tr:nth-child(2) td:last-child a");
    assert_eq!(page.texts(".platform h2"), ["new & gpu"]);
    assert_eq!(page.column("after"), ["1", "8"]);
    page.assert_no_problem();
}
