//! Pipeline stages, and what each interface calls them.

use std::fmt;

use spirv::ExecutionModel as Model;

/// The place of a shader in a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Fragment,
    Compute,
    Kernel,
    Task,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

/// In the order of [`Stage`]: its name, Mesa's abbreviation, glslang's file extension, its SPIR-V
/// execution model and its bit of `VkShaderStageFlags`.
#[rustfmt::skip]
const STAGES: [(Stage, &str, &str, &str, Model, u32); 15] = [
    (Stage::Vertex, "vertex", "vs", "vert", Model::Vertex, 0x1),
    (Stage::TessellationControl, "tessellation-control", "tcs", "tesc", Model::TessellationControl, 0x2),
    (Stage::TessellationEvaluation, "tessellation-evaluation", "tes", "tese", Model::TessellationEvaluation, 0x4),
    (Stage::Geometry, "geometry", "gs", "geom", Model::Geometry, 0x8),
    (Stage::Fragment, "fragment", "fs", "frag", Model::Fragment, 0x10),
    (Stage::Compute, "compute", "cs", "comp", Model::GLCompute, 0x20),
    (Stage::Kernel, "kernel", "cl", "", Model::Kernel, 0),
    (Stage::Task, "task", "task", "task", Model::TaskEXT, 0x40),
    (Stage::Mesh, "mesh", "mesh", "mesh", Model::MeshEXT, 0x80),
    (Stage::RayGeneration, "ray-generation", "rgen", "rgen", Model::RayGenerationKHR, 0x100),
    (Stage::Intersection, "intersection", "rint", "rint", Model::IntersectionKHR, 0x1000),
    (Stage::AnyHit, "any-hit", "rahit", "rahit", Model::AnyHitKHR, 0x200),
    (Stage::ClosestHit, "closest-hit", "rchit", "rchit", Model::ClosestHitKHR, 0x400),
    (Stage::Miss, "miss", "rmiss", "rmiss", Model::MissKHR, 0x800),
    (Stage::Callable, "callable", "rcall", "rcall", Model::CallableKHR, 0x2000),
];

impl Stage {
    /// The name that the worker protocol uses, such as `tessellation-control`.
    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    /// The first stage that passes a test.
    pub fn find(test: impl Fn(Self) -> bool) -> Option<Self> {
        STAGES.iter().map(|row| row.0).find(|&stage| test(stage))
    }

    pub fn abbreviation(self) -> &'static str {
        STAGES[self as usize].2
    }

    /// Empty for a kernel, which GLSL does not have.
    pub fn glslang_extension(self) -> &'static str {
        STAGES[self as usize].3
    }

    pub fn execution_model(self) -> Model {
        STAGES[self as usize].4
    }

    /// Zero for a kernel, which Vulkan does not have.
    pub fn vulkan_flag(self) -> u32 {
        STAGES[self as usize].5
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
