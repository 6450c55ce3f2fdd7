//! One side of an experiment on one platform: from the user's settings, through a [`SideSpec`], to
//! a [`Side`] that is ready for jobs.

mod config;
mod corpus;
mod defaults;
mod definition;
mod driver;
mod environment;
mod files;
mod identity;
mod libraries;
pub mod mesa;
mod needs;
mod prepare;
mod program;
mod settings;
mod spec;
mod targets;
mod translator;

use std::sync::Arc;

use shaderstat_build::Install;
use shaderstat_corpora::Corpus;
use shaderstat_reports::Table;

pub use config::Config;
pub use corpus::{CorpusSpec, NotAtRevision, OpenCorpus};
pub use driver::DEFAULT_GPU;
pub use environment::{add_to_list, inherited, is_of_drivers};
pub use files::FileSet;
pub use identity::SideIdentity;
pub use prepare::Launcher;
pub use program::{Probe, Sight};
pub use settings::{Setting, Settings};
pub use spec::{CompilerSpec, SideSpec, Source, TAKES_NO_SPIRV};

use crate::backend::Backend;

/// A side that is ready for jobs.
pub struct Side {
    /// What messages call it. The only side of a run needs no name.
    pub name: Option<String>,
    pub kind: Kind,
}

pub enum Kind {
    Compiled(Arc<Corpus>, Box<Compiler>),
    Saved(Box<Table>),
    /// Why its compiler does not start, although that of the platform's first side does.
    Broken(String),
}

/// A compiler that is built, and has accepted its settings.
pub struct Compiler {
    pub backend: Box<dyn Backend>,
    pub identity: SideIdentity,
    /// False for the few drivers that compile but report nothing.
    pub gives_statistics: bool,
    /// Keeps the build from being removed while it is in use.
    pub _install: Option<Arc<Install>>,
}

impl Side {
    pub fn compiler(&self) -> Option<&Compiler> {
        match &self.kind {
            Kind::Compiled(_, compiler) => Some(compiler),
            _ => None,
        }
    }

    pub fn corpus(&self) -> Option<&Arc<Corpus>> {
        match &self.kind {
            Kind::Compiled(corpus, _) => Some(corpus),
            _ => None,
        }
    }

    /// Whether both are one corpus, and one compiler with the same options, however those were given.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let both = self.compiler().zip(other.compiler());
        both.is_some_and(|(ours, theirs)| ours.identity.is_same_as(&theirs.identity))
            && self.corpus().map(Arc::as_ptr) == other.corpus().map(Arc::as_ptr)
    }
}
