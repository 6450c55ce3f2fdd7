//! The `[require]` section of a `.shader_test`, and what it means for an OpenGL driver.

use shaderstat_common::gl_program::{Context, GlProgram};

use crate::{formats::gl_program, glsl::Version};

/// Mesa's capture asks for this even of OpenGL ES, which has separable programs under other names.
const SEPARATE_SHADERS: &str = "GL_ARB_separate_shader_objects";

/// What `[require]` says beside that which goes straight into a [`GlProgram`].
#[derive(Default)]
pub(super) struct Requirements {
    version: Option<Version>,
    context: Option<Context>,
}

impl Requirements {
    /// Passes over lines that only matter for drawing, such as the size of piglit's window. The
    /// error has a line of `body`.
    pub fn read(
        &mut self,
        body: &str,
        program: &mut GlProgram,
    ) -> Result<(), (usize, &'static str)> {
        for (line, number) in body.lines().zip(1..) {
            let words: Vec<_> =
                line.split('#').next().unwrap_or_default().split_whitespace().collect();
            let api = words.join(" ").to_ascii_uppercase();
            match words[..] {
                _ if api == "SSO ENABLED" => program.separable = true,
                [extension] if extension.starts_with("GL_") => {
                    program.extensions.push(extension.into())
                }
                [first, ref rest @ ..] if first.eq_ignore_ascii_case("BindAttribLoc") => {
                    let location = rest.get(1).and_then(|location| location.parse().ok());
                    let location =
                        location.ok_or((number, "BindAttribLoc needs a name and a location"))?;
                    program.attributes.push((rest[0].into(), location));
                }
                _ => {}
            }
            self.version = required_version(line).or(self.version);
            if let Some((api, version)) = api.split_once(">=") {
                self.context = match api.trim() {
                    "GL" => self.context,
                    "GL COMPAT" => Some(Context::Compatibility),
                    "GL CORE" => Some(Context::Core),
                    "GL ES" => Some(Context::Es),
                    _ => continue,
                };
                let version: f64 =
                    version.trim().parse().map_err(|_| (number, "the version is not a number"))?;
                program.api_version = (version * 10.0).round() as u32;
            }
        }
        Ok(())
    }

    /// The version of a section that names none.
    pub fn version(&self) -> Version {
        self.version.unwrap_or(Version::OLDEST)
    }

    /// Chooses the context of a program that has all its shaders, and gives each a `#version`.
    pub fn apply(&self, program: &mut GlProgram) {
        if let Some(version) = self.version.or_else(|| gl_program::newest_version(program)) {
            gl_program::require(program, version);
        }
        program.context = self.context.unwrap_or(program.context);
        if program.context == Context::Es {
            program.extensions.retain(|name| name != SEPARATE_SHADERS);
        }
        // A driver assumes 1.10, or ES 1.00, by itself.
        let Some(version) = self.version.filter(|version| version.number > 110) else { return };
        let has_profile = program.context == Context::Compatibility && version.number >= 150;
        let profile = if has_profile && !version.es { " compatibility" } else { "" };
        // Before GLSL 3.30, `#line` gives the number of its own line.
        let line = u32::from(version.es || version.number >= 330);
        let start = format!("{}{profile}\n#line {line}\n", version.directive());
        for shader in &mut program.shaders {
            if !shader.assembly && Version::declared_in(&shader.source).is_none() {
                shader.source.insert_str(0, &start);
            }
        }
    }
}

/// Reads `GLSL >= 1.30` or `GLSL ES >= 3.00`. Mesa's capture writes 0.00 if it knows no version.
pub(super) fn required_version(line: &str) -> Option<Version> {
    let line = line.split('#').next()?.split_whitespace().collect::<String>().to_ascii_uppercase();
    let (language, number) = line.split_once(">=").or(line.split_once("=="))?;
    let number = (number.parse::<f64>().ok()? * 100.0).round() as u32;
    match language {
        "GLSL" if number > 0 => Some(Version { number, es: false }),
        "GLSLES" => Some(Version { number: number.max(100), es: true }),
        _ => None,
    }
}
