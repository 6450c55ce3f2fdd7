//! Names that suit every driver, whatever it calls the statistic.

use serde::Deserialize;

/// What a statistic tells of a shader. `metrics.toml` says which statistics play each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Role {
    Instructions,
    Cycles,
    Spills,
    Fills,
    Occupancy,
    Registers,
}

impl Role {
    /// In the order in which reports show them.
    pub const ALL: [Self; 6] = [
        Self::Instructions,
        Self::Cycles,
        Self::Spills,
        Self::Fills,
        Self::Occupancy,
        Self::Registers,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Instructions => "instructions",
            Self::Cycles => "cycles",
            Self::Spills => "spills",
            Self::Fills => "fills",
            Self::Occupancy => "occupancy",
            Self::Registers => "registers",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(name))
    }
}
