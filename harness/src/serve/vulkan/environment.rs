//! The environment variables that drivers read as they start.

use std::env;
use std::ffi::OsString;

use super::settings::Settings;
use crate::serve::mesa::{RADV_FAMILY, SHIM_SUFFIX};

/// A shader that comes from a driver's cache takes no time, and a cache that is keyed by less than
/// all of the driver's debugging options gives one side the other's code.
const CACHES_OFF: [(&str, &str); 4] = [
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("ANV_ENABLE_PIPELINE_CACHE", "false"),
    ("AMD_VK_USE_PIPELINE_CACHE", "false"),
    ("__GL_SHADER_DISK_CACHE", "0"),
];

/// The variables to set, given a way to read those that the user set.
pub fn additions(
    settings: &Settings,
    existing: impl Fn(&str) -> Option<OsString>,
) -> Vec<(&'static str, OsString)> {
    let mut variables = Vec::from(CACHES_OFF.map(|(name, value)| (name, value.into())));
    let mut radv_debug = existing("RADV_DEBUG").unwrap_or_default();
    radv_debug.push(if radv_debug.is_empty() { "nocache" } else { ",nocache" });
    variables.push(("RADV_DEBUG", radv_debug));
    // Overlays and capture tools load into every Vulkan program, and some change its pipelines.
    if existing("VK_LOADER_LAYERS_DISABLE").is_none() {
        variables.push(("VK_LOADER_LAYERS_DISABLE", "~implicit~".into()));
    }
    // Mesa 26 refuses to start with this variable, and takes the family from its shim.
    let has_shim =
        existing("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains(SHIM_SUFFIX));
    if let Some(family) = settings.family.as_ref().filter(|_| !has_shim) {
        variables.push((RADV_FAMILY, family.into()));
    }
    variables
}

/// # Safety
///
/// The process must have no other thread.
#[expect(unsafe_code, reason = "drivers read the environment of this process")]
pub unsafe fn prepare(settings: &Settings) {
    for (name, value) in additions(settings, |name| env::var_os(name)) {
        // SAFETY: the caller promises that nothing else reads the environment meanwhile.
        unsafe { env::set_var(name, value) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_debugging_options_stay() {
        let settings = Settings::parse(&[]).unwrap();
        for (set, expected) in [(None, "nocache"), (Some("nongg"), "nongg,nocache")] {
            let added = additions(&settings, |_| set.map(OsString::from));
            assert!(added.contains(&("RADV_DEBUG", expected.into())));
        }
    }
}
