//! Tests of the crate through its public interface. They are one program, so that they link once.

mod expansion;
mod fixture;
mod fossil;
mod fossil_damage;
mod fossil_folders;
mod gl_program;
mod glsl;
mod godot;
mod hlsl;
mod includes;
mod layouts;
mod listing;
mod manifests;
mod nothing_vanishes;
mod properties;
mod rules;
mod shader_test;
mod spirv;
mod starter;
mod translation_cache;
mod unread;
mod validity;
mod wgsl;
