//! The Meson options of a build of Mesa.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::declared::DeclaredOptions;

const GL_DRIVERS: &str = "gallium-drivers";
const VULKAN_DRIVERS: &str = "vulkan-drivers";
const TOOLS: &str = "tools";
/// The options to which each target, and the user, add items.
const LISTS: [&str; 3] = [GL_DRIVERS, VULKAN_DRIVERS, TOOLS];

const BUILD_TYPE: &str = "buildtype";
const DEFAULT_BUILD_TYPE: &str = "debugoptimized";
const NO_ASSERTIONS: &str = "b_ndebug";
/// Without fallbacks, Meson names a library that is missing instead of downloading its source.
const WRAP_MODE: (&str, &str) = ("wrap_mode", "nofallback");
/// Mesa's list of the libraries that it may download, which that mode would overrule.
const FALLBACKS: &str = "allow-fallback-for";

/// Where the products would be installed. Nothing is there, so no path that is compiled into a
/// library leads to the files of another Mesa.
pub const PREFIX: &str = "/nonexistent";
const LAYOUT: [(&str, &str); 3] = [("prefix", PREFIX), ("libdir", "lib"), ("datadir", "share")];

/// Parts of Mesa that compile no shader. Each is turned off in the revisions that have it.
/// `llvm` is left alone: the checkout requires it, and libclc, for the drivers that need them.
const UNUSED: &str = "platforms glx gles1 glvnd video-codecs draw-use-llvm dri-drivers \
    gallium-va gallium-vdpau gallium-xa gallium-omx gallium-xvmc";
/// What the OpenGL worker loads.
const FOR_GL: [&str; 2] = ["egl", "gbm"];

/// The options that targets and the user ask for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Configuration {
    lists: BTreeMap<String, BTreeSet<String>>,
    values: BTreeMap<String, String>,
}

impl Configuration {
    /// Adds to a list of drivers or tools, or replaces the value of any other option.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_part_of_name = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
        ensure!(
            !name.is_empty() && !name.starts_with('-') && name.chars().all(is_part_of_name),
            "`{name}` is no name of a Meson option; write one as in meson.buildtype=debug"
        );
        ensure!(
            LAYOUT.iter().all(|(fixed, _)| *fixed != name),
            "shaderstat chooses where its builds go, so leave out meson.{name}"
        );
        if LISTS.contains(&name) {
            let items = value.split(',').map(str::trim).filter(|item| !item.is_empty());
            self.lists.entry(name.to_owned()).or_default().extend(items.map(str::to_owned));
        } else if (name, value) == (BUILD_TYPE, DEFAULT_BUILD_TYPE) {
            self.values.remove(name);
        } else {
            self.values.insert(name.to_owned(), value.to_owned());
        }
        Ok(())
    }

    /// Makes it a build to time: without assertions, unless the user has chosen.
    pub fn prefer_speed(&mut self) {
        if self.has_default_build_type() && !self.values.contains_key(NO_ASSERTIONS) {
            self.values.insert(BUILD_TYPE.to_owned(), "release".to_owned());
        }
    }

    pub(super) fn has_default_build_type(&self) -> bool {
        !self.values.contains_key(BUILD_TYPE)
    }

    pub fn has_assertions(&self) -> bool {
        match self.values.get(NO_ASSERTIONS).map(String::as_str) {
            Some(choice @ ("true" | "false")) => choice == "false",
            _ => !["release", "plain"].contains(&self.build_type()),
        }
    }

    /// The options that may change what a driver does. The list of the other drivers does not.
    pub fn options(&self) -> BTreeMap<String, String> {
        let mut options = self.values.clone();
        options.insert(BUILD_TYPE.to_owned(), self.build_type().to_owned());
        options.insert(NO_ASSERTIONS.to_owned(), (!self.has_assertions()).to_string());
        options
    }

    pub fn build_type(&self) -> &str {
        self.values.get(BUILD_TYPE).map_or(DEFAULT_BUILD_TYPE, String::as_str)
    }

    pub(super) fn include(&mut self, other: &Self) -> Result<()> {
        for (name, items) in &other.lists {
            self.lists.entry(name.clone()).or_default().extend(items.iter().cloned());
        }
        for (name, value) in &other.values {
            let own = self.values.entry(name.clone()).or_insert_with(|| value.clone());
            ensure!(own == value, "one build cannot have both {name}={own} and {name}={value}");
        }
        Ok(())
    }

    /// Whether it differs from `other` only by having more drivers and tools.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let has_all =
            |name: &&str| other.list(name).all(|item| self.list(name).any(|it| it == item));
        self.values == other.values && LISTS.iter().all(has_all)
    }

    /// The number of its drivers and tools.
    pub(super) fn size(&self) -> usize {
        self.lists.values().map(BTreeSet::len).sum()
    }

    /// The arguments of `meson setup` for a revision that declares these options.
    pub(super) fn arguments(&self, declared: &DeclaredOptions) -> Vec<String> {
        let has_gl = self.list(GL_DRIVERS).next().is_some();
        let unused = UNUSED.split_whitespace().map(|name| (name, false));
        let switches = unused.chain(FOR_GL.map(|name| (name, has_gl)));
        let mut all: BTreeMap<&str, &str> = switches
            .filter_map(|(name, is_on)| Some((name, declared.switch(name, is_on)?)))
            .collect();
        let wants_fallback = self.values.get(FALLBACKS).is_some_and(|list| !list.is_empty());
        all.extend(LAYOUT.into_iter().chain((!wants_fallback).then_some(WRAP_MODE)));
        let options = self.options();
        let lists = LISTS.map(|name| (name, Vec::from_iter(self.list(name)).join(",")));
        all.extend(lists.iter().map(|(name, items)| (*name, items.as_str())));
        all.extend(options.iter().map(|(name, value)| (name.as_str(), value.as_str())));
        all.iter().map(|(name, value)| format!("-D{name}={value}")).collect()
    }

    fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.lists.get(name).into_iter().flatten().map(String::as_str)
    }
}

