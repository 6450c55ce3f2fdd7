//! Makes a worker load the Mesa in one folder, and proves that it did.
//!
//! A loader that cannot use a library takes the system's without a word. Both sides would then be
//! the same Mesa, and the report would say that nothing changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use shaderstat_common::protocol::Greeting;
use shaderstat_common::system::{create_ignored_folder, write_atomically};

use super::{api, shim};
use crate::backend::worker::DoesNotStart;
use crate::cache::CacheFolder;
use crate::side::driver::DriverTarget;
use crate::side::environment::Variables;
use shaderstat_build::mesa::Api;
use shaderstat_common::glob::Globs;
use shaderstat_drivers::mesa::SHIM_SUFFIX;

/// The libraries that hold the compilers of each interface. Their names differ between releases.
pub(super) const GL_DRIVERS: &str = "libgallium*.so *_dri.so";
pub(super) const VULKAN_DRIVERS: &str = "libvulkan_*.so";

/// An installed build of Mesa, which has the driver of one target.
pub struct Prefix {
    root: PathBuf,
    libraries: PathBuf,
    api: Api,
    /// The Vulkan driver under zink, which must be of this build too.
    runs_on: Option<Box<Self>>,
    /// Whether it has the target's shim. If not, the system's is used.
    has_shim: bool,
}

/// The folders in which distributions put libraries, those of this architecture first.
pub fn library_folders(root: &Path) -> Vec<PathBuf> {
    let ours = Globs::new(&format!("{}-linux-*", env::consts::ARCH));
    let multiarch = names_in(&root.join("lib")).into_iter().filter(|name| ours.matches(name));
    let folders = multiarch.map(|name| root.join("lib").join(name));
    folders.chain(["lib64", "lib"].map(|name| root.join(name))).filter(|it| it.is_dir()).collect()
}

impl Prefix {
    pub fn open(root: &Path, target: &DriverTarget) -> Result<Self> {
        let below = target.driver.runs_on.clone().map(|it| Self::of(root, target, Api::Vulkan(it)));
        Ok(Self {
            runs_on: below.transpose()?.map(Box::new),
            ..Self::of(root, target, api(target))?
        })
    }

    fn of(root: &Path, target: &DriverTarget, api: Api) -> Result<Self> {
        let wanted = match &api {
            Api::Gl(_) => GL_DRIVERS,
            Api::Vulkan(library) => library,
        };
        let libraries = Globs::new(wanted);
        let has_driver = |folder: &PathBuf| {
            let names = [names_in(folder), names_in(&folder.join("dri"))].concat();
            names.iter().any(|name| libraries.matches(name))
        };
        let Some(libraries) = library_folders(root).into_iter().find(has_driver) else {
            let (name, wanted) = (target.name(), wanted.replace(' ', " or "));
            bail!(DoesNotStart {
                message: format!("{name} needs {wanted}, which {} lacks", root.display()),
                is_missing: true
            });
        };
        let has_shim = shim(target).is_some_and(|name| libraries.join(name).exists());
        Ok(Self { root: root.to_owned(), libraries, api, runs_on: None, has_shim })
    }

    /// Points every loader at it.
    pub fn select(&self, variables: &mut Variables) -> Result<()> {
        self.runs_on.iter().try_for_each(|below| below.select(variables))?;
        let Self { root, libraries, .. } = self;
        let others = variables.get(&OsString::from("LD_LIBRARY_PATH")).filter(|it| !it.is_empty());
        let search =
            [libraries.clone()].into_iter().chain(others.into_iter().flat_map(env::split_paths));
        let search = env::join_paths(search).with_context(|| {
            format!("libraries cannot be loaded from {}, whose path has a colon", root.display())
        })?;
        let mut paths = vec![
            ("LD_LIBRARY_PATH", search.into()),
            ("DRIRC_CONFIGDIR", root.join("share/drirc.d")),
        ];
        match &self.api {
            Api::Vulkan(library) => {
                let manifest = vulkan_manifest(library)?;
                paths.extend([
                    ("VK_DRIVER_FILES", manifest.clone()),
                    ("VK_ICD_FILENAMES", manifest),
                ]);
            }
            Api::Gl(_) => {
                let vendors = Some(root.join("share/glvnd/egl_vendor.d")).filter(|it| it.is_dir());
                paths.extend(vendors.map(|folder| ("__EGL_VENDOR_LIBRARY_DIRS", folder)));
                paths.push(("GBM_BACKENDS_PATH", libraries.join("gbm")));
                paths.push(("LIBGL_DRIVERS_PATH", libraries.join("dri")));
            }
        }
        variables.extend(paths.into_iter().map(|(name, path)| (name.into(), path.into())));
        Ok(())
    }

    /// The variables as they would be wherever it was, for keys that depend only on its contents.
    pub fn without_its_path(&self, variables: &Variables) -> Variables {
        let root = self.root.to_string_lossy();
        let replaced = |value: &OsString| match value.to_str() {
            Some(text) => text.replace(&*root, "{mesa}").into(),
            None => value.clone(),
        };
        variables.iter().map(|(name, value)| (name.clone(), replaced(value))).collect()
    }

    /// Fails unless every driver that the worker has mapped, and its shim, are files of this prefix.
    pub fn check_loaded_libraries(&self, greeting: &Greeting) -> Result<()> {
        self.runs_on.iter().try_for_each(|below| below.check_loaded_libraries(greeting))?;
        let root = self.root.display();
        let drivers = if matches!(self.api, Api::Gl(_)) { GL_DRIVERS } else { VULKAN_DRIVERS };
        let mapped = |patterns: &str| {
            let patterns = Globs::new(patterns);
            Vec::from_iter(greeting.files.iter().filter(|file| patterns.matches_name_of(file)))
        };
        let mut files = mapped(drivers);
        ensure!(
            !files.is_empty(),
            "cannot tell that the driver of {root} answered: the worker lists no driver among its files"
        );
        if self.has_shim {
            files.extend(mapped(&format!("*{SHIM_SUFFIX}")));
        }
        let own =
            [self.libraries.clone(), self.libraries.join("dri")].into_iter().flat_map(|folder| {
                names_in(&folder)
                    .into_iter()
                    .filter_map(move |name| folder.join(name).canonicalize().ok())
            });
        let own: Vec<_> = own.collect();
        match files.iter().find(|file| !own.contains(file)) {
            Some(other) => bail!(
                "{} was loaded, and is not of the Mesa in {root}; check LD_PRELOAD, and what `ldd` \
                 says of that Mesa's libraries",
                other.display()
            ),
            None => Ok(()),
        }
    }
}

/// A manifest that has the Vulkan loader look for the library on the library path. Mesa's own may
/// hold the path that it was built for, which is wrong for an artifact that has been moved.
fn vulkan_manifest(library: &str) -> Result<PathBuf> {
    let builds = CacheFolder::Builds.path()?;
    let write = || {
        let driver = library.trim_start_matches("libvulkan_").trim_end_matches(".so");
        let path = create_ignored_folder(&builds)?.join(format!("{driver}_icd.json"));
        let driver = serde_json::json!({ "library_path": library, "api_version": "1.3.0" });
        let manifest = serde_json::json!({ "file_format_version": "1.0.0", "ICD": driver });
        write_atomically(&path, |file| Ok(serde_json::to_writer(file, &manifest)?)).map(|()| path)
    };
    write().with_context(|| format!("cannot write to {}", builds.display()))
}

pub(super) fn names_in(folder: &Path) -> Vec<OsString> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect()
}
