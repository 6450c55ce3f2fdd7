//! An OpenGL program as its author wrote it. Its JSON form is the body of a request for a program.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GlProgram {
    pub context: Context,
    /// The least version of the API, as 33 for 3.3.
    pub api_version: u32,
    /// The least version of the shading language, as 130 for 1.30.
    pub glsl_version: u32,
    pub extensions: Vec<String>,
    /// Whether it is a separate shader object, whose unused inputs and outputs must stay.
    pub separable: bool,
    /// The name and location of each vertex attribute that is bound before linking.
    pub attributes: Vec<(String, u32)>,
    pub shaders: Vec<GlShader>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Context {
    #[default]
    Compatibility,
    Core,
    Es,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GlShader {
    /// The stage's name in the worker protocol.
    pub stage: String,
    /// Whether the source is ARB assembly rather than GLSL.
    pub assembly: bool,
    pub source: String,
}
