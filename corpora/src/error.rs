//! What can go wrong with a whole corpus, and with one shader of it.

use std::{io, path::PathBuf};

use shaderstat_common::text::printable;

use crate::Stage;

/// The extensions of shader files, for messages.
pub(crate) const EXTENSIONS: &str =
    ".spv, .wgsl, .shader_test, .foz, .hlsl, .glsl, or a stage such as .vert, .frag or .comp";

/// Why a corpus cannot be used at all.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument names nothing.
    #[error("{}: no such file or folder", .0.display())]
    Missing(PathBuf),
    /// An argument cannot be read.
    #[error("{}: {cause}", path.display())]
    Unreadable {
        /// The argument.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// An argument holds no shader.
    #[error("{}: no shaders in it; shader files end in {}", .0.display(), EXTENSIONS)]
    Empty(PathBuf),
    /// An argument holds no shader, but has files that look like shaders.
    #[error("{}: no shaders in it can be compiled; {}", path.display(), notes.join("; "))]
    AllPassedOver {
        /// The argument.
        path: PathBuf,
        /// Which files were passed over, and why.
        notes: Vec<String>,
    },
    /// A `shaderstat-corpus.toml` is wrong.
    #[error("{place}: {reason}")]
    Rules {
        /// The file, and the line if it is known.
        place: String,
        /// What is wrong with it.
        reason: String,
    },
    /// Defines or include folders were given for a corpus that has no use for them.
    #[error("defines and include folders apply to GLSL and HLSL files, and the corpus has none")]
    NoSourceFiles,
    /// A translator was given for files that the corpus does not have.
    #[error("{name} takes files that end in .{}, and the corpus has none", extensions.join(" or ."))]
    NothingToTranslate {
        /// What messages call the translator.
        name: String,
        /// Those of the files that it takes.
        extensions: Vec<String>,
    },
    /// Every file is of a format that [`Options::only_glsl`](crate::Options::only_glsl) leaves out.
    #[error("an OpenGL driver takes only GLSL and .shader_test files, and the corpus has none")]
    NoGlsl,
    /// An argument names a public corpus that is not in the cache.
    #[error("the corpus `{0}` has not been fetched; run `shaderstat corpus fetch {0}`")]
    NotFetched(String),
    /// A fetched corpus must be built again, and its manifest or packages are not in the cache.
    #[error("another release fetched this corpus; run `shaderstat corpus fetch {0}` again")]
    OutOfDate(String),
    /// A manifest is wrong.
    #[error("{}: {reason}", path.display())]
    Manifest {
        /// The manifest.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// A corpus could not be built.
    #[error("cannot fetch {name}: {reason}")]
    Fetch {
        /// The corpus.
        name: String,
        /// What went wrong.
        reason: String,
    },
    /// Two shaders would share a row.
    #[error(
        "two {}shaders are named {name}, from {} and from {}; give each corpus once, and folders different names",
        stage.map_or(String::new(), |stage| format!("{stage} ")), first.display(), second.display()
    )]
    SameName {
        /// The name that they share.
        name: String,
        /// The stage that they share.
        stage: Option<Stage>,
        /// Where the first one is.
        first: PathBuf,
        /// Where the second one is.
        second: PathBuf,
    },
}

/// Whose fault a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// The input is damaged, wrong or past a limit.
    Failed,
    /// The input may be sound, but it cannot be turned into SPIR-V here.
    Unsupported,
    /// The translation took longer than [`Options::time_limit`](crate::Options::time_limit).
    TimedOut,
    /// A translator that the user gave has crashed.
    Crashed,
}

/// Why one shader has no SPIR-V. The rest of the corpus is not affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Problem {
    kind: ProblemKind,
    reason: String,
    is_transient: bool,
}

impl Problem {
    pub(crate) fn failed(reason: impl ToString) -> Self {
        Self {
            kind: ProblemKind::Failed,
            is_transient: false,
            reason: printable(&reason.to_string()).into_owned(),
        }
    }

    pub(crate) fn unsupported(reason: impl ToString) -> Self {
        Self { kind: ProblemKind::Unsupported, ..Self::failed(reason) }
    }

    pub(crate) fn crashed(reason: impl ToString) -> Self {
        Self { kind: ProblemKind::Crashed, ..Self::failed(reason) }
    }

    pub(crate) fn timed_out(reason: impl ToString) -> Self {
        Self { kind: ProblemKind::TimedOut, ..Self::failed(reason) }
    }

    /// Marks a problem of this machine or this run, which the same shader may not have next time.
    pub(crate) fn transient(self) -> Self {
        Self { is_transient: true, ..self }
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.is_transient
    }

    /// Puts the place or the part of the file that is at fault before the reason.
    pub(crate) fn of(&self, part: impl std::fmt::Display) -> Self {
        Self {
            kind: self.kind,
            is_transient: self.is_transient,
            reason: printable(&format!("{part}: {}", self.reason)).into_owned(),
        }
    }

    /// Whether the shader failed, is unsupported or timed out.
    pub fn kind(&self) -> ProblemKind {
        self.kind
    }

    /// The reason, on one line. A fault in source text starts with `FILE:LINE:`.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl From<io::Error> for Problem {
    fn from(cause: io::Error) -> Self {
        Self::failed(format!("cannot be read: {cause}"))
    }
}
