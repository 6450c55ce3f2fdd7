//! The settings of a compilation, by the names that `--set` uses.

use std::collections::BTreeMap;

use crate::target::{TARGETS, Target};

/// No instruction of a plain shader needs more, so every limit from here up is usable.
const FEWEST_REGISTERS: usize = 8;

macro_rules! switches {
    ($($switch:ident $name:literal,)*) => {
        /// A pass or feature that is on unless it is set to `off`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Switch { $($switch,)* }

        impl Switch {
            pub const ALL: &[Switch] = &[$(Switch::$switch,)*];

            pub const fn name(self) -> &'static str {
                match self { $(Switch::$switch => $name,)* }
            }
        }
    };
}

switches! {
    Promote "promote",
    Fold "fold",
    Algebra "algebra",
    CopyPropagation "copy-propagation",
    Cse "cse",
    DeadCode "dead-code",
    SimplifyFlow "simplify-flow",
    IfConvert "if-convert",
    ConstantTables "constant-tables",
    Unroll "unroll",
    Fuse "fuse",
    SortLoads "sort-loads",
    Vectorise "vectorise",
    Schedule "schedule",
    Pipelining "pipelining",
    SinkUniforms "sink-uniforms",
    ScratchCleanup "scratch-cleanup",
    SpillToFill "spill-to-fill",
    FillToFill "fill-to-fill",
    DeadSpills "dead-spills",
    Accumulators "accumulators",
    MergeInstructions "merge-instructions",
    CycleEstimate "cycle-estimate",
}

/// Which rung of the ladder wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strategy {
    #[default]
    LowestSpill,
    FirstFit,
}

/// How pushed words are put into slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pairing {
    #[default]
    Matching,
    Components,
    Off,
}

/// The values that an option takes, by name.
struct Choices<T: 'static>(&'static [(&'static str, T)]);

const ON_OR_OFF: Choices<bool> = Choices(&[("on", true), ("off", false)]);
const STRATEGIES: Choices<Strategy> =
    Choices(&[("lowest-spill", Strategy::LowestSpill), ("first-fit", Strategy::FirstFit)]);
const PAIRINGS: Choices<Pairing> = Choices(&[
    ("matching", Pairing::Matching),
    ("components", Pairing::Components),
    ("off", Pairing::Off),
]);

impl<T: Copy + PartialEq> Choices<T> {
    /// The error says what would have done.
    fn parse(&self, text: &str) -> Result<T, String> {
        position(self.0.iter().map(|(name, _)| *name), text).map(|at| self.0[at].1)
    }

    fn name(&self, value: T) -> String {
        self.0.iter().filter(|(_, known)| *known == value).map(|(name, _)| *name).collect()
    }
}

fn position(names: impl Iterator<Item = &'static str>, text: &str) -> Result<usize, String> {
    let names: Vec<_> = names.collect();
    names
        .iter()
        .position(|&name| name == text)
        .ok_or_else(|| format!("one of: {}", names.join(", ")))
}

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
        let names = Options::default().values().into_keys();
        ["target"].into_iter().chain(names).collect::<Vec<_>>().join(", ")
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
