//! How a compiler is built from a checkout.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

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

/// What the usual compilers say of their versions. After an upgrade, no kept build equals a fresh one.
static TOOLCHAIN: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let version = |(variable, usual): (&str, &str)| {
        let words = std::env::var(variable).unwrap_or(usual.to_owned());
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", &format!("{words} --version")])
            .output()
            .map(|it| it.stdout)
            .unwrap_or_default()
    };
    [("CC", "cc"), ("CXX", "c++"), ("RUSTC", "rustc")].map(version).into()
});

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
        self.check_uses_worktree()?;
        self.repository.commit(name).map(drop)
    }

    pub(super) fn check_uses_worktree(&self) -> Result<()> {
        ensure!(
            self.uses_worktree(),
            "the `build` of {} never uses {{worktree}}, so it would build your current files for every \
             revision. Give its steps the revision's files, as in \
             [\"make\", \"-C\", \"{{worktree}}\"]",
            self.name
        );
        Ok(())
    }

    /// The folder for its builds. Its name covers all that a build is known to depend on, the
    /// revision aside, scripts beside the configuration included.
    pub(super) fn workspace(&self, builds: &Path) -> PathBuf {
        let mut variables: Vec<_> = std::env::vars_os().collect();
        let known = Globs::new(BUILD_VARIABLES);
        variables.retain(|(name, _)| known.matches(name));
        variables.sort();
        let (top, variables) = (&self.repository.top, (variables, &*TOOLCHAIN));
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

    /// The folder that has a tree's build, or is to get it. A build of Mesa with more drivers will do.
    pub(super) fn install_folder(&self, installs: &Path, tree: &str) -> PathBuf {
        let kept = if let Method::Mesa(mesa) = &self.method {
            mesa.products.kept_in(installs, tree)
        } else {
            None
        };
        kept.unwrap_or_else(|| installs.join(format!("{tree}{}", self.install_suffix())))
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
            Method::Commands(commands) => commands.run(self, folders, log),
            Method::Mesa(mesa) => mesa.run(&self.repository.top, folders, log),
        }
    }
}

impl Commands {
    /// A step that runs among the user's files would build those. So a path into the repository
    /// stands for the revision's copy, where there is one.
    fn run(&self, recipe: &Recipe, folders: &Folders, log: &mut BuildLog) -> Result<()> {
        let copy_of = |path: &Path| {
            let copy = folders
                .worktree
                .join(path.canonicalize().ok()?.strip_prefix(&recipe.repository.top).ok()?);
            (recipe.uses_worktree() && copy.exists()).then_some(copy)
        };
        let users = self.folder.as_ref().unwrap_or(&folders.worktree);
        let folder = copy_of(users).unwrap_or(users.clone());
        let place = |word: OsString| {
            let path = users.join(&word);
            let is_path =
                path.is_file() || (word.as_encoded_bytes().contains(&b'/') && path.exists());
            match copy_of(&path).filter(|_| is_path) {
                Some(copy) if copy != folder.join(&word) => copy.into(),
                None if is_path && folder != *users => path.into(),
                _ => word,
            }
        };
        let values: [(&str, &OsStr); 3] = [
            ("{worktree}", folders.worktree.as_ref()),
            ("{build}", folders.build.as_ref()),
            ("{install}", folders.install.as_ref()),
        ];
        for step in &self.steps {
            let words: Vec<_> = step.iter().map(|word| place(expand(word, &values))).collect();
            let mut command = command_in(&folder, &words[0]);
            match log.run(command.args(&words[1..])) {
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
