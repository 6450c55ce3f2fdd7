//! Policy files.

use super::*;

fn rule(keys: &str) -> String {
    format!("version = 1\n[[rule]]\n{}\n", keys.replace("; ", "\n"))
}

fn waiver(keys: &str) -> String {
    format!("[[waiver]]\nreason = 'It pays.'\n{}\n", keys.replace("; ", "\n"))
}

#[test]
fn version_1_is_read_however_it_was_saved() {
    let policy = include_str!("../samples/policy-1.toml");
    let before = include_str!("../samples/before.txt");
    let after = before.replace("12:30", "12:33") + "shaders/new/1 - GS shader: 9 inst\n";
    judge(before, &after, "", CannotTell);
    let text = judge(before, &after, policy, Pass);
    assert_has(&text, "waived: fills in shaders/sky/2* (1 row): Three more fills buy");
    let windows = format!("\u{feff}{}", policy.replace('\n', "\r\n"));
    assert_eq!(judge(before, &after, &windows, Pass), text);
}

#[test]
fn a_rule_adds_to_the_defaults_or_replaces_its_like() {
    let (before, after) = (log(["100 inst, 9 nops"]), log(["105 inst, 9 nops"]));
    for (keys, verdict) in [
        ("metric = 'nops'; limit = 0", Fail),
        ("metric = 'inst'; scope = 'application'; limit = '10%'", Fail),
        ("metric = 'Instrs'; limit = '5%'", Pass),
        ("metric = 'inst'; limit = ' 4.99 % '", Fail),
        ("metric = 'inst'; limit = 5", Pass),
        ("metric = 'inst'; limit = 4.5", Fail),
        ("metric = 'inst'; limit = '1%'; floor = 5", Pass),
    ] {
        judge(&before, &after, &rule(keys), verdict);
    }
    let warned = judge(&before, &after, &rule("metric = 'inst'; limit = 0; level = 'warn'"), Pass);
    assert_has(&warned, "with 1 warning\n\nwarning: total instructions: 100 -> 105");
}

#[test]
fn without_the_defaults_a_lost_shader_only_warns_unless_a_rule_names_it() {
    let policy = "defaults = false\n".to_owned() + &rule("metric = 'nops'; limit = 0");
    let (before, after) = (log(["1 inst, 9 nops"; 2]), log(["900 inst, 9 nops"]));
    assert_has(&judge(&before, &after, &policy, Pass), "warning: lost shaders: 1 of 2");
    judge(&before, &after, &(policy + "[[rule]]\ncheck = 'lost'\nlimit = 0"), Fail);
}

#[test]
fn a_rule_for_one_check_replaces_that_default_and_no_other() {
    let policy = rule("check = 'lost'; limit = 1");
    let before = native_file("", &[compiled("a", 9), compiled("b", 9)]);
    let after = |outcome| native_file("", &[compiled("a", 9), not_compiled("b", outcome, "")]);
    judge(&before, &after("failed"), &policy, Pass);
    judge(&before, &after("miscompiled"), &policy, Fail);
}

#[test]
fn applications_and_shaders_are_judged_one_by_one() {
    let (before, after) = (applications([[100, 100]; 2]), applications([[104, 99], [50, 101]]));
    let text =
        judge(&before, &after, &rule("metric = 'inst'; scope = 'application'; limit = '1%'"), Fail);
    assert_has(&text, "1 application over the limit: app0 200 -> 203 (+1.50%)");
    assert_lacks(&text, "app1");
    judge(&before, &after, &rule("metric = 'inst'; scope = 'shader'; limit = 4"), Pass);
    judge(&before, &after, &rule("metric = 'inst'; scope = 'shader'; limit = 3"), Fail);
}

#[test]
fn a_significant_rule_needs_the_interval_on_the_hurt_side() {
    for (metric, steady, noisy) in [
        ("inst", [105, 106, 104, 105], [140, 70, 130, 80]),
        ("threads", [95, 94, 96, 95], [60, 130, 70, 120]),
    ] {
        let side = |values: [u64; 4]| log(values.map(|value| format!("{value} {metric}")));
        for scope in ["total", "application"] {
            let keys = format!("metric = '{metric}'; scope = '{scope}'; limit = '1%'");
            let policy = "defaults = false\n".to_owned() + &rule(&keys);
            judge(&side([100; 4]), &side(noisy), &policy, Fail);
            let policy = policy + "significant = true";
            judge(&side([100; 4]), &side(steady), &policy, Fail);
            assert_has(&judge(&side([100; 4]), &side(noisy), &policy, Pass), "not significant");
        }
    }
}

#[test]
fn a_timing_is_gated_on_request() {
    let side = |time| log([format!("9 inst, {time} PSO duration (ns)")]);
    judge(&side(100), &side(130), &rule("metric = 'PSO duration (ns)'; limit = '20%'"), Fail);
}

