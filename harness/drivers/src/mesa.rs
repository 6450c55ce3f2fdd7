//! What a worker can learn of the Mesa that is loaded in its process.
//!
//! The cache needs the files that decide a driver's code. Its version would not do: a developer's
//! builds all have the same one. Only for Mesa is it known which files those are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Result, ensure};
use shaderstat_common::protocol::Missing;

/// How the file of every drm-shim is named.
pub const SHIM_SUFFIX: &str = "_noop_drm_shim.so";
/// With this, RADV before Mesa 26 offers a device of that family with no GPU and no shim.
const RADV_FAMILY: &str = "RADV_FORCE_FAMILY";

/// Variables whose names end so give a file or folder from which a driver takes options or code.
const PATH_VARIABLE_ENDS: [&str; 5] =
    ["_READ_PATH", "_OVERRIDE_PATH", "_CONFIG_FILE", "_DEBUG_FILE", "_GPU_JSON"];
/// This one names files in a list of its own.
const UNCACHEABLE_VARIABLE: &str = "RADEON_REPLACE_SHADERS";

/// Whether drivers or shims print this line on every start, so that it tells the user nothing.
pub fn is_routine(line: &str) -> bool {
    let starts =
        ["ATTENTION: ", "*** MESA_", "DRM_SHIM: ", "Unknown DRM_IOCTL", "Unknown drm_", "Using GC"];
    let line = line.strip_prefix("MESA: error: ").unwrap_or(line);
    starts.iter().any(|start| line.starts_with(start))
        || line.contains(" is not a conformant Vulkan")
}

fn wants_shim() -> bool {
    env::var("LD_PRELOAD").is_ok_and(|list| list.contains(SHIM_SUFFIX))
}

/// Without its shim, a driver could answer for a real GPU instead.
pub(crate) fn check_shim() -> Result<()> {
    ensure!(
        !wants_shim() || fs::read_to_string("/proc/self/maps")?.contains(SHIM_SUFFIX),
        Missing::Shim
    );
    Ok(())
}

/// ` on Linux 6.12` for a real GPU, where what the kernel offers decides some of a driver's choices.
pub(crate) fn kernel() -> String {
    match fs::read_to_string("/proc/sys/kernel/osrelease") {
        Ok(release) if !wants_shim() && env::var_os(RADV_FAMILY).is_none() => {
            format!(" on Linux {}", release.trim())
        }
        _ => String::new(),
    }
}

/// What this process has read or may read, once a driver of Mesa has started in it.
pub(crate) fn files() -> Option<BTreeSet<PathBuf>> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let mut files = libraries(&maps, &fs::read_link("/proc/self/exe").ok()?)?;
    files.extend(configuration(&files).into_iter().filter(|file| file.is_file()));
    let names_a_path = |name: &str| PATH_VARIABLE_ENDS.iter().any(|end| name.ends_with(end));
    let variables = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(names_a_path));
    files.extend(variables.map(|(_, path)| PathBuf::from(path)).filter(|path| path.exists()));
    // The greeting is JSON, which cannot hold every path.
    let can_be_sent = files.iter().all(|file| file.to_str().is_some());
    (can_be_sent && env::var_os(UNCACHEABLE_VARIABLE).is_none()).then_some(files)
}

/// The files from which code is mapped: the loader, layers, drivers and whatever those link to.
/// There is no answer if one has been replaced since. The harness knows its own `program`.
fn libraries(maps: &str, program: &Path) -> Option<BTreeSet<PathBuf>> {
    let executable = maps
        .lines()
        .filter(|line| line.split(' ').nth(1).is_some_and(|access| access.contains('x')));
    executable
        .filter_map(|line| Some(&line[line.find('/')?..]))
        .filter(|path| Path::new(path) != program)
        .map(|path| (!path.ends_with(" (deleted)")).then(|| path.into()))
        .collect()
}

/// Every file from which a driver may read options. Some `drirc` files are under the prefix that it
/// was built for, which is looked for above the driver.
fn configuration(libraries: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let is_driver = |library: &&PathBuf| {
        ["libvulkan_", "libgallium", "_dri.so"]
            .iter()
            .any(|part| library.to_string_lossy().contains(part))
    };
    let prefixes = libraries
        .iter()
        .filter(is_driver)
        .flat_map(|driver| driver.ancestors())
        .chain(["/usr", "/usr/local"].map(Path::new));
    let mut files = BTreeSet::new();
    let mut folders =
        Vec::from_iter(env::var_os("DRIRC_CONFIGDIR").iter().flat_map(env::split_paths));
    for prefix in prefixes {
        files.insert(prefix.join("etc/drirc"));
        folders.push(prefix.join("share/drirc.d"));
    }
    files.extend(env::var_os("HOME").map(|home| Path::new(&home).join(".drirc")));
    let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    files.extend(entries.map(|entry| entry.path()));
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAPS: &str = "\
5581-5582 r-xp 0001 08:01 11   /bin/shaderstat (deleted)
7f00-7f01 r--p 0000 08:01 12   /usr/lib/locale/locale-archive
7f01-7f02 r-xp 0000 08:01 13   /opt/mesa/lib/libvulkan_radeon.so
7f08-7f09 r-xp 0000 08:01 15   /home/a user/libLLVM.so
7f02-7f03 rw-s 0000 00:05 14   /memfd:allocation (deleted)
7ffc-7ffd r-xp 0000 00:00 0    [vdso]
";

    const PROGRAM: &str = "/bin/shaderstat (deleted)";

    #[test]
    fn what_a_shim_says_of_every_start_is_routine_but_other_errors_are_not() {
        assert!(is_routine("Unknown DRM_IOCTL_V3D_GET_PARAM 13"));
        assert!(is_routine("MESA: error: Unknown DRM_IOCTL_V3D_GET_PARAM 13"));
        assert!(!is_routine("MESA: error: Failed to compile MESA_SHADER_FRAGMENT prog 3/1"));
    }

    #[test]
    fn every_library_counts() {
        let found = libraries(MAPS, Path::new(PROGRAM)).unwrap();
        let expected = ["/home/a user/libLLVM.so", "/opt/mesa/lib/libvulkan_radeon.so"];
        assert_eq!(found, expected.map(PathBuf::from).into());
        assert!(configuration(&found).contains(Path::new("/opt/mesa/etc/drirc")));
    }

    #[test]
    fn a_driver_that_was_rebuilt_after_loading_has_no_identity() {
        let maps = MAPS.replace("radeon.so", "radeon.so (deleted)");
        assert_eq!(libraries(&maps, Path::new(PROGRAM)), None);
    }
}
