//! Which Mesa a `DRIVER:GPU` target is measured on: a checkout, a prefix or the installed one.

mod installed;
mod prefix;
mod shared;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

pub(super) use installed::{check_is_the_systems, forget_other_builds};
pub(super) use prefix::Prefix;
pub use shared::{announce, build_of, share_builds};

use super::Setting;
use super::driver::DriverTarget;
use shaderstat_build::mesa::{Api, Configuration, MesaBuild, Products};
use shaderstat_build::{Install, Method, Recipe, Repository};
use shaderstat_common::system::words::expand_home;
use shaderstat_drivers::mesa::SHIM_SUFFIX;

/// The value of `mesa=` that asks for the system's.
pub const INSTALLED: &str = "installed";
/// How the key of a Meson option starts.
const MESON_KEY: &str = "meson.";

/// The Mesa of one side.
#[derive(Clone)]
pub struct MesaSide {
    pub mesa: Mesa,
    /// The user's own Meson options.
    pub meson: BTreeMap<String, String>,
}

/// Where a driver comes from.
#[derive(Clone)]
pub enum Mesa {
    /// Whichever the loaders find in the user's shell.
    Found,
    /// The system's.
    Installed,
    /// A build that was made and installed by someone else.
    Prefix(PathBuf),
    Checkout(Repository),
}

impl MesaSide {
    /// Whether this is `mesa=` or `meson.NAME=`.
    pub(super) fn takes(setting: &Setting) -> bool {
        setting.key == Setting::MESA || setting.key.starts_with(MESON_KEY)
    }

    /// Takes its settings out of the `options` of a side.
    pub(super) fn new(
        options: &mut Vec<Setting>,
        target: &mut DriverTarget,
        folder: &Path,
    ) -> Result<Self> {
        let given: BTreeMap<_, _> =
            options.extract_if(.., |it| Self::takes(it)).map(|it| (it.key, it.value)).collect();
        let mesa = find(given.get(Setting::MESA).map(String::as_str), folder)?;
        if !matches!(mesa, Mesa::Found | Mesa::Installed) {
            target.driver.package = None;
        }
        let meson = given
            .into_iter()
            .filter_map(|(key, value)| Some((key.strip_prefix(MESON_KEY)?.to_owned(), value)));
        Ok(Self { mesa, meson: meson.collect() })
    }

    /// Where its files are, unless they are the system's. `install` is the build of a checkout.
    pub(super) fn prefix(
        &self,
        install: Option<&Install>,
        target: &DriverTarget,
    ) -> Result<Option<Prefix>> {
        let root = match &self.mesa {
            Mesa::Prefix(root) => Some(root.as_path()),
            _ => install.map(Install::prefix),
        };
        root.map(|root| Prefix::open(root, target)).transpose()
    }

    /// How this target alone is built, if it comes from a checkout.
    pub(super) fn recipe(&self, target: &DriverTarget) -> Result<Option<Recipe>> {
        let Mesa::Checkout(repository) = &self.mesa else { return Ok(None) };
        ensure!(
            !target.driver.meson.is_empty(),
            "the driver {} has no `meson` options, so it cannot be built from {}; add them, or give \
             --set mesa={INSTALLED}",
            target.preset,
            repository.top.display()
        );
        let mut configuration = Configuration::default();
        configuration.set("tools", "drm-shim")?;
        for (name, value) in target.driver.meson.iter().chain(&self.meson) {
            configuration.set(name, value)?;
        }
        let drivers =
            [api(target)].into_iter().chain(target.driver.runs_on.clone().map(Api::Vulkan));
        let products =
            Products { drivers: drivers.collect(), shims: shim(target).into_iter().collect() };
        let method = Method::Mesa(MesaBuild { configuration, products });
        Ok(Some(Recipe { name: "Mesa".to_owned(), repository: repository.clone(), method }))
    }
}

/// What `mesa=` names, or else the checkout that holds `folder`, or else the installed Mesa.
fn find(place: Option<&str>, folder: &Path) -> Result<Mesa> {
    let place = match place {
        None => {
            let top = folder.ancestors().find(|folder| is_source_of_mesa(folder));
            return top.map_or(Ok(Mesa::Found), checkout);
        }
        Some(INSTALLED) => return Ok(Mesa::Installed),
        Some("") => bail!("mesa= needs a checkout, a prefix or `{INSTALLED}`"),
        Some(place) => place,
    };
    let path = expand_home(place.as_ref()).canonicalize();
    let path = path.with_context(|| format!("cannot open mesa={place}"))?;
    if is_source_of_mesa(&path) {
        return checkout(&path);
    }
    ensure!(
        !path.join("build.ninja").exists(),
        "mesa={place} is a build folder; give its checkout, or the prefix that it installs into"
    );
    ensure!(
        !prefix::library_folders(&path).is_empty(),
        "mesa={place} is neither the top of a Mesa checkout nor a prefix with a lib folder"
    );
    Ok(Mesa::Prefix(path))
}

fn api(target: &DriverTarget) -> Api {
    let driver = &target.driver;
    driver.library.clone().map_or_else(|| Api::Gl(driver.name.clone()), Api::Vulkan)
}

/// The file name of the target's shim. A real GPU has none.
fn shim(target: &DriverTarget) -> Option<String> {
    (!target.is_real_gpu()).then(|| format!("lib{}{SHIM_SUFFIX}", target.driver.shim))
}

fn is_source_of_mesa(folder: &Path) -> bool {
    let project = Regex::new(r"(?m)^project\s*\(\s*'mesa'").expect("it is valid");
    let text = fs::read(folder.join("meson.build"));
    text.is_ok_and(|text| project.is_match(&String::from_utf8_lossy(&text)))
}

/// Another repository around Mesa's sources might ignore them, and so never see an edit.
fn checkout(top: &Path) -> Result<Mesa> {
    let advice = || {
        format!(
            "{} holds Mesa's sources, but is not the top of a git checkout. Commit them to a \
             repository there, or give --set mesa={INSTALLED}",
            top.display()
        )
    };
    let repository = Repository::holding(top).with_context(advice)?;
    ensure!(repository.top.canonicalize()? == top, advice());
    Ok(Mesa::Checkout(repository))
}
