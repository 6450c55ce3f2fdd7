//! The fossil-db format and its lists.

use crate::*;
use shaderstat_reports::Format;

const BEFORE: &str = include_str!("samples/before.csv");
const AFTER: &str = include_str!("samples/after.csv");

fn fossil(before: &str, after: &str, set: impl FnOnce(&mut Options)) -> Output {
    report(before, after, |options| {
        options.format = Some(Format::FossilDb);
        set(options);
    })
}

/// The expected text is what Mesa's `report-fossil.py` prints for these files and flags.
#[test]
fn totals_lists_and_table_are_those_of_mesas_script() {
    let found = report(BEFORE, AFTER, |options| {
        options.relative_changes = Some(names(&["Instrs"]));
        options.absolute_changes = Some(names(&["MaxWaves"]));
        options.small_relative_changes = Some(names(&["Instrs"]));
        options.worst = Some(names(&["CodeSize"]));
        options.best = Some(names(&["Instrs"]));
        options.affected = true;
        options.affected_applications = true;
    });
    assert_eq!(found.text, include_str!("samples/fossil-db.txt"));
}

#[test]
fn published_intel_totals_print_as_they_did() {
    let row = |[fills, cycles, size, instructions]: [u64; 4]| {
        format!(
            "{fills} Fill Count, {cycles} Cycle Count, {size} Code size, {instructions} Instruction Count, 0 SEND Count"
        )
    };
    let unchanged = [114490, 83074787925, 1, 690333239];
    let before = log([[6406295, 22051883403, 9, 239616289], [0, 1, 1, 0], unchanged].map(row));
    let after =
        log([[4907028, 21758611173, 8, 236437099], [0, 17900001, 1, 0], unchanged].map(row));
    assert_has(
        &fossil(&before, &after, |_| {}).text,
        "Totals:\nInstrs: 929949528 -> 926770338 (-0.34%)\n\
         Cycle count: 105126671329 -> 104851299099 (-0.26%); split: -0.28%, +0.02%\n\
         Fill count: 6520785 -> 5021518 (-22.99%)\nCodeSize: 11 -> 10 (-9.09%)\n\n\
         Totals from 2 (66.67% of 3) affected shaders:\nInstrs: 239616289 -> 236437099 (-1.33%)\n\
         Cycle count: 22051883404 -> 21776511174 (-1.25%); split: -1.33%, +0.08%\n\
         Fill count: 6406295 -> 4907028 (-23.40%)\n",
    );
}

#[test]
fn only_a_hash_of_the_code_marks_a_shader_as_affected() {
    for (hash, affected) in
        [("Hash", 1), ("Source hash", 0), ("Subgroup size", 0), ("PSO duration (ns)", 0)]
    {
        let side = |value: u64| log([format!("5 inst, {value} {hash}")]);
        let text = fossil(&side(1 << 40), &side(2), |_| {}).text;
        assert_has(&text, &format!("Totals:\n\nTotals from {affected} "));
    }
}

#[test]
fn decimals_that_cancel_are_no_change() {
    let text = fossil(&log(["0.1 t", "0.2 t"]), &log(["0.3 t", "0.0 t"]), |_| {}).text;
    assert_has(&text, "Totals:\n\nTotals from 2 ");
}

#[test]
fn applications_are_named_below_the_shared_prefix() {
    let cases: [(&[&str], &str); 4] = [
        (&["x/s/a/deep/1", "x/s/ab/2", "x/s/3"], " a\n ab\n s\n"),
        (&["x/s/only/1", "x/s/only/2"], " only\n"),
        (
            &["f/g/a.1f.1.foz:01", "f/g/a.2e.1.foz:01", "f/h/b.3d.foz:01"],
            " g/a.1f\n g/a.2e\n h/b\n",
        ),
        (&["f/one.3d.1.foz:01"], " one\n"),
    ];
    for (shaders, expected) in cases {
        let side = |count| {
            shaders
                .iter()
                .map(|name| format!("{name} - FS shader: {count} inst\n"))
                .collect::<String>()
        };
        let text = fossil(&side(2), &side(1), |o| o.affected_applications = true).text;
        assert_has(&text, &format!(" AFFECTED APPLICATIONS\n{expected}\n"));
    }
}

#[test]
fn applications_and_metrics_can_be_chosen() {
    let found = report(BEFORE, AFTER, |options| {
        options.applications = names(&["sky", "nowhere"]);
        options.metrics = names(&["Instrs", "PrivVGPRs", "Hash"]);
        options.hide_table = true;
    });
    assert_eq!(
        found.text,
        "Totals:\nInstrs: 150 -> 134 (-10.67%); split: -13.33%, +2.67%\n\n\
         Totals from 2 (100.00% of 2) affected shaders:\nInstrs: 150 -> 134 (-10.67%); split: -13.33%, +2.67%\n\n"
    );
    for note in ["no application `nowhere`", "left out PrivVGPRs", "left out Hash"] {
        assert_has(&found.notes, note);
    }
    let slip = try_report(BEFORE, AFTER, |o| o.metrics = names(&["Instrs", "Intsrs"])).unwrap_err();
    assert_has(&slip.to_string(), "`Intsrs` is not a count");
}

#[test]
fn the_lists_follow_other_formats_too() {
    let text = report(log(["4 inst", "9 inst"]), log(["3 inst", "9 inst"]), |o| {
        o.worst = Some(Vec::new())
    })
    .text;
    assert_has(
        &text,
        "0 -> 0\n\n WORST SHADERS - Instrs\n shaders/app/1.glsl/fs     9\n shaders/app/0.glsl/fs     4\n",
    );
}

#[test]
fn colour_adds_nothing_but_escapes() {
    let coloured = report(BEFORE, AFTER, |o| o.colour = true).text;
    assert_has(&coloured, "\x1b[31m+inf%\x1b[0m");
    assert_eq!(
        anstream::adapter::strip_str(&coloured).to_string(),
        report(BEFORE, AFTER, |_| {}).text
    );
}

#[test]
fn intels_subgroup_size_has_a_total_and_more_is_better() {
    let side = |other: &str, sizes: [u64; 2], count: u64| {
        log(sizes
            .map(|size| format!("{size} Subgroup size, {count} Instructions, {count} {other}")))
    };
    assert_has(
        &fossil(&side("SENDs", [8, 32], 1), &side("SENDs", [16, 16], 2), |_| {}).text,
        "Totals:\nInstrs: 2 -> 4 (+100.00%)\n\
         Subgroup size: 40 -> 32 (-20.00%); split: +20.00%, -40.00%\nSend messages: 2 -> 4 ",
    );
    let amd = fossil(&side("VGPRs", [64, 64], 1), &side("VGPRs", [32, 64], 2), |_| {}).text;
    assert_lacks(&amd, "Subgroup size");
}
