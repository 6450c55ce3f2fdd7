//! The environment of a compiler's process, and what results record of it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use shaderstat_common::glob::Globs;
use shaderstat_common::secret::{self, Secrets};
use shaderstat_common::system::digest::digest;
use shaderstat_drivers::mesa::SHIM_SUFFIX;

use super::identity::VariableDigests;
use super::needs::Needs;

/// These differ between two terminals or two CI jobs.
static OF_SESSION: LazyLock<Globs> = LazyLock::new(|| {
    Globs::new(
        "_ OLDPWD PWD SHLVL COLUMNS LINES HOSTNAME WINDOWID STY TMUX* TERM_* VSCODE_* KITTY_* WEZTERM_* \
     ALACRITTY_* KONSOLE_* GNOME_TERMINAL_* SSH_* XDG_SESSION_* INVOCATION_ID JOURNAL_STREAM \
     SYSTEMD_EXEC_PID CI_* GITLAB_* GITHUB_* RUNNER_* ACTIONS_* SLURM_* SLURMD_*",
    )
});

/// These choose a GPU or change its code in Mesa's drivers. The ones in lower case are driconf options.
/// They stand for what a compiler reads if it cannot say.
static OF_DRIVERS: LazyLock<Globs> = LazyLock::new(|| {
    Globs::new(
        "*_DEBUG *_PERFTEST *_GPU_ID MESA_* GALLIUM_* LIBGL_* NIR_* ACO_* AGX_* AMD_* AMDGPU_* ANV_* ASAHI_* \
     BIFROST_* ETNA_* FD_* HK_* INTEL_* IR3_* LIMA_* MIDGARD_* NAK_* NOUVEAU_* NV50_* NVK_* PAN_* PANVK_* PCO_* PVR_* \
     R600_* RADEON_* RADV_* TU_* V3D_* VC4_* ZINK_* DRI_PRIME VK_LOADER_DRIVERS_* DRIRC_CONFIGDIR allow_* \
     anv_* disable_* force_* glsl_* intel_* radeonsi_* radv_* tu_* vk_* shader_precompile",
    )
});

/// Drivers read these to find their files and the user's desktop. The files count, and not these.
static OF_PLACES: LazyLock<Globs> = LazyLock::new(|| {
    Globs::new(
        "HOME PATH TMPDIR USER LOGNAME LANG LANGUAGE LC_* TZ TERM NO_COLOR DISPLAY XAUTHORITY WAYLAND_* XDG_* \
     DBUS_* LD_* RUST_* VK_DRIVER_FILES VK_ADD_DRIVER_FILES VK_ICD_FILENAMES VK_*LAYER_PATH VK_LOADER_DEBUG \
     LIBGL_DRIVERS_PATH GBM_BACKENDS_PATH __EGL_* MESA_SHADER_CACHE_* MESA_DISK_CACHE_* MESA_LOG*",
    )
});

/// These would override the driver or the GPU that a target names.
static OF_GPUS: LazyLock<Globs> = LazyLock::new(|| {
    Globs::new(
        "*_GPU_ID FD_CHIP_ID *_FORCE_FAMILY INTEL_STUB_* INTEL_DEVID_OVERRIDE NOUVEAU_CHIPSET ETNA_SHIM_GPU PVR_SHIM_DEVICE_BVNC \
     MESA_LOADER_DRIVER_OVERRIDE GALLIUM_DRIVER LIBGL_ALWAYS_SOFTWARE DRI_PRIME",
    )
});

pub type Variables = BTreeMap<OsString, OsString>;

/// This process's variables.
///
/// A compiler that `may_be_cached` is not given the session's variables: in the cache's key they
/// would miss every time, and what is not in the key must not reach the compiler.
pub fn inherited(may_be_cached: bool) -> Variables {
    std::env::vars_os().filter(|(name, _)| !may_be_cached || !OF_SESSION.matches(name)).collect()
}

