//! Tests of the harness against a compiler that misbehaves on demand.
//!
//! With [`AS_PROGRAM`] set, this program is `shaderstat` with that compiler linked in. With the
//! argument `runner`, it is an outside command.

mod bisect;
mod cache;
mod checkouts;
mod commands;
mod compiler;
mod faults;
mod fixture;
mod gate;
mod history;
mod interrupted;
mod messages;
mod repeat;
mod repository;
mod results;
mod revisions;
mod runner;
mod safety;
mod saved;
mod series;
mod shards;
mod signals;
mod sources;
mod spirv;
mod usage;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

const AS_PROGRAM: &str = "BE_SHADERSTAT";

type Tests = &'static [(&'static str, fn())];

/// Lists a module's tests. One that is left out is an unused function, which the lints catch.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: crate::Tests = &[$((stringify!($test), $test)),*];
    };
}
use tests;

fn main() -> ExitCode {
    if std::env::args().nth(1).as_deref() == Some("runner") {
        return runner::main();
    }
    if std::env::var_os(AS_PROGRAM).is_some() {
        return shaderstat::main(compiler::serve);
    }
    let tests = [
        bisect::TESTS,
        cache::TESTS,
        checkouts::TESTS,
        commands::TESTS,
        faults::TESTS,
        gate::TESTS,
        interrupted::TESTS,
        messages::TESTS,
        history::TESTS,
        repeat::TESTS,
        results::TESTS,
        revisions::TESTS,
        safety::TESTS,
        saved::TESTS,
        series::TESTS,
        shards::TESTS,
        signals::TESTS,
        sources::TESTS,
        usage::TESTS,
    ]
    .concat();
    let trials = tests.into_iter().map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
