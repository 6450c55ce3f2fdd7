//! Messages and progress on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line on standard error. Unlike `eprintln!`, it survives a closed pipe.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Formats a line for [`note()`].
#[macro_export]
macro_rules! note {
    ($($format:tt)*) => { $crate::terminal::note(format_args!($($format)*)) };
}

/// A bar that is drawn on standard error, if that is a terminal.
pub fn progress_bar(count: usize, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {elapsed}");
    let bar = ProgressBar::new(count as u64).with_style(style.expect("the template is valid"));
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar.with_message(unit.to_owned()).with_finish(ProgressFinish::AndClear)
}

/// Shows that work of unknown length is going on.
pub fn spinner(activity: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}, {elapsed}");
    progress_bar(0, activity).with_style(style.expect("the template is valid"))
}
