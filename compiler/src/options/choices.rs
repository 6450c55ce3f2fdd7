//! Options that take one of a few words.

/// Which rung of the ladder wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    LowestSpill,
    FirstFit,
}

/// How pushed words are put into slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pairing {
    #[default]
    Matching,
    Components,
    Off,
}

/// The values that an option takes, by name, with the default first.
pub struct Choices<T: 'static>(&'static [(&'static str, T)]);

pub const ON_OR_OFF: Choices<bool> = Choices(&[("on", true), ("off", false)]);
pub const STRATEGIES: Choices<Strategy> =
    Choices(&[("lowest-spill", Strategy::LowestSpill), ("first-fit", Strategy::FirstFit)]);
pub const PAIRINGS: Choices<Pairing> = Choices(&[
    ("matching", Pairing::Matching),
    ("components", Pairing::Components),
    ("off", Pairing::Off),
]);

impl<T: Copy + PartialEq> Choices<T> {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<T> {
        self.0.iter().map(|(name, _)| *name)
    }

    /// The error says what would have done.
    pub fn parse(&self, text: &str) -> Result<T, String> {
        position(self.names(), text).map(|at| self.0[at].1)
    }

    pub fn name(&self, value: T) -> String {
        self.0.iter().filter(|(_, known)| *known == value).map(|(name, _)| *name).collect()
    }
}

pub fn position(names: impl Iterator<Item = &'static str>, text: &str) -> Result<usize, String> {
    let names: Vec<_> = names.collect();
    names
        .iter()
        .position(|&name| name == text)
        .ok_or_else(|| format!("one of: {}", names.join(", ")))
}
