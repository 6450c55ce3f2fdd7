//! The compatibility, core and ES contexts, and what each of them offers.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Context as _;
use khronos_egl as egl;
use shaderstat_common::gl_program::{Context as Kind, GlProgram};

use super::display::Display;
use super::functions::{Functions, text};
use super::nouveau;
use crate::capture;
use crate::problem::{Problem, Result};

const DONT_CARE: u32 = 0x1100;
const RENDERER: u32 = 0x1f01;
const VERSION: u32 = 0x1f02;
const EXTENSIONS: u32 = 0x1f03;
const NUM_EXTENSIONS: u32 = 0x821d;
const DEBUG_OUTPUT_SYNCHRONOUS: u32 = 0x8242;
const DEBUG_SOURCE_SHADER_COMPILER: u32 = 0x8248;
const DEBUG_TYPE_OTHER: u32 = 0x8251;
const DEBUG_SEVERITY_NOTIFICATION: u32 = 0x826b;
const SHADING_LANGUAGE_VERSION: u32 = 0x8b8c;
const DEBUG_OUTPUT: u32 = 0x92e0;

/// What the driver's compiler has said since [`take_messages`], each with how much it had printed.
static MESSAGES: Mutex<Vec<(usize, String)>> = Mutex::new(Vec::new());

pub struct Contexts {
    pub renderer: String,
    pub version: String,
    display: Display,
    functions: Functions,
    /// One for each kind that the driver has.
    all: Vec<Context>,
    current: Option<Kind>,
}

struct Context {
    kind: Kind,
    handle: egl::Context,
    api_version: u32,
    glsl_version: u32,
    extensions: Vec<String>,
}

impl Contexts {
    pub fn new(display: Display) -> anyhow::Result<Self> {
        let functions = Functions::load(&display.egl)?;
        let (renderer, version, all) = Default::default();
        let mut contexts = Self { renderer, version, display, functions, all, current: None };
        for kind in [Kind::Es, Kind::Core, Kind::Compatibility] {
            let context = contexts.create(kind);
            contexts.all.extend(context);
        }
        contexts.all.first().context("the driver makes no OpenGL context")?;
        take_messages();
        Ok(contexts)
    }

    /// Makes the program's context current, unless the driver lacks something that it requires.
    pub fn select(&mut self, program: &GlProgram) -> Result<&Functions> {
        let es = if program.context == Kind::Es { " ES" } else { "" };
        let lacks = |what: String| Problem::unsupported(format!("the driver lacks {what}"));
        let glsl = || {
            lacks(format!(
                "GLSL{es} {}.{:02}",
                program.glsl_version / 100,
                program.glsl_version % 100
            ))
        };
        let context =
            self.all.iter().find(|context| context.kind == program.context).ok_or_else(glsl)?;
        if program.glsl_version > context.glsl_version {
            return Err(glsl());
        } else if program.api_version > context.api_version {
            return Err(lacks(format!(
                "OpenGL{es} {}.{}",
                program.api_version / 10,
                program.api_version % 10
            )));
        } else if let Some(name) =
            program.extensions.iter().find(|name| !context.extensions.contains(name))
        {
            return Err(lacks(name.clone()));
        }
        if self.current != Some(context.kind) {
            self.make_current(context.kind, context.handle).map_err(Problem::failed)?;
        }
        Ok(&self.functions)
    }

    fn make_current(
        &mut self,
        kind: Kind,
        context: egl::Context,
    ) -> std::result::Result<(), egl::Error> {
        let Display { egl, handle, .. } = &self.display;
        egl.bind_api(api(kind))?;
        egl.make_current(*handle, None, None, Some(context))?;
        self.current = Some(kind);
        Ok(())
    }

