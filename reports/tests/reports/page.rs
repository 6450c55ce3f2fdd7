//! What the page says without its script. `browser/` tests the rest.

use crate::*;

fn page(set: impl FnOnce(&mut Options)) -> String {
    let side = |inst, spills| {
        format!(
            "s/sky/0 - FS shader: {inst} inst, {spills} spills\ns/water/0 - VS shader: 9 inst, 0 spills\n"
        )
    };
    let set = |options: &mut Options| {
        options.format = Some(Format::Html);
        set(options);
    };
    report(side(100, 0), side(110, 3), set).text
}

#[test]
fn options_that_hide_a_regression_are_named_and_do_not_change_the_verdict() {
    assert_lacks(&page(|_| {}), "leave out");
    for (text, sentence) in [
        (
            page(|o| o.applications = names(&["water"])),
            "1 application (<code>water</code>), and leave out 1 of 2 rows",
        ),
        (
            page(|o| o.stage = Some("VS".into())),
            "only the stage <code>VS</code>, and leave out 1 of 2 rows",
        ),
        (page(|o| o.metrics = names(&["inst"])), "leave out 1 metric: <code>spills</code>"),
        (page(|o| o.summary_only = true), "shaders are not listed"),
    ] {
        assert_has(&text, sentence);
        assert_has(&text, "FAIL: 2 of 4 rules broken");
    }
    assert_has(&page(|_| {}), "<table class=\"shaders");
    assert_lacks(&page(|options| options.summary_only = true), "<table class=\"shaders");
}

#[test]
fn the_title_names_the_sides_and_the_change() {
    assert_has(&page(|_| {}), "<title>before → after · instructions +9.17% · shaderstat</title>");
    let gated = gated(&log(["9 inst"]), &log(["18 inst"]), "", |o| o.format = Some(Format::Html));
    assert_has(&gated.text(), "<title>FAIL · before → after · instructions +100.00% · ");
}

#[test]
fn the_word_inconclusive_is_explained_where_it_is_used() {
    let (before, after) = (applications([[10]; 5]), applications([[9], [12], [10], [8], [11]]));
    let text = in_format(Format::Html, &before, &after);
    assert_has(&text, "inconclusive<small>for other applications");
    assert_has(&text, "<b>Inconclusive</b> means");
    assert_lacks(&page(|_| {}), "Inconclusive");
}
