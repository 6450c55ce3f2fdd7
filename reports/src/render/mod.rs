//! The report formats.

/// Appends a formatted line to a `String`.
macro_rules! say {
    ($text:expr, $($format:tt)*) => {{
        use std::fmt::Write;
        writeln!($text, $($format)*).expect("writing to a string cannot fail")
    }};
}

mod figures;
pub mod shader_db;
