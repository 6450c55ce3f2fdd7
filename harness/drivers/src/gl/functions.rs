//! The OpenGL functions that the worker calls. Binding crates lack those of ARB assembly.
#![expect(unsafe_code, reason = "OpenGL is a C interface")]

use std::ffi::{c_char, c_void};

use anyhow::{Context, Result};

use super::display::Egl;

pub type DebugCallback = extern "system" fn(u32, u32, u32, u32, i32, *const c_char, *const c_void);
pub type GetInteger = unsafe extern "system" fn(u32, u32, *mut i32);
pub type GetLog = unsafe extern "system" fn(u32, i32, *mut i32, *mut c_char);

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        /// EGL gives the same addresses for every context.
        #[expect(non_snake_case, reason = "these are OpenGL's names")]
        pub struct Functions {
            $(pub $name: unsafe extern "system" fn($($parameter),*) $(-> $result)?,)*
        }

        impl Functions {
            pub fn load(egl: &Egl) -> Result<Self> {
                let find = |name| egl.get_proc_address(name).with_context(|| format!("OpenGL lacks {name}"));
                // SAFETY: each signature below is the one in the OpenGL registry.
                Ok(Self { $($name: unsafe {
                    std::mem::transmute::<extern "system" fn(), unsafe extern "system" fn($($parameter),*) $(-> $result)?>(
                        find(concat!("gl", stringify!($name)))?,
                    )
                },)* })
            }
        }
    };
}

functions! {
    AttachShader(u32, u32);
    BindAttribLocation(u32, u32, *const c_char);
    BindProgramARB(u32, u32);
    CompileShader(u32);
    CreateProgram() -> u32;
    CreateShader(u32) -> u32;
    DebugMessageCallback(DebugCallback, *const c_void);
    DebugMessageControl(u32, u32, u32, i32, *const u32, u8);
    DeleteProgram(u32);
    DeleteProgramsARB(i32, *const u32);
    DeleteShader(u32);
    Enable(u32);
    GenProgramsARB(i32, *mut u32);
    GetError() -> u32;
    GetIntegerv(u32, *mut i32);
    GetProgramInfoLog(u32, i32, *mut i32, *mut c_char);
    GetProgramiv(u32, u32, *mut i32);
    GetShaderInfoLog(u32, i32, *mut i32, *mut c_char);
    GetShaderiv(u32, u32, *mut i32);
    GetString(u32) -> *const c_char;
    GetStringi(u32, u32) -> *const c_char;
    LinkProgram(u32);
    ProgramParameteri(u32, u32, i32);
    ProgramStringARB(u32, u32, i32, *const c_void);
    ShaderSource(u32, i32, *const *const c_char, *const i32);
}

/// The text that OpenGL gave, or nothing for null.
///
/// # Safety
///
/// The pointer must be null or lead to a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    match pointer.is_null() {
        true => String::new(),
        false => unsafe { std::ffi::CStr::from_ptr(pointer) }.to_string_lossy().into_owned(),
    }
}
