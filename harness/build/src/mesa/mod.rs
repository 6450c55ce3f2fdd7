//! Builds some of Mesa's drivers with Meson and Ninja. `docs/mesa.md` describes it for users.

mod advice;
mod configuration;
mod declared;
mod products;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::system::write_atomically;

pub use configuration::Configuration;
pub use products::{Api, Products};

use super::log::BuildLog;
use super::{Folders, remove_folder};
use crate::checkout::Change;
use declared::DeclaredOptions;
use shaderstat_common::terminal;

/// The file of a build folder that says how Meson configured it.
const SETUP_FILE: &str = "shaderstat-setup.json";

/// What is wanted of a Mesa checkout.
#[derive(Clone, Debug, Default)]
pub struct MesaBuild {
    pub configuration: Configuration,
    pub products: Products,
}

/// The contents of [`SETUP_FILE`]. One that cannot be read only has Meson run again.
#[derive(PartialEq, Serialize, Deserialize)]
struct Setup {
    version: u32,
    configuration: Configuration,
    arguments: Vec<String>,
}

impl Setup {
    const VERSION: u32 = 1;

    fn read(build: &Path) -> Option<Self> {
        let setup: Self = serde_json::from_slice(&fs::read(build.join(SETUP_FILE)).ok()?).ok()?;
        (setup.version == Self::VERSION).then_some(setup)
    }

    fn write(&self, build: &Path) -> io::Result<()> {
        write_atomically(&build.join(SETUP_FILE), |file| Ok(serde_json::to_writer(file, self)?))
    }

    /// Makes Meson start afresh the next time. The folder keeps its drivers.
    fn outdate(build: &Path) -> io::Result<()> {
        Self::read(build)
            .map_or(Ok(()), |setup| Self { arguments: Vec::new(), ..setup }.write(build))
    }
}

/// Meson keeps the defaults that a project gave at first, so a change to them needs a new setup.
pub(super) fn forget_setup<'a>(
    build: &Path,
    mut descriptions: impl Iterator<Item = &'a Change>,
) -> io::Result<()> {
    let may_set_defaults =
        |it: &Change| it.path.iter().count() == 1 || it.path.starts_with("subprojects");
    if descriptions.any(may_set_defaults) { Setup::outdate(build) } else { Ok(()) }
}

impl MesaBuild {
    /// Makes this build serve the targets of another too.
    pub fn include(&mut self, other: &Self) -> Result<()> {
        self.products.include(&other.products);
        self.configuration.include(&other.configuration)
    }

    /// Chooses among the folders whose names start with `stem`. One that is configured for more
    /// drivers will do, so that a `diff` on one target reuses the build for several.
    pub(super) fn workspace(&self, builds: &Path, stem: &str) -> PathBuf {
        let suitable = |entry: fs::DirEntry| {
            entry.file_name().to_str().filter(|name| name.starts_with(stem))?;
            let found = Setup::read(&entry.path().join("build"))?.configuration;
            found.covers(&self.configuration).then(|| (found.size(), entry.path()))
        };
        let smallest =
            fs::read_dir(builds).into_iter().flatten().flatten().filter_map(suitable).min();
        smallest.map(|(_, folder)| folder).unwrap_or_else(|| {
            let options = digest::short(digest([format!("{:?}", self.configuration)]));
            builds.join(format!("{stem}-{options:.8}"))
        })
    }

    /// The configuration that this build folder has, if that will do, or else the one asked for.
    pub(super) fn configuration_in(&self, build: &Path) -> Configuration {
        let found = Setup::read(build).map(|setup| setup.configuration);
        found
            .filter(|it| it.covers(&self.configuration))
            .unwrap_or_else(|| self.configuration.clone())
    }

