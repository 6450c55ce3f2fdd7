//! What two or more of shaderstat's crates must agree on. It may change in any release.
#![expect(missing_docs, reason = "this is no public interface")]

pub mod gl_program;
#[cfg(feature = "glob")]
pub mod glob;
pub mod module;
#[cfg(feature = "json")]
pub mod pipeline;
#[cfg(feature = "worker")]
pub mod protocol;
pub mod row;
pub mod secret;
mod stage;
#[cfg(feature = "system")]
pub mod system;
#[cfg(feature = "terminal")]
pub mod terminal;
pub mod text;
pub mod unread;
#[cfg(feature = "toml")]
pub mod versioned;
#[cfg(feature = "worker")]
pub mod worker;

pub use stage::Stage;
