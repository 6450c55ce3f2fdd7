//! Runs piglit's shader tests on the built-in compiler's final code, against piglit's own
//! expected values. `docs/verification.md` has the commands and the figures.
//!
//! - `PIGLIT_TESTS`: `all`, or a part of the paths to run. Without it, a sample runs.
//! - `PIGLIT_SET`: compiler options, such as `registers=16,unroll=off`. Every target is tested
//!   unless one is set here.
//! - `PIGLIT_DIR`: where piglit is installed, if not where Debian puts it.

mod exclusions;
mod launch;
mod player;
mod raster;
mod reflect;
mod runner;
mod script;
mod stage;
mod uniforms;

use std::{
    collections::BTreeMap,
    env, fs,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use shaderstat_compiler::{Options, simulator};

use player::Player;
use script::Script;

/// A prime, so that the sample does not keep step with the families of generated tests.
const SAMPLE_STRIDE: usize = 41;
/// How many tests of Debian 12's piglit pass on each target, of all and of the sample. A test that
/// comes to be skipped lowers the count, and so fails the run. Raise these when more pass.
const ALL_PASSES: usize = 7306;
const SAMPLE_PASSES: usize = 185;

/// Why a test did not pass.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    Skipped(String),
    Failed(String),
}

type Outcome<T = ()> = Result<T, Stop>;

fn skip<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Stop::Skipped(reason.into()))
}

#[test]
#[ignore = "needs piglit and glslangValidator"]
fn final_code_gives_the_values_that_piglit_expects() {
    let selection = env::var("PIGLIT_TESTS").ok();
    let (mut tests, mut fewest) = (installed_tests(), ALL_PASSES);
    match selection.as_deref() {
        None => {
            tests = tests.into_iter().step_by(SAMPLE_STRIDE).collect();
            fewest = SAMPLE_PASSES;
        }
        Some("all") => {}
        Some(part) => {
            tests.retain(|path| path.to_string_lossy().contains(part));
            fewest = 1;
        }
    }
    let targets = targets();
    let options: Vec<Options> = targets.values().cloned().collect();
    let outcomes: Vec<_> = tests.par_iter().map(|path| run(path, &options)).collect();
    let mut is_good = true;
    for (index, target) in targets.keys().enumerate() {
        let outcomes = outcomes.iter().map(|outcomes| &outcomes[index]);
        let (passed, failed) = report(target, tests.iter().zip(outcomes));
        is_good &= failed == 0 && passed >= fewest;
    }
    assert!(is_good, "a test failed, or fewer than {fewest} passed");
}

fn installed_tests() -> Vec<PathBuf> {
    let debian = || format!("/usr/lib/{}-linux-gnu/piglit", env::consts::ARCH).into();
    let root = env::var_os("PIGLIT_DIR").unwrap_or_else(debian);
    walkdir::WalkDir::new(root)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.expect("install piglit, or set PIGLIT_DIR").into_path())
        .filter(|path| path.extension().is_some_and(|end| end == "shader_test"))
        .collect()
}

fn targets() -> BTreeMap<String, Options> {
    let settings = env::var("PIGLIT_SET").unwrap_or_default();
    let settings = settings.split_terminator(',');
    let settings: BTreeMap<_, _> = settings
        .map(|setting| setting.split_once('=').expect("PIGLIT_SET holds KEY=VALUE"))
        .collect();
    let configure = |target| {
        let mut settings = settings.clone();
        let target = *settings.entry("target").or_insert(target);
        let mut options = Options::default();
        for (key, value) in settings {
            options.set(key, value).unwrap();
        }
        (target.to_owned(), options)
    };
    simulator::targets().map(configure).collect()
}

/// Translates a test once, and plays it with each set of options.
fn run(path: &Path, options: &[Options]) -> Vec<Outcome> {
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let prepared = exclusions::check(&text)
        .and_then(|()| Script::parse(&text))
        .and_then(|script| Ok((script, stage::translate(path)?)));
    let play = |options| {
        let (script, modules) = prepared.as_ref().map_err(Stop::clone)?;
        catch_unwind(AssertUnwindSafe(|| Player::play(script, modules, options)))
            .unwrap_or_else(|_| Err(Stop::Failed("a panic".into())))
            .map_err(|stop| exclusions::excuse(path, stop))
    };
    options.iter().map(play).collect()
}

/// Prints each failure and a count for each reason to skip. Returns the passes and the failures.
fn report<'a>(
    target: &str,
    outcomes: impl Iterator<Item = (&'a PathBuf, &'a Outcome)>,
) -> (usize, usize) {
    let (mut passed, mut failed, mut skipped) = (0, 0, BTreeMap::new());
    for (path, outcome) in outcomes {
        match outcome {
            Ok(()) => passed += 1,
            Err(Stop::Skipped(reason)) => *skipped.entry(reason).or_insert(0) += 1,
            Err(Stop::Failed(problem)) => {
                failed += 1;
                println!("FAILED on {target}: {}: {problem}", path.display());
            }
        }
    }
    let total: usize = skipped.values().sum();
    println!(
        "{target}: {passed} of {} passed, {failed} failed, {total} skipped",
        passed + failed + total
    );
    for (reason, count) in skipped {
        println!("{count:8} {reason}");
    }
    (passed, failed)
}
