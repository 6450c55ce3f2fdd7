//! What every pass is given, and the checks around it.

use std::cell::Cell;

use crate::ir::{Shader, validate};
use crate::options::{Options, Switch};
use crate::target::Target;
use crate::trace;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub options: &'a Options,
    pub target: &'static Target,
    /// How many registers the code may use.
    pub registers: usize,
    /// How many threads share the core.
    pub threads: u32,
    /// Whether to run the validator after each pass.
    pub validates: bool,
    /// How many words of the uniform table an earlier part of the shader has placed.
    pub push_offset: usize,
    /// Whether the fallback scheduler is in use.
    pub puts_pressure_first: bool,
    /// Always true, but in the test which shows that skipping changes nothing.
    pub skips_rungs: bool,
}

/// A step that rewrites a shader in place, and returns whether it changed anything.
#[derive(Clone, Copy)]
pub struct Pass {
    pub name: &'static str,
    switch: Option<Switch>,
    rewrite: fn(&mut Shader, &Context) -> bool,
}

thread_local! {
    static RUNNING: Cell<&'static str> = const { Cell::new("read") };
}

/// Notes which step this thread is in, so that a panic can be laid at its door.
pub fn enter(step: &'static str) {
    RUNNING.set(step);
}

pub fn running() -> &'static str {
    RUNNING.get()
}

impl Pass {
    pub const fn always(name: &'static str, rewrite: fn(&mut Shader, &Context) -> bool) -> Self {
        Self { name, switch: None, rewrite }
    }

    pub const fn switched(switch: Switch, rewrite: fn(&mut Shader, &Context) -> bool) -> Self {
        Self { name: switch.name(), switch: Some(switch), rewrite }
    }

    pub fn run(&self, shader: &mut Shader, context: &Context) -> bool {
        if self.switch.is_some_and(|switch| !context.options.is_on(switch)) {
            trace::record(self.name, shader);
            return false;
        }
        enter(self.name);
        let changed = (self.rewrite)(shader, context);
        trace::record(self.name, shader);
        context.check(shader);
        changed
    }
}

impl<'a> Context<'a> {
    /// The context of the steps that come before a register limit is chosen.
    pub fn new(options: &'a Options, validates: bool) -> Self {
        Self {
            options,
            target: options.target(),
            registers: options.registers(),
            threads: 1,
            validates,
            push_offset: 0,
            puts_pressure_first: false,
            skips_rungs: true,
        }
    }

    pub fn check(&self, shader: &Shader) {
        if self.validates
            && let Err(problem) = validate(shader)
        {
            panic!("`{}` left invalid IR: {problem}", running());
        }
    }
}
