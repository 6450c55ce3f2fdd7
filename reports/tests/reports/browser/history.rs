//! The page of a history.

use super::*;
use crate::history::sample;

#[test]
#[ignore = "needs chromium"]
fn a_dot_leads_to_its_commit_and_only_commits_move_the_line() {
    let mut page = Page::open(&sample(|_| {}).text_in(Format::Html).unwrap());
    assert_eq!(page.texts("figcaption"), ["instructions -1.00%, now 9108", "spills +2, now 2"]);
    assert_eq!(page.texts("figure:first-child a:has(.break) text"), ["corpus", "device"]);
    // The line has a height for its start and one for each of its two steps, and no other.
    let heights = page.evaluate(
        "const line = document.querySelector('.line').getAttribute('d');\
         new Set([...line.matchAll(/[ V]([\\d.]+)/g)].map(found => found[1])).size",
    );
    assert_eq!(heights, 3);

    page.evaluate(
        "document.querySelector('circle.hurt').dispatchEvent(new MouseEvent('click', {bubbles: true}))",
    );
    page.wait_for("document.querySelector(':target')");
    assert_has(&page.text(":target h4"), "Unroll <b>more</b>");
    page.click(":target summary");
    assert_eq!(page.texts(":target li"), ["s/sky/a FS 80 -> 98 (+22.50%)"]);

    page.make_narrow();
    assert_eq!(page.too_wide("main *:not(svg *)"), json!([]));
    page.assert_no_problem();
}
