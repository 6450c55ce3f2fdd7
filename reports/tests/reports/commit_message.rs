//! The text that goes into a commit message: its short forms, its caveats and its heading.

use crate::*;
use shaderstat_reports::{Style, commit_heading};

fn message(style: Style, metrics: &[&str], platforms: &[(&str, &str, &str)]) -> String {
    let mut options = Options::default();
    (options.style, options.metrics) = (style, names(metrics));
    let mut report = Report::new(options, CATALOGUE.clone());
    for (name, before, after) in platforms {
        report.add(name, &read("before", before).unwrap(), &read("after", after).unwrap()).unwrap();
    }
    report.text()
}

fn fossil(counts: &[u64]) -> String {
    let rows =
        counts.iter().zip(0..).map(|(count, n)| format!("f/a.foz,GRAPHICS,a{n},vertex,{count}\n"));
    "Database,Pipeline type,Pipeline hash,Executable name,Instructions\n".to_owned()
        + &String::from_iter(rows)
}

const AFFECTED: &str =
    "Totals from 1 (50.00% of 2) affected shaders:\nInstrs: 100 -> 90 (-10.00%)\n";

#[test]
fn compact_fossils_have_both_blocks_of_totals_and_no_table() {
    let text = message(Style::Compact, &[], &[("", &fossil(&[100, 300]), &fossil(&[90, 300]))]);
    assert_eq!(text, format!("Totals:\nInstrs: 400 -> 390 (-2.50%)\n\n{AFFECTED}"));
}

#[test]
fn brief_fossils_have_one_heading_for_each_gpu_and_the_affected_totals() {
    let (before, after) = (fossil(&[100, 300]), fossil(&[90, 300]));
    for (name, heading) in [
        ("radv:navi31", "Foz-DB Navi31:"),
        ("radv-gfx1201", "Foz-DB GFX1201:"),
        ("turnip:750", "Foz-DB turnip 750:"),
        ("", "Foz-DB:"),
    ] {
        let text = message(Style::Brief, &[], &[(name, &before, &after)]);
        assert_eq!(text, format!("{heading}\n{AFFECTED}"));
    }
    assert_eq!(
        message(Style::Brief, &[], &[("Navi21", &before, &before), ("Navi31", &before, &after)]),
        format!(
            "Foz-DB Navi21:\nNo count changed, and this compiler's code cannot be seen.\n\nFoz-DB Navi31:\n{AFFECTED}"
        )
    );
    let native =
        |count| native_file(r#""target":"RX 7900 (RADV NAVI31)""#, &[compiled("a", count)]);
    let lone = report(native(2), native(1), |options| {
        (options.format, options.style) = (Some(Format::FossilDb), Style::Brief);
    });
    assert_has(&lone.text, "Foz-DB Navi31:\nTotals from 1 ");
}

#[test]
fn a_short_form_with_no_change_is_one_line_but_names_what_was_lost() {
    let both = fossil(&[100, 300]);
    assert_eq!(
        message(Style::Compact, &[], &[("", &both, &both)]),
        "No count changed, and this compiler's code cannot be seen.\n"
    );
    let text = message(Style::Compact, &[], &[("", &both, &fossil(&[100]))]);
    assert_has(&text, "only in 'before' results are ignored:\na/a1/vs\n");
    assert_has(&text, "\nNo changes in the other shaders.\n");
}

#[test]
fn different_drivers_are_never_grouped() {
    let side = |count, other| log([format!("{count} inst, 1 {other}")]);
    let [a, b, c, d] =
        [(9, "sends"), (8, "sends"), (9, "nops"), (8, "nops")].map(|(n, m)| side(n, m));
    let text = message(Style::Brief, &["inst"], &[("A", &a, &b), ("B", &c, &d), ("C", &a, &b)]);
    assert_has(&text, "A and C had similar results. (A shown)\n");
    let text = message(Style::Brief, &[], &[("iris:skl", &a, &b), ("crocus:hsw", &a, &b)]);
    assert_lacks(&text, "similar");
    let named = |name| native_file(&format!(r#""compiler":"{name}""#), &[compiled("a", 9)]);
    let [iris, crocus] = ["iris", "crocus"].map(named);
    let text = message(Style::Brief, &[], &[("A", &iris, &iris), ("B", &crocus, &crocus)]);
    assert_eq!(
        text,
        "A\nNo count changed, and this compiler's code cannot be seen.\n\nB\nNo count changed, and this compiler's code cannot be seen.\n"
    );
}

#[test]
fn rows_left_out_for_their_loops_are_counted_unless_loops_are_shown() {
    let before = log(["100 inst, 1 loops", "100 inst, 0 loops"]);
    let after = log(["9000 inst, 0 loops", "99 inst, 0 loops"]);
    let note = "Note: the totals leave out 1 row whose loop count changed.\n\n";
    for style in [Style::Full, Style::Brief, Style::Compact] {
        assert_has(&message(style, &["inst"], &[("", &before, &after)]), note);
        assert_lacks(&message(style, &["inst", "loops"], &[("", &before, &after)]), "Note");
    }
    let same_loops = log(["100 inst, 1 loops", "98 inst, 0 loops"]);
    let platforms = [("A", &*before, &*same_loops), ("B", &before, &after)];
    assert_has(&message(Style::Brief, &["inst"], &platforms), &format!("\nB\n{note}"));
}

#[test]
fn sides_of_different_gpus_say_so_in_every_format_of_mesas() {
    for (provenance, what) in
        [(r#""target":"GPU""#, "targets"), (r#""details":{"device":"GPU"}"#, "devices")]
    {
        let side = |gpu| native_file(&provenance.replace("GPU", gpu), &[compiled("a", 9)]);
        let note =
            format!("Note: the sides name different GPUs; the {what} differ: X before, Y after.\n");
        let (x, y) = (side("X"), side("Y"));
        for format in [Format::ShaderDb, Format::FossilDb, Format::Nv] {
            assert_has(&in_format(format, &x, &y), &note);
            assert_lacks(&in_format(format, &x, &x), "different GPUs");
        }
        assert_has(&message(Style::Brief, &[], &[("A", &x, &x), ("B", &x, &y)]), &note);
    }
}

#[test]
fn a_commits_subject_stays_text_and_no_anonymous_format_has_it() {
    let mut options = Options::default();
    assert_eq!(commit_heading("a1", "Fold\x1b it", &options), r"commit a1 Fold\u{1b} it");
    options.format = Some(Format::Markdown);
    assert_eq!(commit_heading("a1", "Ask @all", &options), "commit a1 `Ask @all`");
    assert_eq!(commit_heading("a1", "<b>", &options), "commit a1 <code>&#60;b&#62;</code>");
    options.anonymise = Some(String::new());
    assert_eq!(commit_heading("a1", "secret", &options), "commit a1");

    let side = native_file(r#""details":{"commit-subject":"secret"}"#, &[compiled("a", 9)]);
    assert_has(&in_format(Format::Json, &side, &side), "secret");
    for format in TABLES.into_iter().chain([Format::ShaderDb, Format::FossilDb, Format::Nv]) {
        let hidden = report(&side, &side, |options| {
            (options.format, options.anonymise) = (Some(format), Some(String::new()));
        });
        assert_lacks(&(hidden.text + &hidden.notes), "secret");
    }
}
