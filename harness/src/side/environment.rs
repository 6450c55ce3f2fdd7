//! The environment of a compiler's process.

use std::collections::BTreeMap;
use std::ffi::OsString;

use shaderstat_common::system::digest::{Digest, digest};

use crate::build::words::is_among;

/// These differ between two terminals or two CI jobs.
const SESSION_VARIABLES: &str = "_ OLDPWD PWD SHLVL COLUMNS LINES HOSTNAME WINDOWID STY TMUX* \
    TERM_* VSCODE_* KITTY_* WEZTERM_* ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* SSH_* XDG_SESSION_* \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID CI_* GITLAB_* GITHUB_* RUNNER_* ACTIONS_* \
    SLURM_* SLURMD_*";

/// These choose a GPU or change its code in Mesa's drivers.
const DRIVER_VARIABLES: &str = "*_DEBUG *_PERFTEST MESA_* RADV_* INTEL_* *_GPU_ID";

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

/// Drivers need these flags too. Each is added to a list that the user may have started.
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

type Variables = BTreeMap<OsString, OsString>;

/// This process's variables, then Mesa's if `for_mesa`, then the side's `own`. Mesa's lists of flags
/// are added to.
///
/// A compiler that `may_be_cached` is not given the session's variables: in the cache's key they
/// would miss every time, and what is not in the key must not reach the compiler.
pub fn variables(
    own: BTreeMap<&String, OsString>,
    may_be_cached: bool,
    for_mesa: bool,
) -> Variables {
    let mut all: Variables = std::env::vars_os().collect();
    all.retain(|name, _| !may_be_cached || !is_among(name, SESSION_VARIABLES));
    all.extend(
        MESA_SWITCHES.iter().filter(|_| for_mesa).map(|(name, value)| (name.into(), value.into())),
    );
    all.extend(own.into_iter().map(|(name, value)| (name.into(), value)));
    for (name, flag) in MESA_FLAGS.iter().filter(|_| for_mesa) {
        let list = all.entry(name.into()).or_default();
        if !list.to_string_lossy().split(',').any(|old| old == *flag) {
            list.push(if list.is_empty() { "" } else { "," });
            list.push(flag);
        }
    }
    all
}

/// A digest of all variables, and one of those that every machine of a sharded run must agree on.
pub fn digests(variables: &Variables) -> [Digest; 2] {
    ["*", DRIVER_VARIABLES].map(|patterns| {
        let covered = variables.iter().filter(|(name, _)| is_among(name, patterns));
        digest(covered.flat_map(|(name, value)| [name, value].map(|text| text.as_encoded_bytes())))
    })
}
