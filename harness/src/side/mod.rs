//! One side of a run: saved results, or a compiler. A compiler is a build, an environment and an
//! interface, which its [`definition::Definition`] describes.

pub mod config;
mod definition;
mod driver;
mod environment;
mod identity;
mod libraries;
pub mod mesa;
mod plan;
mod prepare;
mod spec;
pub mod targets;

use std::path::PathBuf;
use std::sync::Arc;

use shaderstat_common::system::digest::Digest;
use shaderstat_reports::{Provenance, Table};

pub use driver::{DEFAULT_GPU, NotInstalled};
pub use identity::Identity;
pub use prepare::SideOptions;
pub use spec::{Setting, Source, Spec};

use crate::backend::Backend;
use crate::build::Install;

/// A side that is ready for jobs.
pub struct Side {
    /// What messages call it. The only side of a run needs no name.
    pub name: Option<String>,
    pub kind: Kind,
}

pub enum Kind {
    Compiler(Box<Compiler>),
    Saved(Box<Table>),
}

/// A compiler that is built, and has accepted its settings.
pub struct Compiler {
    pub backend: Box<dyn Backend>,
    pub provenance: Provenance,
    /// Covers all that shards made on different machines must agree on.
    pub fingerprint: Digest,
    /// Covers all of its variables.
    pub environment: Digest,
    /// Missing if results are not to be cached, or if the compiler's files are not known.
    pub cache_key: Option<CacheKey>,
    /// False for the few drivers that compile but report nothing.
    pub gives_statistics: bool,
    /// Keeps the build from being removed while it is in use.
    pub _install: Option<Arc<Install>>,
}

pub struct CacheKey {
    /// Where results are cached.
    pub folder: PathBuf,
    /// Covers everything but the job that could change a result.
    pub digest: Digest,
    pub identity: Identity,
}

impl Side {
    pub fn compiler(&self) -> Option<&Compiler> {
        match &self.kind {
            Kind::Compiler(compiler) => Some(compiler),
            Kind::Saved(_) => None,
        }
    }

    /// Whether both are one compiler with the same options, however those were given.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let digests = |side: &Self| side.compiler().map(|it| (it.fingerprint, it.environment));
        digests(self).is_some() && digests(self) == digests(other)
    }
}
