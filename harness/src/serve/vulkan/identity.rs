//! The files that decide what a driver makes of a shader, for the result cache.
//!
//! They can be listed only for a driver whose source is open to be read, and are listed only for
//! RADV. Its version would not do: a developer's builds all have the same one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// What this process has read or may read, once RADV has made a device in it.
pub fn files_of_radv() -> Option<BTreeSet<PathBuf>> {
    let maps = fs::read_to_string("/proc/self/maps").ok()?;
    let mut files = libraries(&maps, &fs::read_link("/proc/self/exe").ok()?)?;
    files.extend(configuration(&files).into_iter().filter(|file| file.is_file()));
    // The greeting is JSON, which cannot hold every path.
    files.iter().all(|file| file.to_str().is_some()).then_some(files)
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

/// Every file from which RADV may read options. Some `drirc` files are under the prefix that it
/// was built for, which is looked for above the driver.
fn configuration(libraries: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
    let is_driver = |library: &&PathBuf| library.to_string_lossy().contains("vulkan_radeon");
    let prefixes = libraries
        .iter()
        .filter(is_driver)
        .flat_map(|driver| driver.ancestors())
        .chain(["/usr", "/usr/local"].map(Path::new));
    let mut files = BTreeSet::new();
    let mut folders = Vec::from_iter(env::var_os("DRIRC_CONFIGDIR").map(PathBuf::from));
    for prefix in prefixes {
        files.insert(prefix.join("etc/drirc"));
        folders.push(prefix.join("share/drirc.d"));
    }
    files.extend(env::var_os("HOME").map(|home| Path::new(&home).join(".drirc")));
    files.extend(env::var_os("RADV_FORCE_VRS_CONFIG_FILE").map(PathBuf::from));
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
