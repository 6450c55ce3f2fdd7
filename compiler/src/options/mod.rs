//! The settings of a compilation, by the names that `--set` uses.

mod choices;
mod describe;
mod switches;

use std::collections::BTreeMap;

use self::choices::{ON_OR_OFF, PAIRINGS, STRATEGIES, position};
pub(crate) use self::choices::{Pairing, Strategy};
pub use self::describe::Description;
pub(crate) use self::switches::Switch;
use crate::target::{TARGETS, Target};

/// No instruction of a plain shader needs more, so every limit from here up is usable.
const FEWEST_REGISTERS: usize = 8;

/// The target, and what the compiler may do for it. By default that is `v3d`, and everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    target: usize,
    registers: Option<usize>,
    /// One bit for each switch.
    switched_off: u32,
    pub(crate) strategy: Strategy,
    pub(crate) pairing: Pairing,
    pub(crate) explains_strategy: bool,
    pub(crate) has_binning_shader: bool,
}

/// A setting that [`Options::set`] refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("unknown option `{0}`; the options are: {known}", known = Options::names())]
    Unknown(String),
    /// The option does not take this value.
    #[error("`{key}` cannot be `{value}`; it takes {expected}")]
    BadValue {
        /// The option.
        key: String,
        /// What was given.
        value: String,
        /// What it takes.
        expected: String,
    },
}

impl Options {
    /// Sets one option, as `--set KEY=VALUE` does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), OptionError> {
        let bad = |expected: String| OptionError::BadValue {
            key: key.into(),
            value: value.into(),
            expected,
        };
        match key {
            "target" => {
                self.target =
                    position(TARGETS.iter().map(|target| target.name), value).map_err(bad)?
            }
            "strategy" => self.strategy = STRATEGIES.parse(value).map_err(bad)?,
            "pair-uniforms" => self.pairing = PAIRINGS.parse(value).map_err(bad)?,
            "explain-strategy" => self.explains_strategy = ON_OR_OFF.parse(value).map_err(bad)?,
            "binning-shader" => self.has_binning_shader = ON_OR_OFF.parse(value).map_err(bad)?,
            "registers" => {
                let count = value.parse().ok().filter(|&count| count >= FEWEST_REGISTERS);
                let expected = || bad(format!("a number from {FEWEST_REGISTERS} up"));
                self.registers = Some(count.ok_or_else(expected)?);
            }
            _ => {
                let switch = Switch::ALL.iter().find(|switch| switch.name() == key);
                let switch = *switch.ok_or_else(|| OptionError::Unknown(key.into()))?;
                self.switch(switch, ON_OR_OFF.parse(value).map_err(bad)?);
            }
        }
        Ok(())
    }

    fn names() -> String {
        Self::describe().iter().map(|option| option.name).collect::<Vec<_>>().join(", ")
    }

    /// Every option but the target, defaults included.
    pub(crate) fn values(&self) -> BTreeMap<&'static str, String> {
        let switches =
            Switch::ALL.iter().map(|&switch| (switch.name(), ON_OR_OFF.name(self.is_on(switch))));
        let others = [
            ("registers", self.registers().to_string()),
            ("strategy", STRATEGIES.name(self.strategy)),
            ("pair-uniforms", PAIRINGS.name(self.pairing)),
            ("explain-strategy", ON_OR_OFF.name(self.explains_strategy)),
            ("binning-shader", ON_OR_OFF.name(self.has_binning_shader)),
        ];
        switches.chain(others).collect()
    }

    pub(crate) fn switch(&mut self, switch: Switch, is_on: bool) {
        self.switched_off &= !(1 << switch as u32);
        self.switched_off |= u32::from(!is_on) << switch as u32;
    }

    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.switched_off >> switch as u32 & 1 == 0
    }

    pub(crate) fn target(&self) -> &'static Target {
        TARGETS[self.target]
    }

    /// The most registers that any code may use.
    pub(crate) fn registers(&self) -> usize {
        let levels = self.target().widths.iter().flat_map(|width| width.occupancy);
        let most = levels.map(|level| level.registers).max().unwrap_or(0);
        self.registers.map_or(most, |cap| cap.min(most))
    }
}
