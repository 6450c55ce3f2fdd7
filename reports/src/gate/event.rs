//! What the gate checks besides metrics: the values of `check` in a policy file.

use serde::Deserialize;

/// Something that can happen to a shader or a run, other than a change of its metrics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Lost,
    Miscompiled,
    SimdWidths,
    NewShaders,
    NotCompared,
    NotVerified,
    Repeats,
    ImpossibleCounts,
    DifferentDevices,
    DifferentSetup,
    CodeChanged,
}

impl Event {
    pub fn name(self) -> &'static str {
        match self {
            Self::Lost => "lost shaders",
            Self::Miscompiled => "miscompiled shaders",
            Self::SimdWidths => "lost SIMD widths",
            Self::NewShaders => "new shaders",
            Self::NotCompared => "uncompared shaders",
            Self::NotVerified => "unverified shaders",
            Self::Repeats => "repeats that differ",
            Self::ImpossibleCounts => "impossible counts",
            Self::DifferentDevices => "different devices",
            Self::DifferentSetup => "different setups",
            Self::CodeChanged => "changed code",
        }
    }

    /// Whether a rule can limit it. The others make the gate unable to tell, unless waived.
    pub fn takes_rule(self) -> bool {
        matches!(self, Self::Lost | Self::Miscompiled | Self::SimdWidths | Self::CodeChanged)
    }

    /// Whether it is known only of a whole side, so that its waiver cannot choose shaders.
    pub fn is_about_a_side(self) -> bool {
        matches!(self, Self::NotVerified | Self::DifferentDevices | Self::DifferentSetup)
    }

    /// Whether a waiver covers it only by naming it.
    pub fn must_be_named(self) -> bool {
        self.is_about_a_side() || matches!(self, Self::Miscompiled | Self::ImpossibleCounts)
    }
}
