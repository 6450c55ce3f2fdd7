//! The environment of a compiler's process.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::process::Command;

use crate::digest::{Digest, digest};

/// These differ between two terminals or two CI jobs. A name that ends in `*` is a prefix.
const OF_THE_SESSION: &str = "_ OLDPWD PWD SHLVL COLUMNS LINES HOSTNAME WINDOWID STY TMUX* \
    TERM_* VSCODE_* KITTY_* WEZTERM_* ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* SSH_* XDG_SESSION_* \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID CI_* GITLAB_* GITHUB_* RUNNER_* ACTIONS_* \
    SLURM_* SLURMD_*";

/// These choose a GPU or change its code in Mesa's drivers. A `*` stands for any start or end.
const OF_DRIVERS: &str = "*_DEBUG *_PERFTEST MESA_* RADV_* INTEL_* *_GPU_ID";

/// Without these, Mesa's drivers put off compiling until a draw, or print no statistics.
const MESA_SWITCHES: [(&str, &str); 7] = [
    ("GALLIUM_THREAD", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("shader_precompile", "true"),
    ("allow_glsl_120_subset_in_110", "true"),
    ("allow_glsl_builtin_variable_redeclaration", "true"),
    ("allow_glsl_compat_shaders", "true"),
    ("allow_glsl_extension_directive_midshader", "true"),
];

/// Likewise, for the variables that hold a list of flags.
const MESA_FLAGS: [(&str, &str); 8] = [
    ("ASAHI_MESA_DEBUG", "precompile"),
    ("ETNA_MESA_DEBUG", "shaderdb"),
    ("FD_MESA_DEBUG", "shaderdb"),
    ("LIMA_DEBUG", "precompile"),
    ("PAN_MESA_DEBUG", "precompile"),
    ("V3D_DEBUG", "precompile"),
    ("VC4_DEBUG", "shaderdb"),
    ("ZINK_DEBUG", "shaderdb"),
];

/// Every variable that the process has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Environment(BTreeMap<OsString, OsString>);

impl Environment {
    /// This process's variables. For a compiler whose results can be cached, those of the session
    /// are left out: in the key they would miss every time, and what is not in it must not be seen.
    pub fn inherited(for_cache: bool) -> Self {
        let is_kept = |name: &OsStr| !for_cache || !is_among(name, OF_THE_SESSION);
        Self(std::env::vars_os().filter(|(name, _)| is_kept(name)).collect())
    }

    pub fn set(
        &mut self,
        variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>,
    ) {
        for (name, value) in variables {
            self.0.insert(name.as_ref().into(), value.as_ref().into());
        }
    }

    /// Sets what Mesa's drivers need, and then the side's `own` variables. Lists are added to.
    pub fn set_for_mesa(&mut self, own: &BTreeMap<String, OsString>) {
        self.set(MESA_SWITCHES);
        self.set(own);
        for (name, flag) in MESA_FLAGS {
            let list = self.0.entry(name.into()).or_default();
            if !list.to_string_lossy().split(',').any(|old| old == flag) {
                list.push(if list.is_empty() { "" } else { "," });
                list.push(flag);
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&OsString> {
        self.0.get(OsStr::new(name))
    }

    pub fn apply(&self, command: &mut Command) {
        command.env_clear().envs(&self.0);
    }

    pub fn digest(&self) -> Digest {
        self.digest_of(|_| true)
    }

    /// Covers only what must be the same on every machine of a sharded run.
    pub fn digest_for_drivers(&self) -> Digest {
        self.digest_of(|name| is_among(name, OF_DRIVERS))
    }

    fn digest_of(&self, is_covered: impl Fn(&OsStr) -> bool) -> Digest {
        let covered = self.0.iter().filter(|(name, _)| is_covered(name));
        digest(covered.flat_map(|(name, value)| [name, value].map(|text| text.as_encoded_bytes())))
    }
}

fn is_among(name: &OsStr, patterns: &str) -> bool {
    let name = name.to_string_lossy();
    (patterns.split_whitespace()).any(|pattern| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    })
}
