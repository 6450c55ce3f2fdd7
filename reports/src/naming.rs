//! The names that a report shows: the real ones, or stand-ins for teams whose shaders are private.

use crate::table::{Failure, Table};
use crate::text::printable;
use std::borrow::Cow;

/// Gives the names to show for shaders, applications and sides.
#[derive(Clone, Copy, Debug)]
pub struct Naming {
    /// The key of the hash that makes stand-ins. Without one, the real names are shown.
    key: Option<[u8; blake3::KEY_LEN]>,
}

impl Naming {
    pub fn new(secret: Option<&str>) -> Self {
        // Stand-ins are compared across releases, so this text must never change.
        const PURPOSE: &str = "shaderstat stand-ins, version 1";
        Self { key: secret.map(|secret| blake3::derive_key(PURPOSE, secret.as_bytes())) }
    }

    pub fn is_anonymous(self) -> bool {
        self.key.is_some()
    }

    /// A shader's name. A stand-in has 64 bits, so that millions of shaders do not collide.
    pub fn shader(self, name: &str) -> Cow<'_, str> {
        self.stand_in("shader", name, 16)
    }

    pub fn application(self, name: &str) -> Cow<'_, str> {
        self.stand_in("app", name, 12)
    }

    /// What messages call a side.
    pub fn side(self, tables: [&Table; 2], side: usize) -> &str {
        let file = tables[side].file.as_deref();
        file.filter(|_| !self.is_anonymous()).unwrap_or(["the before side", "the after side"][side])
    }

    /// What was wrong with a side's file. An anonymous report gets versions that quote no line.
    pub fn warnings(self, tables: [&Table; 2], side: usize) -> Vec<String> {
        if !self.is_anonymous() {
            return tables[side].warnings.clone();
        }
        let Table { warnings, anonymous_warnings, .. } = tables[side];
        let unknown = anonymous_warnings.is_empty() && !warnings.is_empty();
        anonymous_warnings
            .iter()
            .copied()
            .chain(unknown.then_some("there are warnings that may name shaders"))
            .map(|text| format!("{}: {text}", self.side(tables, side)))
            .collect()
    }

    /// Why a row did not compile. An anonymous report leaves out the compiler's message, which may
    /// quote the shader.
    pub fn failure(self, failure: &Failure) -> String {
        if self.is_anonymous() {
            return failure.outcome.to_string();
        }
        let reason = failure.reason.lines().next().unwrap_or("no reason given");
        format!("{}: {}", failure.outcome, printable(reason))
    }

    fn stand_in<'a>(self, kind: &str, name: &'a str, digits: usize) -> Cow<'a, str> {
        self.key.map_or(name.into(), |key| {
            let hash = blake3::keyed_hash(&key, name.as_bytes()).to_hex();
            format!("{kind}-{}", &hash[..digits]).into()
        })
    }
}
