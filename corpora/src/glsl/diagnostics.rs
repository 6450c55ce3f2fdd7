//! Turns glslang's or DXC's log into one reason that points at the user's own file and line.

use super::Text;
use crate::{Problem, tokens};

/// Signs that the shader may be valid OpenGL, in a form that SPIR-V for Vulkan does not have.
const NOT_IN_VULKAN: [&str; 5] = [
    "generating SPIR-V",
    "when using GLSL for Vulkan",
    "non-opaque uniforms outside a block",
    // Framebuffer fetch, and geometry shaders from before GLSL 1.50.
    "'inout' at global scope",
    "'gl_PositionIn'",
];

/// How glslang, for HLSL and for GLSL, and DXC say that they saw no entry point.
const NO_ENTRY_POINT: [&str; 3] =
    ["Entry point not found", "Missing entry point", "missing entry point"];

pub(crate) fn explain(log: &str, entry: &str, units: &[Text], headers: &[Text]) -> Problem {
    // Later errors mostly follow from the first.
    let glslang = || log.lines().find_map(|line| line.strip_prefix("ERROR: "));
    let dxc = || log.lines().find(|line| line.contains("error: "));
    let lacks_entry = |text: &str| NO_ENTRY_POINT.iter().any(|sign| text.contains(sign));
    let no_entry = || lacks_entry(log).then_some("the entry point was not found");
    if lacks_entry(glslang().or_else(dxc).unwrap_or(log))
        && let Some(problem) = inactive_entry_point(entry, units.iter().chain(headers))
    {
        return problem;
    }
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

/// The problem of an entry point that a translator did not see, if it is inside a condition.
pub(crate) fn inactive_entry_point<'a>(
    entry: &str,
    mut texts: impl Iterator<Item = &'a Text>,
) -> Option<Problem> {
    texts.find_map(|Text { name, lines_before, code, .. }| {
        let mut open: Vec<String> = Vec::new();
        let definition = tokens::lines(code).find_map(|line| {
            let written = &code[tokens::span(&line)];
            match (tokens::directive(&line), open.last_mut()) {
                (Some(("if" | "ifdef" | "ifndef", _)), _) => open.push(format!("`{written}`")),
                (Some(("else" | "elif", _)), Some(last)) => *last = format!("`{written}` of {last}"),
                (Some(("endif", _)), _) => _ = open.pop(),
                _ => {}
            }
            let is_definition = |[name, next]: &[tokens::Token; 2]| name.text == entry && next.text == "(";
            line.array_windows().any(is_definition).then_some(line[0].start)
        })?;
        // The guards that stand for `#pragma once` are not the user's.
        open.retain(|condition| !condition.contains("shaderstat_once"));
        let line = lines_before + code[..definition].matches('\n').count() + 1;
        (!open.is_empty()).then(|| {
            Problem::failed(format!(
                "{name}:{line}: the entry point `{entry}` is left out by {}; give the defines that it needs",
                open.join(" or ")
            ))
        })
    })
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
