//! Versions of GLSL.

use serde::Deserialize;

use crate::tokens;

/// The interface that GLSL was written for. Only Vulkan defines the macro `VULKAN`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Api {
    OpenGl,
    Vulkan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    /// As in `#version`: 130 is 1.30.
    pub number: u32,
    pub es: bool,
}

impl Version {
    /// What the language assumes of a shader with no `#version`.
    pub const OLDEST: Self = Self { number: 110, es: false };

    /// GLSL for Vulkan must give bindings, which earlier versions cannot.
    pub(super) fn likely_api(self) -> Api {
        if self.number < if self.es { 310 } else { 420 } { Api::OpenGl } else { Api::Vulkan }
    }

    /// The `#version` line that asks for this version.
    pub fn directive(self) -> String {
        format!("#version {}{}", self.number, if self.es && self.number > 100 { " es" } else { "" })
    }

    /// The version in the first `#version` line.
    pub fn declared_in(code: &str) -> Option<Self> {
        tokens::lines(code).find_map(|line| {
            let ("version", [number, profile @ ..]) = tokens::directive(&line)? else {
                return None;
            };
            let number = number.text.parse().ok()?;
            Some(Self {
                number,
                es: number == 100 || profile.first().is_some_and(|profile| profile.text == "es"),
            })
        })
    }
}
