//! How a compiler is built from a checkout.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_common::system::digest::{self, digest};

use super::Folders;
use super::git::Repository;
use super::log::BuildLog;
use super::mesa::MesaBuild;
use shaderstat_common::glob::Globs;
use shaderstat_common::system::words::{command_in, expand};

/// Variables that change what a build makes.
const BUILD_VARIABLES: &str = "CC CXX CC_LD CXX_LD CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH RUSTC \
    RUSTFLAGS RUSTUP_TOOLCHAIN CARGO_BUILD_RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_PROFILE_*";

const BUILTIN_STEP: &str = "cargo install --locked --no-track --path compiler \
    --bin shaderstat-worker --target-dir {build} --root {install}";

/// A way to build a compiler, and the repository that it works on.
#[derive(Clone)]
pub struct Recipe {
    pub name: String,
    pub repository: Repository,
    pub method: Method,
}

#[derive(Clone)]
pub enum Method {
    Commands(Commands),
    Mesa(MesaBuild),
}

/// The `build` of a definition.
#[derive(Clone)]
pub struct Commands {
    pub steps: Vec<Vec<String>>,
    /// Where the steps run, if not in the checkout.
    pub folder: Option<PathBuf>,
    /// Whether the compiler runs from its checkout, which must then be kept for each revision.
    pub keeps_worktree: bool,
}

impl Recipe {
    /// The built-in compiler's, from the checkout that holds `folder`.
    pub fn builtin(folder: &Path) -> Result<Self> {
        const HINT: &str = "the built-in compiler is built from a git checkout of shaderstat. Run \
            this inside one, or choose another with --set compiler=NAME or --target DRIVER:GPU";
        let repository = Repository::holding(folder).context(HINT)?;
        ensure!(repository.top.join("compiler/Cargo.toml").is_file(), HINT);
        let steps = vec![BUILTIN_STEP.split_whitespace().map(str::to_owned).collect()];
        let method = Method::Commands(Commands { steps, folder: None, keeps_worktree: false });
        Ok(Self { name: "builtin".to_owned(), repository, method })
    }

    pub(super) fn keeps_worktree(&self) -> bool {
        matches!(&self.method, Method::Commands(commands) if commands.keeps_worktree)
    }

    /// Whether what it builds comes from the checkout of a revision. If not, it comes from the user's
    /// files, ignored ones included.
    pub(super) fn uses_worktree(&self) -> bool {
        let Method::Commands(commands) = &self.method else { return true };
        let is_named = commands.steps.iter().flatten().any(|word| word.contains("{worktree}"));
        is_named || commands.keeps_worktree || commands.folder.is_none()
    }

    /// Fails unless this names a commit, which the steps would build.
    pub fn check_revision(&self, name: &str) -> Result<()> {
        ensure!(
            self.uses_worktree(),
            "the `build` of {} never uses {{worktree}}, so it would build your current files for every \
             revision. Its steps run beside the configuration; give them the revision's files, as in \
             [\"make\", \"-C\", \"{{worktree}}\"]",
            self.name
        );
        self.repository.commit(name).map(drop)
    }

    /// The folder for its builds. Its name covers all that a build is known to depend on, the
    /// revision aside, scripts beside the configuration included.
    pub(super) fn workspace(&self, builds: &Path) -> PathBuf {
        let mut variables: Vec<_> = std::env::vars_os().collect();
        let known = Globs::new(BUILD_VARIABLES);
        variables.retain(|(name, _)| known.matches(name));
        variables.sort();
        let top = &self.repository.top;
        let name = self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        let named = |all: String| format!("{name:.40}-{:.16}", digest::short(digest([all])));
        match &self.method {
            Method::Mesa(mesa) => mesa.workspace(builds, &named(format!("{:?}", (top, variables)))),
            Method::Commands(Commands { steps, folder, keeps_worktree }) => {
                let scripts: Vec<_> = steps
                    .iter()
                    .flatten()
                    .filter_map(|word| Some(folder.as_ref()?.join(word)))
                    .filter(|path| path.is_file())
                    .map(|path| digest::of_file(&path).ok())
                    .collect();
                let how = (steps, folder, keeps_worktree);
                builds.join(named(format!("{:?}", (top, how, variables, scripts))))
            }
        }
    }

    /// Follows the tree's id in the name of an install. The recipes that share a workspace of Mesa
    /// install different drivers.
    pub(super) fn install_suffix(&self) -> String {
        let Method::Mesa(mesa) = &self.method else { return String::new() };
        format!("-{:.8}", digest::short(digest([format!("{:?}", mesa.products)])))
    }

    /// What `shaderstat cache` calls its workspace, which has this build folder.
    pub(super) fn describe(&self, build: &Path) -> String {
        let about = format!("{} from {}", self.name, self.repository.top.display());
        match &self.method {
            Method::Commands(_) => about,
            Method::Mesa(mesa) => format!("{about}: {}", mesa.configuration_in(build)),
        }
    }

    /// Builds what is checked out.
    pub(super) fn run(&self, folders: &Folders, log: &mut BuildLog) -> Result<()> {
        match &self.method {
            Method::Commands(commands) => commands.run(folders, log),
            Method::Mesa(mesa) => mesa.run(folders, log),
        }
    }
}

impl Commands {
    fn run(&self, folders: &Folders, log: &mut BuildLog) -> Result<()> {
        let values: [(&str, &OsStr); 3] = [
            ("{worktree}", folders.worktree.as_ref()),
            ("{build}", folders.build.as_ref()),
            ("{install}", folders.install.as_ref()),
        ];
        for step in &self.steps {
            let words: Vec<_> = step.iter().map(|word| expand(word, &values)).collect();
            let mut command =
                command_in(self.folder.as_ref().unwrap_or(&folders.worktree), &words[0]);
            // Without this, make keeps what a failed command half wrote, and next takes it for built.
            let mut make_flags = std::env::var_os("GNUMAKEFLAGS").unwrap_or_default();
            make_flags.push(" --eval=.DELETE_ON_ERROR:");
            match log.run(command.args(&words[1..]).env("GNUMAKEFLAGS", make_flags)) {
                // A script of the repository may be missing from only some revisions.
                Err(error) if error.is::<io::Error>() && step[0].contains('{') => {
                    return Err(log.failure(format!("{error:#}")));
                }
                ended => ended?,
            }
        }
        Ok(())
    }
}
