//! This program as a child of itself: a worker for one of its own compilers, or a translator.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, LineWriter};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use shaderstat_common::worker;
use shaderstat_drivers::{GlWorker, VulkanWorker};

/// The hidden command that makes this program a worker.
pub const WORKER_COMMAND: &str = "worker";
/// The hidden command that makes it translate one WGSL shader. Source that overflows naga's stack or
/// memory then costs only its own row.
pub const TRANSLATE_COMMAND: &str = "translate";

/// The built-in compiler's worker, which tests replace.
pub type ServeBuiltin = fn(BufReader<File>, LineWriter<File>) -> io::Result<()>;

/// A worker that is part of this program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum OwnWorker {
    Builtin,
    Vulkan,
    Gl,
}

impl OwnWorker {
    /// The program and arguments that start it.
    pub fn words(self) -> io::Result<Vec<OsString>> {
        let name = format!("{self:?}").to_lowercase();
        Ok(vec![this_program()?.into(), WORKER_COMMAND.into(), name.into()])
    }

    /// Serves the harness on standard input and output. With a file of `jobs`, it answers those on
    /// standard error instead, and leaves its crashes to a debugger.
    pub fn serve(self, builtin: ServeBuiltin, jobs: Option<&Path>) -> io::Result<()> {
        // Otherwise `top` would show it as `exe`.
        #[cfg(target_os = "linux")]
        rustix::thread::set_name(c"shaderstat")?;
        let (input, output) = match jobs {
            Some(path) => (File::open(path)?, io::stderr().as_fd().try_clone_to_owned()?.into()),
            None => (io::stdin().as_fd().try_clone_to_owned()?.into(), worker::take_stdout()?),
        };
        if jobs.is_none() && self != Self::Builtin {
            shaderstat_drivers::report_crashes();
        }
        let (input, output) = (BufReader::with_capacity(1 << 16, input), LineWriter::new(output));
        match self {
            Self::Builtin => builtin(input, output),
            Self::Vulkan => worker::serve::<VulkanWorker>(input, output),
            Self::Gl => worker::serve::<GlWorker>(input, output),
        }
    }
}

/// On Linux this leads to the running program even after a rebuild has replaced its file, so a
/// worker that starts late is the same compiler as the first.
pub fn this_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The options for a corpus whose shaders will be loaded.
pub fn corpus_options() -> io::Result<shaderstat_corpora::Options> {
    let mut options = shaderstat_corpora::Options::default();
    options.helper = vec![this_program()?.into(), TRANSLATE_COMMAND.into()];
    Ok(options)
}
