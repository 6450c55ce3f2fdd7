//! All that a side's results can depend on, apart from the shaders.

use std::collections::BTreeMap;

use serde_json::json;
use shaderstat_common::secret::{self, Secrets};
use shaderstat_common::system::digest::{self, Digest};
use shaderstat_reports::{Commit, Provenance};

use super::environment::{self, Variables};
use super::{CompilerSpec, FileSet};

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
    /// The variables that it read as it started, if it can tell.
    pub read: Option<Vec<String>>,
    /// What it gets from the user's shell. The provenance has only the part that it reads.
    pub from_shell: BTreeMap<String, String>,
    pub secrets: Secrets,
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
    /// Records the side's own variables, and those of the shell that it is known to read. No secret stays.
    pub(super) fn record_variables(&mut self, spec: &CompilerSpec, variables: &Variables) {
        let is_ours = |name: &str| {
            spec.env.contains_key(name)
                || spec.definition.env.contains_key(name)
                || (spec.driver().is_some() && environment::chooses_gpu(name))
        };
        self.from_shell = environment::from_shell(variables, spec.needs(), is_ours);
        self.secrets = environment::secrets(variables);
        let is_read = |name: &String| {
            self.read.as_ref().map_or(environment::is_of_drivers(name), |read| read.contains(name))
        };
        let inherited = self.from_shell.clone().into_iter().filter(|(name, _)| is_read(name));
        let Provenance { environment, inherited: recorded, command, options, meson, .. } =
            &mut self.provenance;
        recorded.get_or_insert_default().extend(inherited);
        environment.extend(
            spec.env
                .iter()
                .map(|(name, value)| (name.clone(), secret::shown(name, value).to_owned())),
        );
        let texts = [environment, options, meson].into_iter().flat_map(BTreeMap::values_mut);
        texts.chain(command).for_each(|text| self.secrets.hide(text));
    }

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
        let mut text = json!([self.description, code, self.variables.of_drivers]).to_string();
        self.secrets.hide(&mut text);
        digest::short(digest::digest([text]))
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint() && self.variables == other.variables
    }
}
