//! Notes what the code is after each step, so that `shaderstat diff` can tell where two compiles
//! part ways.

use std::cell::RefCell;
use std::fmt::Display;

use xxhash_rust::xxh3::xxh3_64;

#[derive(Default)]
pub struct Trace {
    /// The name of each step, and a hash of the text of the code after it.
    pub steps: Vec<(&'static str, u64)>,
    /// The text after the wanted step. All of them together could take gigabytes.
    pub text: Option<String>,
    wanted: Option<usize>,
}

thread_local! {
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// Traces this thread until [`finish`], and keeps the text after the `wanted` step.
pub fn start(wanted: Option<usize>) {
    TRACE.set(Some(Trace { wanted, ..Trace::default() }));
}

pub fn finish() -> Option<Trace> {
    TRACE.take()
}

/// A step that is switched off is recorded too, so that it lines up with the other side's.
pub fn record(step: &'static str, code: &dyn Display) {
    TRACE.with_borrow_mut(|trace| {
        let Some(trace) = trace else { return };
        let text = code.to_string();
        let is_wanted = trace.wanted == Some(trace.steps.len());
        trace.steps.push((step, xxh3_64(text.as_bytes())));
        if is_wanted {
            trace.text = Some(text);
        }
    });
}

/// Leaves the steps of `work` out of the trace.
pub fn paused<T>(work: impl FnOnce() -> T) -> T {
    let trace = TRACE.take();
    let result = work();
    TRACE.set(trace);
    result
}
