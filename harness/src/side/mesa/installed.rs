//! Makes a worker load the system's Mesa, whatever the user's shell points at.

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Result, bail};
use shaderstat_common::glob::Globs;
use shaderstat_common::protocol::Greeting;

use super::prefix::{GL_DRIVERS, VULKAN_DRIVERS, names_in};
use crate::side::environment::{self, Variables};

/// Loaders look for drivers and their options where these say.
const POINTERS: &str = "VK_DRIVER_FILES VK_ADD_DRIVER_FILES VK_ICD_FILENAMES LIBGL_DRIVERS_PATH \
    GBM_BACKENDS_PATH __EGL_VENDOR_LIBRARY_* DRIRC_CONFIGDIR";
/// Where distributions install.
const SYSTEM_FOLDERS: [&str; 6] =
    ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/nix/store", "/gnu/store"];

fn libraries() -> Globs {
    Globs::new(&format!("{GL_DRIVERS} {VULKAN_DRIVERS} libEGL*.so* libgbm.so*"))
}

fn is_the_systems(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
}

/// Takes out what leads to another Mesa. A folder that has only a shim stays.
pub fn forget_other_builds(variables: &mut Variables) -> Result<()> {
    let (pointers, libraries) = (Globs::new(POINTERS), libraries());
    variables.retain(|name, _| !pointers.matches(name));
    if let Some(list) = variables.get_mut(OsStr::new("LD_LIBRARY_PATH")) {
        let is_other = |folder: &Path| {
            !is_the_systems(folder) && names_in(folder).iter().any(|name| libraries.matches(name))
        };
        *list = env::join_paths(env::split_paths(list).filter(|folder| !is_other(folder)))?;
    }
    Ok(())
}

/// Whether the shell would lead to another Mesa.
pub fn shell_points_elsewhere() -> bool {
    let mut cleaned = environment::inherited(false);
    cleaned.remove(OsStr::new("DRIRC_CONFIGDIR"));
    let all = cleaned.clone();
    forget_other_builds(&mut cleaned).is_ok_and(|()| cleaned != all)
}

pub fn check_is_the_systems(greeting: &Greeting) -> Result<()> {
    let libraries = libraries();
    match greeting
        .files
        .iter()
        .find(|file| libraries.matches_name_of(file) && !is_the_systems(file))
    {
        Some(other) => bail!(
            "{} was loaded, and is not of the installed Mesa; check LD_PRELOAD, and the variables of this side",
            other.display()
        ),
        None => Ok(()),
    }
}
