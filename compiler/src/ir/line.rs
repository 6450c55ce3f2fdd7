//! Where in the source an instruction came from.

use std::hash::{Hash, Hasher};
use std::num::NonZeroU16;

/// An entry of the reader's list of source lines, or none. All are equal and hash alike, so that
/// debug information never changes the code.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Line(Option<NonZeroU16>);

impl Line {
    /// Entries past the 65,535th are not recorded.
    pub fn new(entry: usize) -> Self {
        Self(u16::try_from(entry + 1).ok().and_then(NonZeroU16::new))
    }

    pub fn entry(self) -> Option<usize> {
        self.0.map(|number| usize::from(number.get()) - 1)
    }

    pub fn or(self, other: Line) -> Line {
        Self(self.0.or(other.0))
    }
}

impl PartialEq for Line {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Line {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
