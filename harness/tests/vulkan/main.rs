//! `compiler=vulkan`. Tests that need a driver use RADV, which compiles without a GPU.

mod fixture;
mod layouts;
mod traps;
mod usage;
