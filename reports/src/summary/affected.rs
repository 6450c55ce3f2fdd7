//! The names of all the shaders that a change touched.

use crate::Error;
use crate::compare::Comparison;
use crate::spool::{Spool, Spooled};
use serde::ser::{Error as _, Serialize, Serializer};
use std::borrow::Cow;

/// Every shader with a row that is affected, lost or gained, as a JSON array in the spool.
#[derive(Debug)]
pub struct AffectedShaders(Spooled);

impl AffectedShaders {
    /// `marks` says of each pair whether it is affected.
    pub fn new(comparison: &Comparison, marks: &[bool], spool: &mut Spool) -> Result<Self, Error> {
        let names = comparison.affected_shaders(marks);
        let shown: Vec<Cow<str>> =
            names.iter().map(|name| comparison.naming.shader(name)).collect();
        spool.store(serde_json::to_string(&shown).expect("any text is valid in JSON")).map(Self)
    }
}

impl Serialize for AffectedShaders {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let array = self.0.read().map_err(S::Error::custom)?;
        serde_json::from_str::<Vec<String>>(&array).map_err(S::Error::custom)?.serialize(to)
    }
}