    /// Builds what is checked out, and copies the products to the install folder.
    pub(super) fn run(&self, top: &Path, folders: &Folders, log: &mut BuildLog) -> Result<()> {
        for program in ["meson", "ninja"] {
            ensure!(
                which::which(program).is_ok(),
                "building Mesa needs {program}, which is not installed. {}",
                advice::install_dependencies()
            );
        }
        let started = fs::metadata(&folders.install)?.modified()?;
        if let Err(error) = self.configure(top, folders, log) {
            // Every revision would fail alike, so this is no fault of one that `bisect` could skip.
            if advice::lacks_dependency(&log.tail()?) {
                bail!("{error}\n{}", advice::install_dependencies());
            }
            return Err(error);
        }
        // A header that is no longer generated would hide one of its name among the sources.
        let graph = folders.build.join("build.ninja").metadata()?.modified()?;
        if graph >= started {
            log.run(ninja(&folders.build).args(["-t", "cleandead"]))?;
        }
        let files = self.products.find(&folders.build)?.map_err(|missing| {
            log.failure(format!("it makes no {missing} with these Meson options"))
        })?;
        run_ninja(log, ninja(&folders.build).args(files.ninja_targets(&folders.build)))?;
        self.products.list_beside(&folders.install)?;
        files.copy_to(&folders.install)
    }

    /// Leaves Meson's description of the build folder up to date.
    fn configure(&self, top: &Path, folders: &Folders, log: &mut BuildLog) -> Result<()> {
        let Folders { worktree, build, .. } = folders;
        let configuration = self.configuration_in(build);
        let declared = DeclaredOptions::read(worktree)?;
        let setup = Setup {
            version: Setup::VERSION,
            arguments: configuration.arguments(&declared),
            configuration,
        };
        if Setup::read(build).as_ref() == Some(&setup) {
            return log.run(ninja(build).arg("build.ninja"));
        }

        Setup::outdate(build)?;
        // Meson starts afresh without its private folder. Objects whose commands stay are kept.
        remove_folder(&build.join("meson-private"))?;
        let _bar = terminal::spinner("configuring Mesa");
        let mut meson = Command::new("meson");
        meson.arg("setup").arg(build).arg(worktree).args(&setup.arguments);
        log.run(meson.envs(compilers_with_ccache()).envs(debug_flags(top, &setup.configuration)))?;
        Ok(setup.write(build)?)
    }
}

fn ninja(build: &Path) -> Command {
    let mut ninja = Command::new("ninja");
    ninja.arg("-C").arg(build).env("NINJA_STATUS", "[%f/%t] ");
    ninja
}

/// Ninja's lines of progress move a bar and stay out of the log, whose end is then the error.
fn run_ninja(log: &mut BuildLog, ninja: &mut Command) -> Result<()> {
    let bar = terminal::progress_bar(0, "steps of the build");
    log.run_filtered(ninja, |line| {
        let progress = steps_done(line);
        if let Some((done, total)) = progress {
            bar.set_length(total);
            bar.set_position(done);
        }
        progress.is_none()
    })
}

/// The numbers of a line such as `[3/70] Compiling`.
fn steps_done(line: &str) -> Option<(u64, u64)> {
    let (done, total) = line.strip_prefix('[')?.split_once("] ")?.0.split_once('/')?;
    Some((done.parse().ok()?, total.parse().ok()?))
}

/// Adds to the user's flags, so that a debugger finds the sources in their checkout at `top`. The
/// default build has only the debug information that a backtrace needs.
fn debug_flags(top: &Path, configuration: &Configuration) -> [(&'static str, String); 2] {
    let level = if configuration.has_default_build_type() { "-g1" } else { "" };
    let sources = shell_words::quote(&format!("-fdebug-prefix-map=../worktree={}", top.display()))
        .into_owned();
    ["CFLAGS", "CXXFLAGS"]
        .map(|name| (name, format!("{level} {sources} {}", env::var(name).unwrap_or_default())))
}

/// Meson puts ccache before the compilers that it finds, but not before those that `CC` and `CXX` name.
fn compilers_with_ccache() -> Vec<(&'static str, String)> {
    let with_ccache = |name| {
        let compiler = env::var(name).ok().filter(|it| !it.is_empty() && !it.contains("ccache"))?;
        which::which("ccache").is_ok().then(|| (name, format!("ccache {compiler}")))
    };
    ["CC", "CXX"].into_iter().filter_map(with_ccache).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ninja_s_own_lines_are_progress() {
        assert_eq!(steps_done("[3/70] Compiling C object a/b.o\n"), Some((3, 70)));
        for line in ["FAILED: a/b.o", "[a/b] x", "  x = y[1/2] ;", "[1/2]"] {
            assert_eq!(steps_done(line), None, "{line}");
        }
    }
}
