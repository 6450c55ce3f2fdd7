//! Turns glslang's log into one reason that points at the user's own file and line.

use super::{Program, Text};
use crate::Problem;

/// Signs that the shader may be valid OpenGL, in a form that SPIR-V for Vulkan does not have.
const NOT_IN_VULKAN: [&str; 5] = [
    "generating SPIR-V",
    "when using GLSL for Vulkan",
    "non-opaque uniforms outside a block",
    // Framebuffer fetch, and geometry shaders from before GLSL 1.50.
    "'inout' at global scope",
    "'gl_PositionIn'",
];

pub(super) fn explain(log: &str, program: &Program) -> Problem {
    // Later errors mostly follow from the first.
    let first_error = log.lines().find_map(|line| line.strip_prefix("ERROR: "));
    let error = first_error.or(log.lines().next_back()).unwrap_or("glslang gave no reason");
    let reason = match locate(error, program) {
        Some((text, line, message)) => {
            format!("{}:{}: {}", text.name, text.lines_before + line, tidy(message))
        }
        None => format!("{}: {}", program.units[0].name, tidy(error)),
    };
    if NOT_IN_VULKAN.iter().any(|sign| error.contains(sign)) {
        Problem::unsupported(reason)
    } else {
        Problem::failed(reason)
    }
}

/// Reads `FILE:LINE: MESSAGE`, where FILE is a numbered unit or header, or standard input.
fn locate<'a>(error: &'a str, program: &'a Program) -> Option<(&'a Text, usize, &'a str)> {
    let (file, rest) = error.split_once(':')?;
    let (line, message) = rest.split_once(": ")?;
    let file = if file == "stdin" { "0" } else { file.trim_start_matches("./") };
    let (number, kind) = file.split_once('.').unwrap_or((file, ""));
    let texts = if kind == "h" { &program.headers } else { &program.units };
    Some((texts.get(number.parse::<usize>().ok()?)?, line.parse().ok()?, message))
}

/// Takes out glslang's empty quotations and padding, and the marks of renaming.
fn tidy(message: &str) -> String {
    let message = message.trim_start_matches("'' :").trim_start_matches("'#error' :");
    message
        .replace(super::legacy::PREFIX, "")
        // This is how its parser says that its stack is full.
        .replace("memory exhausted", "nested too deeply for glslang")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
