//! Tests that need the IR, which is not public.

mod cycles;
mod faults;
mod files;
mod generator;
mod ladder;
mod link;
mod numbers;
mod pairing;
mod random;
mod search;
mod validator;

use crate::emit;
use crate::ir::{Reg, Shader};
use crate::options::Options;
use crate::pass::Context;
use crate::pipeline::{self, Output};

/// Options from words such as `registers=8 unroll=off`.
fn options(settings: &str) -> Options {
    let mut options = Options::default();
    for setting in settings.split_whitespace() {
        let (key, value) = setting.split_once('=').expect("a setting has an equals sign");
        options.set(key, value).expect("a valid setting");
    }
    options
}

fn parse(text: &str) -> Shader {
    text.parse().unwrap_or_else(|problem| panic!("{problem}"))
}

/// Every variant of a shader, with the validator on.
fn compile(shader: &Shader, settings: &str) -> Vec<Output> {
    pipeline::run(shader.clone(), &Context::new(&options(settings), true)).expect("it compiles")
}

fn with_waits(mut code: Shader<Reg>, options: &Options) -> Shader<Reg> {
    emit::run(&emit::IN_PLACE[..1], &mut code, &Context::new(options, true));
    code
}
