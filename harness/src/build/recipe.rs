//! How a compiler is built from a checkout.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use shaderstat_common::system::digest::{self, digest};
use shaderstat_common::system::process::ProcessGroup;
use shaderstat_common::text::printable;

use super::git::{LOCATION_VARIABLES, Repository};
use super::interrupted;
use super::words::{command_in, expand, is_among};

/// Variables that change what a build makes.
const BUILD_VARIABLES: &str = "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH RUSTC RUSTFLAGS \
    RUSTUP_TOOLCHAIN CARGO_BUILD_RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_PROFILE_*";

const BUILTIN_STEP: &str = "cargo install --locked --no-track --path compiler \
    --bin shaderstat-worker --target-dir {build} --root {install}";

const LOG_LINES: usize = 30;

/// A revision that does not build, as opposed to a machine that cannot build.
#[derive(Debug, thiserror::Error)]
#[error("{revision} does not build: {cause}. The end of {}:\n{tail}", log.display())]
pub struct BuildFailed {
    revision: String,
    cause: String,
    log: PathBuf,
    tail: String,
}

/// The commands that build a compiler, and the repository that they work on.
pub struct Recipe {
    pub name: String,
    pub repository: Repository,
    /// Whether the compiler runs from its checkout, which must then be kept for each revision.
    pub keeps_worktree: bool,
    pub steps: Vec<Vec<String>>,
    /// Where the steps run, if not in the checkout.
    pub folder: Option<PathBuf>,
}

impl Recipe {
    /// The built-in compiler's, from the checkout that holds `folder`.
    pub fn builtin(folder: &Path) -> Result<Self> {
        const HINT: &str = "the built-in compiler is built from a git checkout of shaderstat. Run \
            this inside one, or choose another with --set compiler=NAME";
        let repository = Repository::holding(folder).context(HINT)?;
        ensure!(repository.top.join("compiler/Cargo.toml").is_file(), HINT);
        Ok(Self {
            name: "builtin".to_owned(),
            repository,
            keeps_worktree: false,
            steps: vec![BUILTIN_STEP.split_whitespace().map(str::to_owned).collect()],
            folder: None,
        })
    }

    /// Whether what it builds comes from the checkout of a revision. If not, it comes from the user's
    /// files, ignored ones included.
    pub(super) fn uses_worktree(&self) -> bool {
        let is_named = self.steps.iter().flatten().any(|word| word.contains("{worktree}"));
        is_named || self.keeps_worktree || self.folder.is_none()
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

    /// The name of the folder for its builds. It covers all that a build is known to depend on,
    /// the revision aside, scripts beside the configuration included.
    pub(super) fn folder_name(&self) -> String {
        let mut variables: Vec<_> = std::env::vars_os().collect();
        variables.retain(|(name, _)| is_among(name, BUILD_VARIABLES));
        variables.sort();
        let words = self.steps.iter().flatten();
        let scripts: Vec<_> = words
            .filter_map(|word| Some(self.folder.as_ref()?.join(word)))
            .filter(|path| path.is_file())
            .map(|path| digest::of_file(&path).ok())
            .collect();
        let how = (&self.steps, &self.folder, self.keeps_worktree);
        let all = format!("{:?}", (&self.repository.top, how, variables, scripts));
        let name = self.name.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        format!("{name:.40}-{:.16}", digest::short(digest([all])))
    }

    /// Runs the steps on what is checked out in `workspace`.
    pub(super) fn run(
        &self,
        workspace: &Path,
        install: &Path,
        revision: &str,
        log: &Path,
    ) -> Result<()> {
        let (worktree, build) = (workspace.join("worktree"), workspace.join("build"));
        fs::create_dir_all(&build)?;
        fs::create_dir_all(install)?;
        let values: [(&str, &OsStr); 3] = [
            ("{worktree}", worktree.as_ref()),
            ("{build}", build.as_ref()),
            ("{install}", install.as_ref()),
        ];
        let mut file = File::create(log)?;
        for step in &self.steps {
            let words: Vec<_> = step.iter().map(|word| expand(word, &values)).collect();
            writeln!(file, "$ {}", shell_words::join(words.iter().map(|w| w.to_string_lossy())))?;
            let mut command = command_in(self.folder.as_ref().unwrap_or(&worktree), &words[0]);
            command.args(&words[1..]).stdin(Stdio::null());
            command.stdout(file.try_clone()?).stderr(file.try_clone()?);
            // The cache may be inside the user's checkout, which the build must not take for its own.
            command.env("GIT_CEILING_DIRECTORIES", workspace);
            for name in LOCATION_VARIABLES {
                command.env_remove(name);
            }
            // Without this, make keeps what a failed command half wrote, and next takes it for built.
            let mut make_flags = std::env::var_os("GNUMAKEFLAGS").unwrap_or_default();
            make_flags.push(" --eval=.DELETE_ON_ERROR:");
            command.env("GNUMAKEFLAGS", make_flags);
            let group = ProcessGroup::new()?;
            interrupted::step_starts(workspace)?;
            let ended = group.spawn(&mut command).and_then(|mut child| child.wait());
            if !ended.as_ref().is_ok_and(|status| status.code().is_none()) {
                interrupted::step_has_exited(workspace)?;
            }
            let cause = match ended {
                Ok(status) if status.success() => continue,
                Ok(status) => format!("`{}` ended with {status}", step[0]),
                // A script of the repository may be missing from only some revisions.
                Err(cause) if step[0].contains('{') => format!("cannot run `{}`: {cause}", step[0]),
                Err(cause) => Err(cause).with_context(|| format!("cannot run `{}`", step[0]))?,
            };
            let (revision, tail, log) = (revision.to_owned(), tail(log)?, log.to_owned());
            return Err(BuildFailed { revision, cause, log, tail }.into());
        }
        Ok(())
    }
}

fn tail(log: &Path) -> Result<String> {
    let (mut file, mut bytes) = (File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(16 << 10)))?;
    file.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes).replace('\t', "    ");
    let lines: Vec<_> = text.lines().map(|line| format!("  {}", printable(line))).collect();
    Ok(lines[lines.len().saturating_sub(LOG_LINES)..].join("\n"))
}
