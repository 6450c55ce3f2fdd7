//! What two or more of shaderstat's crates must agree on. Other programs should use the items that
//! those crates re-export: the rest may change in any release.
#![expect(missing_docs, reason = "this is no public interface")]

#[cfg(feature = "glob")]
pub mod glob;
pub mod row;
mod stage;
pub mod text;

pub use stage::Stage;