#[test]
fn a_waiver_covers_only_its_shaders_and_its_metric() {
    let side = |[a, b]: [u64; 2]| log([format!("9 inst, {a} fills"), format!("{b} inst, 9 fills")]);
    for (after, keys, verdict) in [
        ([20, 9], "shaders = '*/0.*'; metric = 'Fill Count'", Pass),
        ([20, 9], "shaders = '*/1.*'; metric = 'fills'", Fail),
        ([20, 9], "shaders = '*/0.*'; metric = 'inst'", Fail),
        ([20, 9], "shaders = '*/0.*'; check = 'lost'", Fail),
        ([20, 9], "shaders = 'shaders/app/0.glsl'", Pass),
        ([20, 9], "metric = 'fills'", Pass),
        ([20, 20], "metric = 'fills'", Fail),
    ] {
        assert_has(&judge(&side([9, 9]), &side(after), &waiver(keys), verdict), "It pays.");
    }
}

#[test]
fn a_miscompile_is_waived_only_by_name() {
    let before = native_file("", &[compiled("a", 9), compiled("b", 9)]);
    let after = |outcome| native_file("", &[compiled("a", 9), not_compiled("b", outcome, "")]);
    judge(&before, &after("failed"), &waiver("shaders = 'b'"), Pass);
    judge(&before, &after("miscompiled"), &waiver("shaders = 'b'"), Fail);
    judge(&before, &after("miscompiled"), &waiver("check = 'lost'"), Fail);
    judge(&before, &after("miscompiled"), &waiver("check = 'miscompiled'"), Pass);
}

#[test]
fn a_waiver_that_matches_nothing_gets_a_warning() {
    let text = |keys| judge(&equal(1), &equal(1), &waiver(keys), Pass);
    assert_has(&text("shaders = 'gone/*'"), "warning: a waiver matches nothing");
    assert_has(&text("metric = 'flils'"), "warning: a waiver matches nothing");
    assert_lacks(&text("shaders = '*.glsl'"), "warning");
}

#[test]
fn a_slip_is_an_error_with_its_file_and_line() {
    for (policy, cause) in [
        ("version = 2\nrules = 1".into(), "use a newer one"),
        ("\ndefault = false".into(), "unknown field `default`"),
        (rule("metric = 'inst'; limit = 1; levle = 'warn'"), "line 5"),
        (rule("metric = 'inst'"), "missing field `limit`"),
        (rule("metric = 'inst'; limit = '1,5%'"), "`1,5%` is not a limit"),
        (rule("metric = 'inst'; limit = '-1%'"), "not a limit"),
        (rule("metric = 'inst'; limit = nan"), "not a limit"),
        (rule("metric = 'inst'; limit = inf"), "not a limit"),
        (rule("metric = 'inst'; limit = '%'"), "not a limit"),
        (rule("metric = 'inst'; limit = '.+5'"), "not a limit"),
        (rule("metric = 'inst'; limit = '0.00000000000000000001%'"), "up to 12 decimals"),
        (rule("metric = 'inst'; limit = true"), "expected a percentage in quotes"),
        (rule("check = 'new-shaders'; limit = 1"), "take a waiver"),
        (rule("check = 'lost'; limit = 1; significant = true"), "takes only"),
        (rule("check = 'lost'; limit = 1; floor = 1"), "takes only"),
        (rule("metric = 'inst'; limit = 1; scope = 'app'"), "unknown variant `app`"),
        (rule("limit = 1"), "p.toml:2: a rule needs"),
        (rule("metric = 'inst'; limit = 1; scope = 'shader'; significant = true"), "no interval"),
        (rule("check = 'lost'; limit = 1; scope = 'total'"), "takes only"),
        ("[[waiver]]\nshaders = '*'".into(), "missing field `reason`"),
        ("\n[[waiver]]\nshaders = '*'\nreason = ' '".into(), "p.toml:2: a waiver needs a reason"),
        (waiver(""), "a waiver needs `shaders`"),
        (waiver("shaders = 'a['"), "unclosed"),
        (waiver("metric = 'inst'; check = 'lost'"), "not both"),
        (waiver("metric = 'inst'").repeat(1001), "over 1000"),
    ] {
        let error = Policy::parse(&policy, "p.toml").unwrap_err().to_string();
        assert_has(&error, cause);
        assert_has(&error, "p.toml");
    }
    Policy::parse(&waiver("metric = 'inst'").repeat(1000), "p.toml").unwrap();
}

#[test]
fn of_a_thousand_waivers_the_first_that_applies_is_used() {
    let others = String::from_iter((0..997).map(|n| waiver(&format!("shaders = '*game{n}/*'"))));
    let own = ["shaders = '*/1.glsl'; metric = 'nops'", "shaders = '**/1.*'", "metric = 'inst'"];
    let (before, after) = (log(["9 inst, 1 nops"; 3]), log(["90 inst, 1 nops"; 3]));
    let text = judge(&before, &after, &(others + &own.map(waiver).concat()), Pass);
    for used in ["nops in */1.glsl (0 rows)", "change in **/1.* (1 row)", "inst in * (2 rows)"] {
        assert_has(&text, used);
    }
    assert_eq!(text.matches("a waiver matches nothing").count(), 997);
}
