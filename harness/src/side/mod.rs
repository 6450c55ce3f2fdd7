//! One side of a comparison: a compiler and its settings, or saved results.

mod environment;
mod identity;
mod libraries;
mod plan;
mod prepare;
mod program;
mod spec;

use shaderstat_corpora::Stage;
use shaderstat_reports::{Provenance, Table};

pub use identity::Identity;
pub use prepare::Workshop;
pub use program::{Program, command_in};
pub use spec::{Setting, Spec};

use crate::digest::Digest;
use crate::runner::Runner;
use crate::worker::protocol::Greeting;
use crate::worker::{Launch, Worker};

/// A side that is ready for shaders.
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
    pub interface: Interface,
    pub provenance: Provenance,
    /// Covers all that shards made on different machines must agree on.
    pub fingerprint: Digest,
    /// Missing if results are not to be cached, or if the compiler's identity is unknown.
    pub cache_key: Option<CacheKey>,
    /// The compiler's variables, which tell two sides apart when nothing else does.
    environment: Digest,
}

pub struct CacheKey {
    /// Covers everything but the shader that could change a result.
    pub digest: Digest,
    pub identity: Identity,
}

pub enum Interface {
    Worker(Server),
    Command(Runner),
}

/// A compiler that speaks the worker protocol.
pub struct Server {
    launch: Launch,
    greeting: Greeting,
}

impl Side {
    pub fn compiler(&self) -> Option<&Compiler> {
        match &self.kind {
            Kind::Compiler(compiler) => Some(compiler),
            Kind::Saved(_) => None,
        }
    }

    pub fn server(&self) -> Option<&Server> {
        match &self.compiler()?.interface {
            Interface::Worker(server) => Some(server),
            Interface::Command(_) => None,
        }
    }

    /// Whether both are one compiler with the same options, however those were given.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let traits = |side: &Self| side.compiler().map(|it| (it.fingerprint, it.environment));
        traits(self).is_some() && traits(self) == traits(other)
    }
}

impl Server {
    pub fn worker(&self) -> Worker<'_> {
        Worker::new(&self.launch, &self.greeting)
    }

    /// The name that the compiler's own rows have for this stage.
    pub fn stage_name(&self, stage: Stage) -> &str {
        let named = self.greeting.stages.get(stage.name());
        named.map_or(stage.name(), String::as_str)
    }
}