    /// Mesa gives the newest version that is compatible with the one asked for.
    fn create(&mut self, kind: Kind) -> Option<Context> {
        use egl::{CONTEXT_MAJOR_VERSION as MAJOR, CONTEXT_MINOR_VERSION as MINOR, NONE};
        let choices: &[&[egl::Int]] = match kind {
            Kind::Compatibility => &[&[NONE]],
            // From 3.2 on, the profile is core unless another is asked for.
            Kind::Core => &[&[MAJOR, 3, MINOR, 2, NONE], &[MAJOR, 3, MINOR, 1, NONE]],
            Kind::Es => &[&[MAJOR, 2, NONE]],
        };
        let Display { egl, handle, .. } = &self.display;
        let renderable = if kind == Kind::Es { egl::OPENGL_ES2_BIT } else { egl::OPENGL_BIT };
        let config =
            egl.choose_first_config(*handle, &[egl::RENDERABLE_TYPE, renderable, NONE]).ok()??;
        egl.bind_api(api(kind)).ok()?;
        let handle = choices
            .iter()
            .find_map(|choice| egl.create_context(*handle, config, None, choice).ok())?;
        self.make_current(kind, handle).ok()?;

        let gl = &self.functions;
        // SAFETY: a context is current, and the only pointers are null or to a local.
        unsafe {
            (gl.Enable)(DEBUG_OUTPUT);
            (gl.Enable)(DEBUG_OUTPUT_SYNCHRONOUS);
            (gl.DebugMessageControl)(DONT_CARE, DONT_CARE, DONT_CARE, 0, ptr::null(), 0);
            let (source, severity) = (DEBUG_SOURCE_SHADER_COMPILER, DEBUG_SEVERITY_NOTIFICATION);
            (gl.DebugMessageControl)(source, DEBUG_TYPE_OTHER, severity, 0, ptr::null(), 1);
            (gl.DebugMessageCallback)(keep_message, ptr::null());

            let string = |name| text((gl.GetString)(name));
            (self.renderer, self.version) = (string(RENDERER), string(VERSION));
            let extensions = if kind == Kind::Core {
                let mut count = 0;
                (gl.GetIntegerv)(NUM_EXTENSIONS, &mut count);
                (0..count as u32).map(|index| text((gl.GetStringi)(EXTENSIONS, index))).collect()
            } else {
                string(EXTENSIONS).split_whitespace().map(str::to_owned).collect()
            };
            let (api_version, glsl_version) =
                (number(&self.version, 10), number(&string(SHADING_LANGUAGE_VERSION), 100));
            Some(Context { kind, handle, api_version, glsl_version, extensions })
        }
    }
}

fn api(kind: Kind) -> egl::Enum {
    if kind == Kind::Es { egl::OPENGL_ES_API } else { egl::OPENGL_API }
}

/// The first `MAJOR.MINOR` in a text, as `MAJOR * scale + MINOR`.
fn number(text: &str, scale: u32) -> u32 {
    let parse = |word: &str| {
        let mut parts = word.split('.').map(str::parse::<u32>);
        Some(parts.next()?.ok()? * scale + parts.next()?.ok()?)
    };
    text.split_whitespace().find_map(parse).unwrap_or(0)
}

extern "system" fn keep_message(
    _: u32,
    _: u32,
    _: u32,
    _: u32,
    _: i32,
    message: *const c_char,
    _: *const c_void,
) {
    // SAFETY: OpenGL passes a C string.
    let message = unsafe { text(message) };
    // radeonsi sends its disassembly this way, a line at a time.
    static IS_IN_DISASSEMBLY: AtomicBool = AtomicBool::new(false);
    if message == "Shader Disassembly Begin" || IS_IN_DISASSEMBLY.load(Relaxed) {
        IS_IN_DISASSEMBLY.store(message != "Shader Disassembly End", Relaxed);
        return capture::print(&(message + "\n"));
    }
    let message = nouveau::print_code(message);
    MESSAGES.lock().expect("no thread panicked").push((capture::position(), message));
}

pub fn take_messages() -> Vec<(usize, String)> {
    std::mem::take(&mut MESSAGES.lock().expect("no thread panicked"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_drivers_write_them() {
        assert_eq!(number("4.6 (Core Profile) Mesa 26.1.6", 10), 46);
        assert_eq!(number("OpenGL ES GLSL ES 3.20", 100), 320);
        assert_eq!(number("OpenGL ES GLSL ES 1.0.16", 100), 100);
    }
}
