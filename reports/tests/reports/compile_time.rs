//! Compile time, from repeated compiles.

use crate::*;
use serde_json::Value;
use shaderstat_reports::{CompileCost, CompileTimes, Verdict};

/// Two applications of four shaders, each timed five times at about 1 ms. Those of `app1` take
/// `slowdown` times as long after, give or take `noise`.
fn times(slowdown: f64, noise: f64, counts_instructions: bool) -> CompileTimes {
    let (mut times, mut random) = (CompileTimes::default(), fastrand::Rng::with_seed(16));
    for job in 0..8 {
        let factors = [1.0, if job < 4 { 1.0 } else { slowdown }];
        let mut cost = |factor: f64| {
            let mut cost =
                CompileCost::new((1e6 * factor * (1.0 + noise * (random.f64() - 0.5))) as u64);
            cost.retired_instructions = counts_instructions.then_some((4e6 * factor) as u64);
            cost
        };
        let costs = (0..5).map(|_| factors.map(&mut cost)).collect();
        times.add(&format!("shaders/app{}/{}.glsl", job / 4, job % 4), job, costs).unwrap();
    }
    times
}

fn timed(times: &CompileTimes, policy: Option<&str>, set: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::default();
    set(&mut options);
    let mut report = match policy {
        Some(policy) => {
            Report::gated(options, CATALOGUE.clone(), Policy::parse(policy, "p").unwrap())
        }
        None => Report::new(options, CATALOGUE.clone()),
    };
    let side = read("side", applications([[9; 5]; 2])).unwrap();
    report.add_timed("", &side, &side, times).unwrap();
    report
}

pub fn timed_page() -> String {
    timed(&times(1.2, 0.02, true), None, |options| options.format = Some(Format::Html)).text()
}

#[test]
fn every_format_has_the_total_and_only_with_repeats() {
    let (side, times) = (applications([[9; 4]; 2]), times(1.062, 0.0, false));
    for format in TABLES.into_iter().chain([Format::ShaderDb, Format::FossilDb, Format::Nv]) {
        let text = timed(&times, None, |options| options.format = Some(format)).text();
        match format {
            Format::Json => {
                let document: Value = serde_json::from_str(&text).unwrap();
                let total = &document["platforms"][0]["compile_time"]["cpu_seconds"]["total"];
                assert!((total["change"].as_f64().unwrap() - 0.031).abs() < 1e-6, "{total}");
            }
            Format::Csv => assert_has(
                &text,
                ",time-total,,,,compile time,,0.008,0.008248,3.1,,,,1.031,1.031,slower,",
            ),
            _ => assert_has(
                &text.replace("</b>", "").replace("**", ""),
                "compile time: +3.1% (95% interval +3.1% to +3.1%)",
            ),
        }
        assert_lacks(&text, "compile instructions");
        assert_lacks(&in_format(format, &side, &side), "compile time");
    }
}

#[test]
fn the_text_names_the_applications_and_shaders_that_moved() {
    let times = times(1.2, 0.02, true);
    let text = timed(&times, None, |_| {}).text();
    assert_has(&text, "\ncompile instructions: +10.00% (95% interval +10.00% to +10.00%)\n");
    assert_has(&text, "Timed 8 shaders, 5 times on each side. Left out 2 shaders with no time");
    let results = |name: &str| {
        let lines = text.lines().filter(|line| line.trim_start().starts_with(name));
        lines.map(|line| line.rsplit(", ").next().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!((results("app0 "), results("app1 ")), (vec!["inconclusive"; 2], vec!["slower"; 2]));
    assert_eq!(results("shaders/app1/"), ["slower"; 8]);

    let chosen = timed(&times, None, |options| options.applications = names(&["app1"])).text();
    assert_has(&chosen, "compile instructions: +20.00%");
    assert_lacks(
        &timed(&times, None, |options| options.anonymise = Some(String::new())).text(),
        "app1/",
    );
}

#[test]
fn a_rule_fails_only_if_the_whole_interval_is_over_its_limit() {
    let judged = |times: &CompileTimes, rule: &str| {
        let only_app0 = |options: &mut Options| options.applications = names(&["app0"]);
        let report = timed(times, Some(&format!("[[compile-time]]\n{rule}")), only_app0);
        (report.verdict().unwrap(), report.verdict_text().unwrap())
    };
    let (clear, noisy) = (times(1.2, 0.02, false), times(1.2, 1.2, true));
    let mut started = clear.clone();
    started.set_includes_start_up();
    for (times, rule, verdict, words) in [
        (&clear, "limit = '5%'", Verdict::Fail, "FAIL: total compile time: +"),
        (&clear, "limit = '5%'\nlevel = 'warn'", Verdict::Pass, "warning: total compile time"),
        (&clear, "limit = '15%'", Verdict::Pass, "ok: total compile time"),
        (
            &clear,
            "limit = '15%'\nscope = 'application'",
            Verdict::Fail,
            "1 application over the limit: app1 +",
        ),
        (&noisy, "limit = '1%'", Verdict::Pass, "more repeats would tell"),
        (
            &noisy,
            "limit = '1%'\nmeasure = 'instructions'",
            Verdict::Fail,
            "total compile instructions: +10.00%",
        ),
        (
            &clear,
            "limit = '1%'\nmeasure = 'instructions'",
            Verdict::CannotTell,
            "could not be counted",
        ),
        (&started, "limit = '50%'", Verdict::CannotTell, "the start of the command"),
        (
            &CompileTimes::default(),
            "limit = '50%'",
            Verdict::CannotTell,
            "use `compare --repeat N`",
        ),
    ] {
        let (found, text) = judged(times, rule);
        assert_has(&text, words);
        assert_eq!(found, verdict, "{text}");
    }
    for (rule, message) in
        [("limit = 2", "is a percentage"), ("limit = '2%'\nscope = 'shader'", "too noisy")]
    {
        let error =
            Policy::parse(&format!("\n[[compile-time]]\n{rule}"), "p").unwrap_err().to_string();
        assert!(error.starts_with("p:2: ") && error.contains(message), "{error}");
    }
}

#[test]
fn one_timing_of_each_side_is_never_a_finding() {
    let side = |time: u64| {
        applications([[9]; 6]).replace("inst", &format!("inst, {time} stage duration (ns)"))
    };
    let text = report(side(100), side(200), |options| {
        (options.format, options.metrics) =
            (Some(Format::Markdown), names(&["stage duration (ns)"]));
    });
    assert_has(&text.text, "| inconclusive |");
    assert_has(&text.text, "each side was timed once");
}

#[test]
fn every_job_needs_as_many_repeats_and_at_least_two() {
    let repeats = |count| vec![[CompileCost::new(0); 2]; count];
    assert!(CompileTimes::default().add("a", 0, repeats(1)).is_err());
    assert_eq!(
        times(1.0, 0.0, false).add("a", 0, repeats(4)).unwrap_err().to_string(),
        "a has 4 repeats, and needs 5"
    );
}
