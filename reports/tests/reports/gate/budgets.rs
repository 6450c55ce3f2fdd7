//! Limits on each shader's own value.

use super::*;

const NO_SPILLS: &str = "[[budget]]\nmetric = 'spills'\nmax = 0\n";

/// Checks the verdict on results that have no baseline, and gives its text.
#[track_caller]
fn alone(results: &str, policy: &str, expected: Verdict) -> String {
    let policy = Policy::parse(policy, "policy.toml").unwrap();
    let mut report = Report::gated(Options::default(), CATALOGUE.clone(), policy);
    report.add_alone("", &read("results", results).unwrap()).unwrap();
    assert_eq!(report.verdict(), Some(expected), "{}", report.text());
    report.text()
}

#[test]
fn a_budget_judges_old_and_new_shaders_whatever_the_baseline_has() {
    let spilling = log(["9 inst, 0 spills", "9 inst, 145 spills"]);
    judge(&spilling, &spilling, "", Pass);
    let text = judge(&spilling, &spilling, NO_SPILLS, Fail);
    assert_has(&text, "broken by 1 of 2 rows; limit at most 0\n    shaders/app/1.glsl FS: 145\n");
    alone(&spilling, NO_SPILLS, Fail);
    let (clean, policy) = (log(["9 inst, 0 spills"]), waive("new-shaders") + NO_SPILLS);
    assert_has(&judge(&clean, &spilling, &policy, Fail), "1.glsl FS: 145");
    judge(&spilling, &log(["9 inst, 0 spills"; 2]), NO_SPILLS, Pass);
    judge(&clean, &clean, &format!("defaults = false\n{NO_SPILLS}"), Pass);
}

#[test]
fn a_budget_has_bounds_and_chooses_its_rows() {
    let results = log(["10 inst", "20 inst"]) + "shaders/b.glsl - VS shader: 30 inst\n";
    for (keys, verdict, part) in [
        ("min = 10\nmax = 30", Pass, "0 of 3 rows; limit at least 10 and at most 30"),
        ("max = 19.5", Fail, "b.glsl VS: 30\n    shaders/app/1.glsl FS: 20\n"),
        ("min = 11", Fail, "0.glsl FS: 10"),
        ("max = 20\nstage = 'fragment'", Pass, "0 of 2 rows"),
        ("max = 10\nshaders = '*/0.glsl'", Pass, "0 of 1 row"),
        ("max = 1\nlevel = 'warn'", Pass, "warning: budget for instructions"),
        ("max = 20\n[[waiver]]\nshaders = '*/b.*'\nmetric = 'inst'\nreason = 'x'", Pass, "(1 row)"),
        ("max = 20\n[[waiver]]\nmetric = 'spills'\nreason = 'x'", Fail, "matches nothing"),
    ] {
        assert_has(
            &alone(&results, &format!("[[budget]]\nmetric = 'inst'\n{keys}"), verdict),
            part,
        );
    }
}

#[test]
fn a_role_limits_each_statistic_that_plays_it() {
    let radv = fossil_csv("Instructions,Spilled SGPRs,Spilled VGPRs", ["1,compute,9,3,0"]);
    let text = alone(&radv, NO_SPILLS, Fail);
    assert_has(&text, "FAIL: budget for Spilled SGPRs");
    assert_has(&text, "ok: budget for Spilled VGPRs");
}

#[test]
fn a_budget_never_passes_on_what_it_has_not_seen() {
    let fine = log(["9 inst, 0 spills"]);
    for (results, keys, why) in [
        (&*fine, "shaders = 'sky/*'", "matches no shader"),
        (&fine, "stage = 'vertex'", "matches no shader"),
        (&fine, "target = 'radv:*'", "the results name none"),
        (&log(["9 inst"]), "", "names none of the counts here: inst"),
        (&log(["9 inst, 0 spills", "9 inst"]), "", "finds no number in 1 row"),
        (&log(["9 inst, -1 spills"]), "", "negative"),
    ] {
        assert_has(&alone(results, &format!("{NO_SPILLS}{keys}"), CannotTell), why);
    }
    judge(&fine, &fine, &format!("{NO_SPILLS}shaders = 'sky/*'"), CannotTell);
    alone(&fine, "", CannotTell);
}

#[test]
fn a_budget_tells_of_other_targets_and_of_what_did_not_compile() {
    let budget = |keys: &str| format!("[[budget]]\nmetric = 'inst'\nmax = 5\n{keys}\n");
    let with = |outcome| {
        let rows = [compiled("a", 5), not_compiled("b", outcome, "why")];
        native_file(r#""target":"radv:navi31""#, &rows)
    };
    let text = alone(&with("unsupported"), &budget("target = 'radv'"), Pass);
    assert_has(
        &text,
        "warning: the budget for inst cannot judge what did not compile, 1 row: b FS",
    );
    alone(&with("failed"), &budget(""), CannotTell);
    alone(&with("failed"), &(budget("") + &waive("not-compared")), Pass);
    let other = budget("target = 'anv:*'");
    alone(&with("unsupported"), &other, CannotTell);
    assert_has(&alone(&with("unsupported"), &(other + &budget("")), Pass), "which is not here");
    let before = native_file("", &[compiled("a", 5), compiled("b", 5)]);
    assert_has(&judge(&before, &with("crashed"), &budget(""), Fail), "FAIL: lost shaders");
}

#[test]
fn a_bad_budget_is_refused_with_its_line() {
    for keys in
        ["", "min = 2\nmax = 1", "max = nan", "max = '5%'", "limit = 1", "max = 1\nshaders = '['"]
    {
        let policy = format!("version = 1\n[[budget]]\nmetric = 'inst'\n{keys}");
        let error = Policy::parse(&policy, "p.toml").unwrap_err().to_string();
        assert!(error.starts_with("p.toml:2: ") || error.contains("line 4"), "{error}");
    }
}
