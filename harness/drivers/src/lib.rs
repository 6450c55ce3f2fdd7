//! Workers that compile with an OpenGL or a Vulkan driver. All of shaderstat's `unsafe` is here, and
//! runs only in a worker's own process.
#![expect(missing_docs, reason = "this is no public interface")]

mod capture;
mod crash;
mod gl;
mod listing;
pub mod mesa;
mod problem;
mod variables;
mod vulkan;

pub use crash::report_crashes;
pub use gl::GlWorker;
pub use vulkan::VulkanWorker;

/// Changes with the source of the workers, and with no other part of the program.
pub const IDENTITY: &str = env!("WORKERS_IDENTITY");
