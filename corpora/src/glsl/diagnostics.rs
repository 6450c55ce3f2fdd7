//! Turns glslang's or DXC's log into one reason that points at the user's own file and line.

use super::Text;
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

pub(crate) fn explain(log: &str, units: &[Text], headers: &[Text]) -> Problem {
    // Later errors mostly follow from the first.
    let glslang = || log.lines().find_map(|line| line.strip_prefix("ERROR: "));
    let dxc = || log.lines().find(|line| line.contains("error: "));
    let no_entry =
        || log.contains("Entry point not found").then_some("the entry point was not found");
    let error = glslang().or_else(dxc).or_else(no_entry).or(log.lines().next_back());
    let error = error.unwrap_or("the translator gave no reason");
    let reason = match locate(error, units, headers) {
        Some((text, line, message)) => {
            let missing = text.missing_includes.iter().find(|(at, _)| *at == line);
            let message = missing.map_or_else(|| tidy(message), |(_, why)| why.clone());
            format!("{}:{}: {message}", text.name, text.lines_before + line)
        }
        None => format!("{}: {}", units[0].name, tidy(error)),
    };
    if NOT_IN_VULKAN.iter().any(|sign| error.contains(sign)) {
        Problem::unsupported(reason)
    } else {
        Problem::failed(reason)
    }
}

/// Reads `FILE:LINE: MESSAGE` or `FILE:LINE:COLUMN: MESSAGE`. FILE is a numbered unit or header, or standard input.
fn locate<'a>(
    error: &'a str,
    units: &'a [Text],
    headers: &'a [Text],
) -> Option<(&'a Text, usize, &'a str)> {
    let (file, rest) = error.split_once(':')?;
    let (line, message) = rest.split_once(": ")?;
    let file = if file == "stdin" { "0" } else { file.trim_start_matches("./") };
    let (number, kind) = file.split_once('.').unwrap_or((file, ""));
    let texts = if kind == "h" { headers } else { units };
    Some((
        texts.get(number.parse::<usize>().ok()?)?,
        line.split(':').next()?.parse().ok()?,
        message,
    ))
}

/// Takes out glslang's empty quotations and padding, and the marks of renaming.
fn tidy(message: &str) -> String {
    let message = message.trim_start_matches("fatal ").trim_start_matches("error: ");
    let message = message.trim_start_matches("'' :").trim_start_matches("'#error' :");
    message
        .replace(super::legacy::PREFIX, "")
        // glslang's parser says this when its stack is full.
        .replace("memory exhausted", "nested too deeply for glslang")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
