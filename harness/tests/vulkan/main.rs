//! `compiler=vulkan`. Tests that need a driver use RADV, which compiles without a GPU.

mod archive;
mod fixture;
mod layouts;
mod replay;
mod traps;
mod usage;
