//! Tests of the crate through its public interface. They are one program, so that they link once.

mod fixture;
mod fossil;
mod fossil_damage;
mod glsl;
mod includes;
mod listing;
mod manifests;
mod properties;
mod shader_test;
mod spirv;
mod starter;
mod translation_cache;
mod wgsl;