/// Adds to `all` what the compiler needs, and the side's `own` variables.
pub fn complete(mut all: Variables, needs: &Needs, own: BTreeMap<&String, OsString>) -> Variables {
    let owned = |&(name, value): &(&str, &str)| (name.into(), value.into());
    all.extend(needs.defaults.iter().map(owned));
    all.extend(own.into_iter().map(|(name, value)| (name.into(), value)));
    all.extend(needs.fixed.iter().map(owned));
    needs.flags.iter().for_each(|(name, flag)| add_to_list(&mut all, name, ',', flag));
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

/// Whether a variable has this value, or is a list with all of its items.
fn holds(variables: &Variables, name: &OsStr, value: &str) -> bool {
    const SEPARATORS: [char; 3] = [',', ':', ' '];
    let Some(list) = variables.get(name).map(|list| list.to_string_lossy()) else { return false };
    value
        .split(SEPARATORS)
        .all(|item| item.is_empty() || list.split(SEPARATORS).any(|it| it == item))
}

/// Refuses an `env.NAME=VALUE` that the compiler would not get.
pub fn check_obeyed(settings: &BTreeMap<String, String>, variables: &Variables) -> Result<()> {
    for (name, value) in settings {
        ensure!(
            holds(variables, name.as_ref(), value),
            "shaderstat has to set {name} for this compiler, so leave out env.{name}"
        );
    }
    Ok(())
}

pub fn chooses_gpu(name: &str) -> bool {
    OF_GPUS.matches(name)
}

/// Whether every shard's fingerprint covers this variable, read or not.
pub fn is_of_drivers(name: &str) -> bool {
    OF_DRIVERS.matches(name)
}

/// Leaves out the variables that choose a GPU, and any preloaded drm-shim.
pub fn without_choice_of_gpu(variables: &Variables) -> Variables {
    let mut kept = variables.clone();
    kept.retain(|name, _| !OF_GPUS.matches(name));
    let preloaded = kept.remove(OsStr::new("LD_PRELOAD")).unwrap_or_default();
    for library in preloaded.to_string_lossy().split([':', ' ']) {
        if !library.is_empty() && !library.ends_with(SHIM_SUFFIX) {
            add_to_list(&mut kept, "LD_PRELOAD", ':', library);
        }
    }
    kept
}

/// The variables of the user's shell that reach the compiler as they are, and could change its code.
/// `is_ours` tells those that a setting or a target gives, whatever the shell says.
pub fn from_shell(
    variables: &Variables,
    needs: &Needs,
    is_ours: impl Fn(&str) -> bool,
) -> BTreeMap<String, String> {
    let is_needed =
        |name: &str| needs.defaults.iter().chain(needs.fixed).any(|(own, _)| *own == name);
    let mut all = BTreeMap::from_iter(as_text(&inherited(false)));
    all.retain(|name, value| {
        holds(variables, name.as_ref(), value)
            && !(is_ours(name) || is_needed(name) || OF_PLACES.matches(name))
    });
    all.iter().map(|(name, value)| (name.clone(), secret::shown(name, value).to_owned())).collect()
}

/// The secrets of this process and of the compiler's.
pub fn secrets(variables: &Variables) -> Secrets {
    Secrets::among(as_text(&inherited(false)).chain(as_text(variables)))
}

fn as_text(variables: &Variables) -> impl Iterator<Item = (String, String)> {
    variables
        .iter()
        .map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into()))
}

/// `movable` are the same variables with a placeholder for the folder of their Mesa.
pub fn digests(variables: &Variables, movable: &Variables) -> VariableDigests {
    let of_all = |all: &Variables| {
        digest(all.iter().flat_map(|(name, value)| [name, value].map(|it| it.as_encoded_bytes())))
    };
    // This one is published, and a hash of a secret lets a guess be confirmed.
    let of_drivers = as_text(movable)
        .filter(|(name, value)| is_of_drivers(name) && !secret::is_secret(name, value));
    let [exact, movable, of_drivers] =
        [of_all(variables), of_all(movable), digest(of_drivers.flat_map(<[_; 2]>::from))]
            .map(|it| it.to_string());
    VariableDigests { exact, movable, of_drivers }
}
