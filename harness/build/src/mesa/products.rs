//! The files of a build of Mesa that a worker loads. Only these are built: `meson install` would
//! first build every tool and every other shim.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::configuration::PREFIX;
use shaderstat_common::glob::Globs;

/// Meson's table from each file that it would install to the place of that file.
const INSTALL_TABLE: &str = "meson-info/intro-installed.json";

/// The file beside an install that lists its [`Products`].
const LIST: &str = "products.json";

/// An OpenGL driver cannot start without one of each of these.
const GL_LIBRARIES: [&str; 3] = ["libgallium*.so", "libEGL.so.*", "libgbm.so.*"];
/// Only some releases have these.
const OPTIONAL_GL_LIBRARIES: &str = "libglapi.so.* dri_gbm.so";
/// A build makes these if `allow-fallback-for` lets it, because the system's are too old.
const FALLBACK_LIBRARIES: &str = "libdrm*.so.*";
/// Before Mesa 24.2, this holds every OpenGL driver, and is opened under the name of each.
const MEGADRIVER: &str = "libgallium_dri.so";
/// Drivers read their workarounds for applications here.
const SETTINGS_FOLDER: &str = "share/drirc.d";

/// How a worker finds a driver.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Api {
    /// By this name, in the library that holds all OpenGL drivers.
    Gl(String),
    /// In the library of this name.
    Vulkan(String),
}

/// The drivers that are wanted, and the file names of their shims.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Products {
    pub drivers: BTreeSet<Api>,
    pub shims: BTreeSet<String>,
}

/// Where a configured build has its [`Products`].
pub(super) struct Files {
    /// Each place in the install folder, and the file that goes there.
    copies: BTreeMap<PathBuf, PathBuf>,
    gl_drivers: Vec<String>,
}

impl Products {
    pub(super) fn include(&mut self, other: &Self) {
        self.drivers.extend(other.drivers.iter().cloned());
        self.shims.extend(other.shims.iter().cloned());
    }

    pub(super) fn list_beside(&self, install: &Path) -> Result<()> {
        Ok(fs::write(install.with_file_name(LIST), serde_json::to_vec(self)?)?)
    }

    /// The folder of a finished build of this tree that has all of them.
    pub(crate) fn kept_in(&self, installs: &Path, tree: &str) -> Option<PathBuf> {
        let has_all = |folder: &PathBuf| {
            let kept = fs::read(folder.join(LIST))
                .ok()
                .and_then(|list| serde_json::from_slice::<Self>(&list).ok());
            kept.is_some_and(|kept| {
                self.drivers.is_subset(&kept.drivers) && self.shims.is_subset(&kept.shims)
            })
        };
        let entries = fs::read_dir(installs).ok()?.flatten();
        let folders = entries
            .filter(|it| it.file_name().to_string_lossy().starts_with(tree))
            .map(|it| it.path());
        folders.filter(|folder| crate::install::last_used(folder).is_some()).filter(has_all).min()
    }

    /// Asks Meson for the files. The inner error names one that this revision does not make.
    pub(super) fn find(&self, build: &Path) -> Result<Result<Files, String>> {
        let path = build.join(INSTALL_TABLE);
        let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
        let table: BTreeMap<PathBuf, PathBuf> =
            read().with_context(|| format!("cannot read {}", path.display()))?;

        let mut required: Vec<&str> = self.shims.iter().map(String::as_str).collect();
        let (mut optional, mut gl_drivers) = ("", Vec::new());
        for driver in &self.drivers {
            match driver {
                Api::Vulkan(library) => required.push(library),
                Api::Gl(name) => {
                    required.extend(GL_LIBRARIES);
                    optional = OPTIONAL_GL_LIBRARIES;
                    gl_drivers.push(name.clone());
                }
            }
        }
        let wanted = Globs::new(&format!("{} {optional} {FALLBACK_LIBRARIES}", required.join(" ")));
        let mut copies = BTreeMap::new();
        // The table gives a link by its bare name.
        for (file, place) in table.into_iter().filter(|(file, _)| file.is_absolute()) {
            if let Ok(place) = place.strip_prefix(PREFIX)
                && (place.starts_with(SETTINGS_FOLDER) || wanted.matches_name_of(place))
            {
                copies.insert(place.to_owned(), file);
            }
        }
        let is_made = |name: Globs| copies.keys().any(|place| name.matches_name_of(place));
        let missing = required.iter().find(|name| !is_made(Globs::new(name)));
        Ok(missing.map_or(Ok(Files { copies, gl_drivers }), |name| Err((*name).to_owned())))
    }
}

impl Files {
    pub fn ninja_targets(&self, build: &Path) -> Vec<&Path> {
        let build = build.canonicalize().unwrap_or_else(|_| build.to_owned());
        self.copies.values().filter_map(|file| file.strip_prefix(&build).ok()).collect()
    }

    /// Copies them, since a linker may rewrite a file in place, and adds the names that loaders ask for.
    pub fn copy_to(&self, install: &Path) -> Result<()> {
        for (place, file) in &self.copies {
            let copy = install.join(place);
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            let aliases = match name == MEGADRIVER {
                true => self.gl_drivers.iter().map(|driver| format!("{driver}_dri.so")).collect(),
                false => Vec::from_iter(soname(&name)),
            };
            let write = || {
                fs::create_dir_all(copy.parent().unwrap_or(install))?;
                fs::copy(file, &copy)?;
                aliases.iter().try_for_each(|alias| symlink(&*name, copy.with_file_name(alias)))
            };
            write()
                .with_context(|| format!("cannot copy {} to {}", file.display(), copy.display()))?;
        }
        Ok(())
    }
}

/// `libEGL.so.1` for `libEGL.so.1.0.0`.
fn soname(name: &str) -> Option<String> {
    let (stem, version) = name.split_once(".so.")?;
    Some(format!("{stem}.so.{}", version.split_once('.')?.0))
}
