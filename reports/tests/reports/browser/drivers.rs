//! A page of several drivers, which name their metrics and stages in different ways.

use super::*;

fn three_drivers() -> Page {
    let radv = |n: u64| {
        format!(
            "s/a/0 - fragment shader: {n} VALU, {n} Code size, 9 Instructions, {n} Spilled VGPRs, 0 Spilled SGPRs\n\
             s/a/0 - vertex shader: 1 VALU, 8 Code size, {n} Instructions, 0 Spilled VGPRs, 0 Spilled SGPRs\n"
        )
    };
    let turnip = |n: u64| {
        format!(
            "s/a/0 - FS shader: {n} NOPs Count, {n} Code size, 9 Instruction Count, {n} STP Count\n\
             s/a/0 - VS shader: 0 NOPs Count, 8 Code size, 9 Instruction Count, {n} STP Count\n"
        )
    };
    let iris = |n: u64, widths: &[u64]| -> String {
        let line = |width| format!("s/a/0 - FS SIMD{width} shader: 9 inst, {n} spills, 8 bytes\n");
        widths.iter().map(line).collect()
    };
    page_of(&[
        ("radv", radv(10), radv(20)),
        ("turnip", turnip(10), turnip(5)),
        ("iris", iris(10, &[8, 16]), iris(11, &[8, 16])),
        ("lossy", iris(10, &[8, 16, 32]), iris(10, &[8])),
    ])
}

#[test]
#[ignore = "needs chromium"]
fn platforms_share_columns_by_role_and_show_what_they_lost() {
    let mut page = three_drivers();
    let headings = page.texts(".platforms thead th");
    assert_eq!(headings, ["platform", "rows changed", "instructions", "spills", "code size"]);
    assert_eq!(
        page.texts(".platforms td:nth-child(4) div"),
        ["✕ +100.00%Spilled VGPRs", "·Spilled SGPRs", "-50.00%STP Count", "✕ +10.00%", "·"]
    );
    assert_has(&page.text(".legend"), "2 more metrics that only some drivers have");

    assert_eq!(page.texts(".platforms tr:last-child td div.hurt"), ["2 LOST"]);
    page.click(".platforms tr:last-child td div.hurt a");
    assert_eq!(page.texts("[data-list=lost] li"), ["s/a/0 FS SIMD16", "s/a/0 FS SIMD32"]);
    assert!(page.is_on_screen("[data-list=lost] li"));
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn another_platform_keeps_the_stage_and_the_metric_under_its_own_names() {
    let mut page = three_drivers();
    page.enter("metric", "Spilled VGPRs");
    page.enter("stage", "fragment");
    page.click(".tabs a:nth-child(2)");
    assert_eq!(page.controls(), ["STP Count", "", "FS", "", ""]);
    assert_eq!(page.column("stage"), ["FS"]);
    page.click(".tabs a:nth-child(3)");
    assert_eq!(page.column("stage"), ["FS SIMD8", "FS SIMD16"]);
    assert_eq!(page.column("metric"), ["spills", "spills"]);
    page.click(".tabs a:nth-child(1)");
    assert_eq!(page.controls(), ["Spilled VGPRs", "", "fragment", "", ""]);

    // A metric that did not change here, or that this driver lacks, is not replaced by another.
    for (metric, message) in
        [("instructions", "No change matches."), ("VALU", "This platform has no metric like VALU.")]
    {
        page.click(".tabs a:nth-child(1)");
        page.enter("metric", metric);
        page.click(".tabs a:nth-child(2)");
        assert_eq!((&*page.controls()[0], &*page.text("output")), (metric, message));
    }
    page.assert_no_problem();
}

#[test]
#[ignore = "needs chromium"]
fn a_link_with_a_platform_or_a_shader_opens_with_it_in_sight() {
    let mut page = three_drivers();
    assert!(!page.is_on_screen(".platform h2"));
    page.open_link("platform=turnip");
    assert_eq!(page.texts(".platform h2"), ["turnip"]);
    assert!(page.is_on_screen(".platform h2"));
    page.open_link("platform=turnip&shader=s/a/0&shader-stage=FS");
    assert!(page.is_on_screen("dialog h2") && page.is_on_screen(".shader-list h3"));

    page.open_link("");
    page.evaluate("location.hash = 'platform=iris'");
    page.wait_for("scrollY > 0");
    assert!(page.is_on_screen(".platform h2"));
    page.assert_no_problem();
}
