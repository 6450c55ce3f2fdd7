//! Rows that repeat a key: copies, a driver's own variants, or another run.

use super::*;

const THREAD: &str = "Thread 0 took 1.00 seconds and compiled 9 shaders\n";

#[test]
fn a_pipeline_replayed_twice_is_one_pipeline() {
    let rows = ["a1,closest hit,1,50", "a1,closest hit,2,70", "a2,compute,3,90"];
    let again = ["a1,closest hit,4,50", "a1,closest hit,5,70"];
    let metrics = "Stage duration (ns),Instructions";
    let (once, twice) = (fossil_csv(metrics, rows), fossil_csv(metrics, rows.iter().chain(&again)));
    for (before, after) in [(&once, &twice), (&twice, &once)] {
        assert_has(&passes_cleanly(before, after), "coverage: 3 of 3 rows");
        let found = report(before, after, |o| o.format = Some(Format::ShaderDb));
        assert_has(&found.text, "LOST:   0\nGAINED: 0\n");
        assert_has(&found.notes, "left out 2 rows that ");
    }
    judge(&twice, &once.replace(",70", ",71"), "", Fail);
}

#[test]
fn the_shaders_of_a_ray_tracing_pipeline_pair_in_order() {
    let side = |counts: &[u64]| {
        let pipeline = |hash| counts.iter().map(move |n| format!("a{hash},closest hit,{n}"));
        fossil_csv("Instructions", (0..3).flat_map(pipeline))
    };
    passes_cleanly(&side(&[50, 70, 90]), &side(&[49, 70, 88]));
    assert_has(&judge(&side(&[50, 70]), &side(&[50, 71]), "", Fail), "closest hit #2: 70 -> 71");
    assert_has(&judge(&side(&[50, 70]), &side(&[50]), "", Fail), "FAIL: lost shaders: 3 of 6");
    assert_has(&judge(&side(&[50]), &side(&[50, 70]), "", CannotTell), "have no baseline");
}

#[test]
fn one_more_row_with_other_values_cannot_be_judged() {
    let once = equal(300);
    let twice = once.clone() + "shaders/app/299.glsl - FS shader: 900 inst\n";
    for (before, after) in [(&once, &twice), (&twice, &once)] {
        let text = judge(before, after, "", CannotTell);
        assert_has(&text, "other values in 1 row: shaders/app/299.glsl FS #2");
        judge(before, after, &waive("repeats"), Pass);
    }
}

/// freedreno's lines, two for each shader, from threads that work on this many shaders at a time.
fn freedreno(threads: usize, counts: [u64; 2]) -> String {
    let shaders = Vec::from_iter(0..12);
    let lines = shaders.chunks(threads).flat_map(|shaders| {
        let line = |count, shader| format!("s/{shader} - VERT shader: {count} inst, 1 (ss)\n");
        counts.into_iter().flat_map(move |count| shaders.iter().map(move |s| line(count, s)))
    });
    lines.collect()
}

#[test]
fn a_drivers_own_repeats_are_judged_and_may_come_or_go() {
    passes_cleanly(&freedreno(1, [10, 20]), &freedreno(3, [10, 19]));
    passes_cleanly(&(freedreno(1, [10, 20]) + THREAD), &(freedreno(12, [10, 19]) + THREAD));
    judge(&freedreno(1, [10, 20]), &freedreno(3, [10, 21]), "", Fail);
    let fewer = freedreno(2, [10, 20]).replace("s/3 - VERT shader: 20 inst, 1 (ss)\n", "");
    for (before, after) in [(&fewer, &freedreno(2, [10, 20])), (&freedreno(2, [10, 20]), &fewer)] {
        assert_has(&judge(before, after, "", Pass), "extra executables that only ");
    }
}

#[test]
fn two_runs_in_one_log_are_found_even_if_both_sides_have_two() {
    for end in ["", THREAD] {
        let run = |count: u64| freedreno(2, [count, 20]) + end;
        let (before, after) = (run(10) + &run(10), run(1) + &run(15));
        assert_has(&judge(&before, &after, "", CannotTell), "after repeats a shader");
        judge(&run(10), &(run(10) + &run(15)), "", CannotTell);
        passes_cleanly(&before, &run(9));
        passes_cleanly(&before, &(run(9) + &run(9)));
    }
    let run = freedreno(2, [10, 20]) + THREAD;
    judge(&run, &(run.clone() + "s/11 - VERT shader: 90 inst, 1 (ss)\n"), "", CannotTell);
    let other_folder = run.clone() + &run.replace("s/", "t/").replace("10 inst", "11 inst");
    passes_cleanly(&other_folder, &other_folder);
}

#[test]
fn a_drivers_extra_executable_may_come_or_go_but_not_its_shader() {
    for (extra, own) in [
        ("geometry copy", "vertex + geometry"),
        ("GS Copy Shader", "Geometry Shader"),
        ("Binning VS", "VS"),
        ("VS (Binning)", "VS (Render)"),
        ("MESA_SHADER_POSITION", "MESA_SHADER_VERTEX"),
        ("vertex varying", "vertex"),
    ] {
        let side = |names: &[&str]| {
            let rows = names.iter().map(|name| format!("a1,{name},50"));
            fossil_csv("Instructions", rows.chain(["a2,compute,50".into()]))
        };
        let (with, without) = (side(&[own, extra, "fragment"]), side(&[own, "fragment"]));
        assert_has(&judge(&with, &without, "", Pass), "extra executables that only before has");
        assert_has(&judge(&without, &with, "", Pass), "extra executables that only after has");
        assert_has(&judge(&with, &side(&[extra, "fragment"]), "", Fail), "lost shaders: 1 of");
        assert_has(&judge(&with, &side(&[]), "", Fail), "lost shaders: 3 of");
    }
    let side = |row: String| native_file("", &[compiled("a", 9), row.replace("FS", "BVERT")]);
    judge(&side(compiled("a", 9)), &side(not_compiled("a", "failed", "")), "", Fail);
}
