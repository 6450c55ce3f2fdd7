//! The environment variables that drivers read as they start.

use std::env;
use std::ffi::OsString;

/// A shader that comes from a driver's cache takes no time, and a cache that is keyed by less than
/// all of the driver's debugging options gives one side the other's code.
const CACHES_OFF: [(&str, &str); 4] = [
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("ANV_ENABLE_PIPELINE_CACHE", "false"),
    ("AMD_VK_USE_PIPELINE_CACHE", "false"),
    ("__GL_SHADER_DISK_CACHE", "0"),
];

/// The variables to set, given a way to read those that the user set.
fn additions(existing: impl Fn(&str) -> Option<OsString>) -> Vec<(&'static str, OsString)> {
    let mut variables = Vec::from(CACHES_OFF.map(|(name, value)| (name, value.into())));
    let mut radv_debug = existing("RADV_DEBUG").unwrap_or_default();
    radv_debug.push(if radv_debug.is_empty() { "nocache" } else { ",nocache" });
    variables.push(("RADV_DEBUG", radv_debug));
    // Overlays and capture tools load into every Vulkan program, and some change its pipelines.
    if existing("VK_LOADER_LAYERS_DISABLE").is_none() {
        variables.push(("VK_LOADER_LAYERS_DISABLE", "~implicit~".into()));
    }
    variables
}

/// # Safety
///
/// The process must have no other thread.
#[expect(unsafe_code, reason = "drivers read the environment of this process")]
pub unsafe fn prepare() {
    for (name, value) in additions(|name| env::var_os(name)) {
        // SAFETY: the caller promises that nothing else reads the environment meanwhile.
        unsafe { env::set_var(name, value) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_users_debugging_options_stay() {
        for (set, expected) in [(None, "nocache"), (Some("nongg"), "nongg,nocache")] {
            let added = additions(|_| set.map(OsString::from));
            assert!(added.contains(&("RADV_DEBUG", expected.into())));
        }
    }
}
