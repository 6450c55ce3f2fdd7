//! Versions of GLSL.

use super::tokens;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    /// As in `#version`: 130 is 1.30.
    pub number: u32,
    pub es: bool,
}

impl Version {
    /// What the language assumes of a shader with no `#version`.
    pub const OLDEST: Self = Self { number: 110, es: false };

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
