//! The variables without which drivers give no true statistics.

/// The variables that a kind of compiler needs.
pub struct Needs {
    /// A side may override these.
    pub defaults: &'static [(&'static str, &'static str)],
    pub fixed: &'static [(&'static str, &'static str)],
    /// Each is added to a list that the user may have started.
    pub flags: &'static [(&'static str, &'static str)],
}

pub const NOTHING: Needs = Needs { defaults: &[], fixed: &[], flags: &[] };

/// Without these, Mesa's drivers put off compiling until a draw, or print no statistics.
pub const FOR_GL: Needs = Needs {
    defaults: &[
        ("GALLIUM_THREAD", "0"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
        ("shader_precompile", "true"),
        ("allow_glsl_120_subset_in_110", "true"),
        ("allow_glsl_builtin_variable_redeclaration", "true"),
        ("allow_glsl_compat_shaders", "true"),
        ("allow_glsl_extension_directive_midshader", "true"),
    ],
    fixed: &[],
    flags: &[
        ("ASAHI_MESA_DEBUG", "precompile"),
        ("ETNA_MESA_DEBUG", "shaderdb"),
        ("FD_MESA_DEBUG", "shaderdb"),
        ("LIMA_DEBUG", "precompile"),
        ("PAN_MESA_DEBUG", "precompile"),
        ("R600_DEBUG", "precompile"),
        ("V3D_DEBUG", "precompile"),
        ("VC4_DEBUG", "shaderdb"),
        ("ZINK_DEBUG", "shaderdb"),
    ],
};

pub const FOR_VULKAN: Needs = Needs {
    // Overlays and capture tools load into every Vulkan program, and some change its pipelines.
    defaults: &[("VK_LOADER_LAYERS_DISABLE", "~implicit~")],
    // A shader that comes from a driver's cache takes no time, and a cache that is keyed by less than
    // all of the driver's debugging options gives one side the other's code.
    fixed: &[
        ("MESA_SHADER_CACHE_DISABLE", "true"),
        ("ANV_ENABLE_PIPELINE_CACHE", "false"),
        ("AMD_VK_USE_PIPELINE_CACHE", "false"),
        ("__GL_SHADER_DISK_CACHE", "0"),
    ],
    flags: &[("RADV_DEBUG", "nocache")],
};

/// Zink is a GL driver, whose compiler is that of a Vulkan driver.
pub const FOR_ZINK: Needs = Needs {
    defaults: FOR_GL.defaults,
    fixed: FOR_VULKAN.fixed,
    flags: &[
        ("ZINK_DEBUG", "shaderdb"),
        ("RADV_DEBUG", "nocache"),
        ("VK_LOADER_LAYERS_DISABLE", "~implicit~"),
    ],
};
