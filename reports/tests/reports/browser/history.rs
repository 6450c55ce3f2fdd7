//! The page of a history.

use super::*;
use crate::history::{add, history, sample};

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

#[test]
#[ignore = "needs chromium"]
fn a_click_on_a_large_step_among_many_leads_to_it_and_the_largest_are_listed() {
    let (mut history, mut count) = (history(|_| {}), 10_000);
    for index in 0..120 {
        count += [(60, 2000), (61, 1000), (90, 500)]
            .iter()
            .find(|at| at.0 == index)
            .map_or(1, |at| at.1);
        add(&mut history, &format!("r{index}"), "Tune", &applications([[count]]));
    }
    let mut page = Page::open(&history.text_in(Format::Html).unwrap());
    assert_eq!(page.texts(".largest code"), ["r60", "r61", "r90"]);
    for (revision, part) in
        [(60, "circle"), (61, "circle"), (60, "rect"), (90, "circle"), (20, "circle")]
    {
        page.evaluate("location.hash = ''");
        page.point_at(&format!("svg a[href$='revision-{revision}'] {part}"));
        page.wait_for("document.querySelector(':target')");
        assert_eq!(page.text(":target h4 code"), format!("r{revision}"));
    }
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn shaders_that_come_back_worse_move_the_line() {
    let mut history = history(|_| {});
    for (id, second) in [
        ("r0", compiled("s/b", 100)),
        ("r1", not_compiled("s/b", "crashed", "")),
        ("r2", compiled("s/b", 130)),
    ] {
        add(&mut history, id, "", &native_file("", &[compiled("s/a", 100), second]));
    }
    let mut page = Page::open(&history.text_in(Format::Html).unwrap());
    assert_eq!(page.texts("figcaption"), ["instructions +15.00%, now 230"]);
    assert_has(&page.text("article"), "1 row came back");
    assert_lacks(&page.text("main"), "No commit moved");
}
