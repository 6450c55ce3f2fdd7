//! The words and variables with which a compiler is started.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};

use anyhow::Result;

use super::definition::Interface;
use super::mesa::{self, Mesa, Prefix};
use super::needs::{self, Needs};
use super::{CompilerSpec, environment};
use crate::backend::Program;
use crate::serve::OwnWorker;

/// What a compiler is started for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Probe {
    pub sight: Sight,
    /// Whether a Mesa with assertions validates NIR after each pass, which takes half as long again.
    pub validates: bool,
}

/// What a driver is made to tell, besides its statistics.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Sight {
    #[default]
    Counts,
    /// A hash of its machine code, whichever way is the cheapest.
    Hashes,
    /// Its machine code as text.
    Code,
    /// The NIR after each pass.
    Passes,
}

impl From<Sight> for Probe {
    fn from(sight: Sight) -> Self {
        Self { sight, validates: false }
    }
}

impl CompilerSpec {
    pub(super) fn needs(&self) -> &'static Needs {
        match self.definition.interface {
            Interface::Own(OwnWorker::Gl) | Interface::Command { .. } => &needs::FOR_GL,
            Interface::Own(OwnWorker::Vulkan) => &needs::FOR_VULKAN,
            _ => &needs::NOTHING,
        }
    }

    /// Whether it may be a Mesa with assertions, whose NIR is validated only on demand.
    pub fn may_validate(&self) -> bool {
        let has_own_choice =
            self.env.contains_key("NIR_DEBUG") || std::env::var_os("NIR_DEBUG").is_some();
        !has_own_choice
            && self.mesa.as_ref().is_some_and(|side| match &side.mesa {
                Mesa::Checkout(_) => {
                    mesa::build_of(self).is_some_and(|it| it.configuration.has_assertions())
                }
                other => matches!(other, Mesa::Prefix(_)),
            })
    }

    /// Whether it is a driver that must print its code for this probe.
    pub fn prints_code(&self, sight: Sight) -> bool {
        self.driver().is_some_and(|it| match sight {
            Sight::Hashes => it.driver.listing.is_some() && it.driver.hash_metric.is_none(),
            sight => sight == Sight::Code,
        })
    }

    /// `expand` replaces the placeholders in a word of the definition.
    pub(super) fn program(
        &self,
        probe: Probe,
        prefix: Option<&Prefix>,
        expand: impl Fn(&String) -> OsString,
    ) -> Result<Program> {
        let definition = &self.definition;
        let mut own =
            BTreeMap::from_iter(definition.env.iter().map(|(name, value)| (name, expand(value))));
        own.extend(self.env.iter().map(|(name, value)| (name, value.into())));
        let mut inherited = environment::inherited(definition.files.is_some());
        if self.mesa.as_ref().is_some_and(|it| matches!(it.mesa, Mesa::Installed)) {
            mesa::forget_other_builds(&mut inherited)?;
        }
        let mut variables = environment::complete(inherited, self.needs(), own);
        let mut add =
            |name: &str, flags: &str| environment::add_to_list(&mut variables, name, ',', flags);
        for driver in self.driver().iter().filter(|_| self.prints_code(probe.sight)) {
            driver.driver.disassembly.iter().for_each(|(name, flags)| add(name, flags));
        }
        if self.may_validate() && !probe.validates {
            add("NIR_DEBUG", "novalidate");
        }
        prefix.iter().try_for_each(|prefix| prefix.select(&mut variables))?;
        // A side may well choose its own drirc files.
        variables.extend(
            self.env
                .get_key_value("DRIRC_CONFIGDIR")
                .map(|(name, value)| (name.into(), OsStr::new(value).into())),
        );
        let words = match definition.interface {
            Interface::Own(worker) => worker.words()?,
            _ => definition.words().iter().map(expand).collect(),
        };
        Ok(Program { words, folder: definition.folder.clone(), variables })
    }
}
