//! Keeps glslang's line numbers those of the user's file, when one line has to become several.

use crate::tokens::{self, BREAK, Rewriter};

/// Turns each [`BREAK`] into a line end, and sets the line number after it.
pub(crate) fn expand_breaks(code: String) -> String {
    if !code.contains(BREAK) {
        return code;
    }
    // A skipped branch counts its lines but ignores its `#line`, so every way out of one needs its own.
    let mut rewriter = Rewriter::new(&code);
    for line in tokens::lines(&code) {
        if let Some(("else" | "elif" | "endif", _)) = tokens::directive(&line) {
            let end = tokens::span(&line).end;
            rewriter.replace(end..end, BREAK);
        }
    }
    let mut expanded = String::new();
    for (line, number) in rewriter.finish().split('\n').zip(1..) {
        expanded.extend([&line.replace(BREAK, &format!("\n#line {number}\n")), "\n"]);
    }
    expanded
}
