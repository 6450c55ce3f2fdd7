//! All that a side's results can depend on, apart from the shaders.

use serde_json::json;
use shaderstat_common::system::digest::{self, Digest};
use shaderstat_reports::{Commit, Provenance};

use super::FileSet;

/// The one source of cache keys, shard checks and provenance.
#[derive(Default)]
pub struct SideIdentity {
    /// The part that results record, by which the gate, a history and `merge` tell runs apart.
    pub provenance: Provenance,
    /// How the compiler is built and started, and what it says of itself.
    pub description: serde_json::Value,
    /// The git tree that it was built from.
    pub tree: Option<String>,
    /// Its files, if all of them are known and anything needs them.
    pub files: Option<FileSet>,
    /// What its worker is told.
    pub hello: serde_json::Value,
    pub variables: VariableDigests,
}

/// Hashes of a compiler's environment.
#[derive(Default, PartialEq)]
pub struct VariableDigests {
    pub exact: String,
    /// With a placeholder for the folder of its Mesa, whose files count wherever they are.
    pub movable: String,
    /// Of only the variables that every machine of a sharded run must agree on.
    pub of_drivers: String,
}

impl SideIdentity {
    /// Results with one key are the same for the same job. There is none if files are not known.
    pub fn cache_key(&self) -> Option<Digest> {
        let files = self.files.as_ref()?.digest.to_string();
        // Two commits that build the same files share their results.
        let provenance = Provenance { commit: Commit::default(), ..self.provenance.clone() };
        Some(digest::of_value(&(
            provenance,
            &self.description,
            files,
            &self.hello,
            &self.variables.movable,
        )))
    }

    /// What shards that were made on different machines must agree on, besides their provenance.
    pub fn fingerprint(&self) -> String {
        // Two machines that build one revision may get different bytes, and the same statistics.
        let code = self.tree.clone().or(self.files.as_ref().map(|files| files.digest.to_string()));
        digest::short(digest::of_value(&json!([self.description, code, self.variables.of_drivers])))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint() && self.variables == other.variables
    }
}
