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
    Vectorise "vectorise",
    Schedule "schedule",
    SinkUniforms "sink-uniforms",
}

/// The target, and what the compiler may do for it. By default that is `v3d`, and everything.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    target: usize,
    registers: Option<usize>,
    /// One bit for each switch.
    switched_off: u32,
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
                let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
                let found = names.iter().position(|&name| name == value);
                self.target = found.ok_or_else(|| bad(format!("one of: {}", names.join(", "))))?;
            }
            "registers" => {
                let count = value.parse().ok().filter(|&count| count >= FEWEST_REGISTERS);
                let expected = || bad(format!("a number from {FEWEST_REGISTERS} up"));
                self.registers = Some(count.ok_or_else(expected)?);
            }
            _ => {
                let switch = Switch::ALL.iter().find(|switch| switch.name() == key);
                let switch = *switch.ok_or_else(|| OptionError::Unknown(key.into()))?;
                match value {
                    "on" => self.switched_off &= !(1 << switch as u32),
                    "off" => self.switched_off |= 1 << switch as u32,
                    _ => return Err(bad("`on` or `off`".into())),
                }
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
        let state = |switch| if self.is_on(switch) { "on" } else { "off" };
        let switches = Switch::ALL.iter().map(|&switch| (switch.name(), state(switch).into()));
        switches.chain([("registers", self.registers().to_string())]).collect()
    }

    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.switched_off >> switch as u32 & 1 == 0
    }

    pub(crate) fn target(&self) -> &'static Target {
        TARGETS[self.target]
    }

    /// The most registers that any code may use.
    pub(crate) fn registers(&self) -> usize {
        let most = self.target().occupancy.iter().map(|level| level.registers).max().unwrap_or(0);
        self.registers.map_or(most, |cap| cap.min(most))
    }
}