impl fmt::Display for Configuration {
    /// Its drivers, and the options that are not the usual ones.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let drivers = self.list(GL_DRIVERS).map(str::to_owned);
        let vulkan = self.list(VULKAN_DRIVERS).map(|name| format!("{name} (Vulkan)"));
        let values = self.values.iter().map(|(name, value)| format!("{name}={value}"));
        formatter.write_str(&Vec::from_iter(drivers.chain(vulkan).chain(values)).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(options: &str) -> Configuration {
        let mut configuration = Configuration::default();
        for (name, value) in options.split(' ').filter_map(|option| option.split_once('=')) {
            configuration.set(name, value).unwrap();
        }
        configuration
    }

    #[test]
    fn only_our_own_options_are_dropped_where_a_revision_lacks_them() {
        let declared = DeclaredOptions::parse(
            "option('egl', type : 'feature') option('glvnd', type : 'boolean')",
        );
        let options = with("gallium-drivers=v3d gallium-drivers=iris buildtype=debug typo=1");
        assert_eq!(
            options.arguments(&declared).join(" "),
            "-Db_ndebug=false -Dbuildtype=debug -Ddatadir=share -Degl=enabled -Dgallium-drivers=iris,v3d -Dglvnd=false \
             -Dlibdir=lib -Dprefix=/nonexistent -Dtools= -Dtypo=1 -Dvulkan-drivers= -Dwrap_mode=nofallback"
        );
        assert!(with("vulkan-drivers=amd").arguments(&declared).contains(&"-Degl=disabled".into()));
    }

    #[test]
    fn a_fallback_that_the_user_allows_is_not_overruled() {
        let arguments = with("allow-fallback-for=libdrm").arguments(&DeclaredOptions::parse(""));
        assert!(!arguments.concat().contains("wrap_mode"), "{arguments:?}");
    }

    #[test]
    fn more_drivers_will_do_but_other_options_will_not() {
        let both = with("gallium-drivers=v3d,iris vulkan-drivers=amd");
        for (wanted, is_covered) in [
            ("gallium-drivers=v3d", true),
            ("vulkan-drivers=amd buildtype=debugoptimized", true),
            ("vulkan-drivers=intel", false),
            ("gallium-drivers=v3d b_ndebug=false", false),
        ] {
            assert_eq!(both.covers(&with(wanted)), is_covered, "{wanted}");
        }
    }

    #[test]
    fn a_name_is_never_a_flag_or_a_place() {
        for name in ["", "-Dllvm", "a b", "prefix"] {
            assert!(Configuration::default().set(name, "x").is_err(), "{name}");
        }
    }
}
