//! Compiles and links one program in the current context.
//!
//! Every pointer that is passed here is a borrow that outlives the call, and sources are limited to
//! sizes that fit an `i32`.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]

use std::ffi::CString;

use shaderstat_common::Stage;
use shaderstat_common::gl_program::{GlProgram, GlShader};

use super::functions::{Functions, GetInteger, GetLog, text};
use crate::problem::{Problem, Result};

const PROGRAM_SEPARABLE: u32 = 0x8258;
const VERTEX_PROGRAM_ARB: u32 = 0x8620;
const FRAGMENT_PROGRAM_ARB: u32 = 0x8804;
const PROGRAM_ERROR_STRING_ARB: u32 = 0x8874;
const PROGRAM_FORMAT_ASCII_ARB: u32 = 0x8875;
const COMPILE_STATUS: u32 = 0x8b81;
const LINK_STATUS: u32 = 0x8b82;

const SHADER_TYPES: [(Stage, u32); 6] = [
    (Stage::Vertex, 0x8b31),
    (Stage::TessellationControl, 0x8e88),
    (Stage::TessellationEvaluation, 0x8e87),
    (Stage::Geometry, 0x8dd9),
    (Stage::Fragment, 0x8b30),
    (Stage::Compute, 0x91b9),
];

const MAX_LOG_BYTES: usize = 4096;

pub fn compile(gl: &Functions, program: &GlProgram) -> Result<()> {
    let (assembly, glsl): (Vec<_>, Vec<_>) =
        program.shaders.iter().partition(|shader| shader.assembly);
    assembly.into_iter().try_for_each(|shader| assemble(gl, shader))?;
    if glsl.is_empty() {
        return Ok(());
    }
    let id = unsafe { (gl.CreateProgram)() };
    let linked = glsl
        .into_iter()
        .try_for_each(|shader| attach(gl, id, shader))
        .and_then(|()| link(gl, id, program));
    unsafe { (gl.DeleteProgram)(id) };
    linked
}

fn attach(gl: &Functions, program: u32, shader: &GlShader) -> Result<()> {
    let GlShader { stage, source, .. } = shader;
    let kind = SHADER_TYPES.iter().find(|(known, _)| known.name() == stage);
    let id = kind.map_or(0, |&(_, kind)| unsafe { (gl.CreateShader)(kind) });
    if id == 0 {
        return Err(Problem::unsupported(format!("the driver lacks {stage} shaders")));
    }
    unsafe {
        (gl.ShaderSource)(id, 1, &source.as_ptr().cast(), &(source.len() as i32));
        (gl.CompileShader)(id);
        // The shader now lasts as long as the program.
        (gl.AttachShader)(program, id);
        (gl.DeleteShader)(id);
    }
    check(
        id,
        COMPILE_STATUS,
        gl.GetShaderiv,
        gl.GetShaderInfoLog,
        &format!("its {stage} shader does not compile"),
    )
}

fn link(gl: &Functions, id: u32, program: &GlProgram) -> Result<()> {
    if program.separable {
        unsafe { (gl.ProgramParameteri)(id, PROGRAM_SEPARABLE, 1) };
    }
    for (name, location) in &program.attributes {
        let name = CString::new(name.as_str()).map_err(Problem::failed)?;
        unsafe { (gl.BindAttribLocation)(id, *location, name.as_ptr()) };
    }
    unsafe { (gl.LinkProgram)(id) };
    check(id, LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, "it does not link")
}

/// Fails with the first error in the object's log, unless its status is true.
fn check(id: u32, status: u32, get: GetInteger, get_log: GetLog, failure: &str) -> Result<()> {
    let mut is_fine = 0;
    unsafe { get(id, status, &mut is_fine) };
    if is_fine != 0 {
        return Ok(());
    }
    let (mut log, mut length) = (vec![0_u8; MAX_LOG_BYTES], 0);
    unsafe { get_log(id, MAX_LOG_BYTES as i32, &mut length, log.as_mut_ptr().cast()) };
    let log = String::from_utf8_lossy(&log[..length as usize]);
    let error = log.lines().find(|line| line.contains("error")).or(log.lines().next());
    Err(Problem::failed(format!("{failure}: {}", error.unwrap_or("no reason given"))))
}

fn assemble(gl: &Functions, shader: &GlShader) -> Result<()> {
    let GlShader { stage, source, .. } = shader;
    let target =
        if stage == Stage::Vertex.name() { VERTEX_PROGRAM_ARB } else { FRAGMENT_PROGRAM_ARB };
    let mut id = 0;
    unsafe {
        // This clears any error of an earlier program.
        (gl.GetError)();
        (gl.GenProgramsARB)(1, &mut id);
        (gl.BindProgramARB)(target, id);
        (gl.ProgramStringARB)(
            target,
            PROGRAM_FORMAT_ASCII_ARB,
            source.len() as i32,
            source.as_ptr().cast(),
        );
        let error = ((gl.GetError)() != 0).then(|| text((gl.GetString)(PROGRAM_ERROR_STRING_ARB)));
        (gl.DeleteProgramsARB)(1, &id);
        error.map_or(Ok(()), |error| {
            Err(Problem::failed(format!("its {stage} program does not assemble: {}", error.trim())))
        })
    }
}
