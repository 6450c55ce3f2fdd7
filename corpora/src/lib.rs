//! Finds and names shaders, and turns them into SPIR-V.
//!
//! [`Corpus::open`] lists shaders without translating or keeping them. [`Shader::load`] gives one
//! shader's SPIR-V, from any thread, or the [`Problem`] with that one shader.
//!
//! ```
//! use shaderstat_corpora::Corpus;
//!
//! let corpus = Corpus::starter();
//! let shader = &corpus.shaders()[0];
//! let module = shader.load()?;
//! println!("{} {}: {} bytes", shader.name(), module.stage(), module.spirv().len());
//! # Ok::<(), shaderstat_corpora::Problem>(())
//! ```

mod binary;
mod corpus;
mod define;
mod error;
mod fetch;
mod files;
mod formats;
mod glsl;
mod hlsl;
mod listing;
mod module;
mod options;
mod outside;
mod preprocess;
mod recognise;
mod rules;
mod shader;
mod starter;
pub mod tokens;
mod translate;
mod unread;
mod walk;

use shaderstat_common::Stage;

pub use corpus::Corpus;
pub use define::Define;
pub use error::{Error, Problem, ProblemKind};
pub use fetch::{FetchStep, Fetched, Manifest};
pub use formats::{ExpandedSource, Fingerprint, fossil::ArchiveSummary};
pub use module::{ContentHash, Module};
pub use options::{Options, default_cache_folder};
pub use outside::{Launch, OutsideTranslator, Unchanged};
pub use shader::{Partner, Shader};
pub use translate::naga::serve_translation;
use unread::{Unread, UnreadKind};
