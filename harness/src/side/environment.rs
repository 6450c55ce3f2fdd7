//! The environment of a compiler's process.

use std::collections::BTreeMap;
use std::ffi::OsString;

use shaderstat_common::glob::Globs;
use shaderstat_common::system::digest::digest;

use super::identity::VariableDigests;
use shaderstat_drivers::mesa::SHIM_SUFFIX;

/// These differ between two terminals or two CI jobs.
const SESSION_VARIABLES: &str = "_ OLDPWD PWD SHLVL COLUMNS LINES HOSTNAME WINDOWID STY TMUX* \
    TERM_* VSCODE_* KITTY_* WEZTERM_* ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* SSH_* XDG_SESSION_* \
    INVOCATION_ID JOURNAL_STREAM SYSTEMD_EXEC_PID CI_* GITLAB_* GITHUB_* RUNNER_* ACTIONS_* \
    SLURM_* SLURMD_*";

/// These choose a GPU or change its code in Mesa's drivers. Those in lower case are driconf options.
const DRIVER_VARIABLES: &str = "*_DEBUG *_PERFTEST *_GPU_ID MESA_* GALLIUM_* LIBGL_* NIR_* ACO_* AGX_* \
    AMD_* AMDGPU_* ANV_* ASAHI_* BIFROST_* ETNA_* FD_* HK_* INTEL_* IR3_* LIMA_* MIDGARD_* NAK_* NOUVEAU_* \
    NV50_* NVK_* PAN_* PANVK_* R600_* RADEON_* RADV_* TU_* V3D_* VC4_* ZINK_* DRI_PRIME VK_LOADER_DRIVERS_* \
    allow_* anv_* disable_* force_* glsl_* intel_* radeonsi_* radv_* tu_* shader_precompile";

/// These would override the driver or the GPU that a target names.
const GPU_VARIABLES: &str = "*_GPU_ID *_FORCE_FAMILY INTEL_STUB_* INTEL_DEVID_OVERRIDE NOUVEAU_CHIPSET \
    ETNA_SHIM_GPU MESA_LOADER_DRIVER_OVERRIDE GALLIUM_DRIVER LIBGL_ALWAYS_SOFTWARE DRI_PRIME";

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
const MESA_FLAGS: [(&str, &str); 9] = [
    ("ASAHI_MESA_DEBUG", "precompile"),
    ("ETNA_MESA_DEBUG", "shaderdb"),
    ("FD_MESA_DEBUG", "shaderdb"),
    ("LIMA_DEBUG", "precompile"),
    ("PAN_MESA_DEBUG", "precompile"),
    ("R600_DEBUG", "precompile"),
    ("V3D_DEBUG", "precompile"),
    ("VC4_DEBUG", "shaderdb"),
    ("ZINK_DEBUG", "shaderdb"),
];

pub type Variables = BTreeMap<OsString, OsString>;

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
    let of_session = Globs::new(SESSION_VARIABLES);
    all.retain(|name, _| !may_be_cached || !of_session.matches(name));
    all.extend(
        MESA_SWITCHES.iter().filter(|_| for_mesa).map(|(name, value)| (name.into(), value.into())),
    );
    all.extend(own.into_iter().map(|(name, value)| (name.into(), value)));
    for (name, flag) in MESA_FLAGS.iter().filter(|_| for_mesa) {
        add_to_list(&mut all, name, ',', flag);
    }
    all
}

pub fn add_to_list(variables: &mut Variables, name: &str, separator: char, item: &str) {
    let list = variables.entry(name.into()).or_default();
    if list.is_empty() {
        list.push(item);
    } else if !list.to_string_lossy().split(separator).any(|old| old == item) {
        list.push(format!("{separator}{item}"));
    }
}

pub fn chooses_gpu(name: &str) -> bool {
    Globs::new(GPU_VARIABLES).matches(name)
}

/// Leaves out the variables that choose a GPU, and any preloaded drm-shim.
pub fn without_choice_of_gpu(variables: &Variables) -> Variables {
    let mut kept = variables.clone();
    let of_gpus = Globs::new(GPU_VARIABLES);
    kept.retain(|name, _| !of_gpus.matches(name));
    let preloaded = kept.remove(&OsString::from("LD_PRELOAD")).unwrap_or_default();
    for library in preloaded.to_string_lossy().split([':', ' ']) {
        if !library.is_empty() && !library.ends_with(SHIM_SUFFIX) {
            add_to_list(&mut kept, "LD_PRELOAD", ':', library);
        }
    }
    kept
}

/// `movable` are the same variables with a placeholder for the folder of their Mesa.
pub fn digests(variables: &Variables, movable: &Variables) -> VariableDigests {
    let [exact, movable, of_drivers] =
        [(variables, "*"), (movable, "*"), (movable, DRIVER_VARIABLES)].map(|(all, patterns)| {
            let patterns = Globs::new(patterns);
            let covered = all.iter().filter(|(name, _)| patterns.matches(name));
            digest(
                covered.flat_map(|(name, value)| [name, value].map(|text| text.as_encoded_bytes())),
            )
            .to_string()
        });
    VariableDigests { exact, movable, of_drivers }
}
