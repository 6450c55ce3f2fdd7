//! GLSL to SPIR-V: gather what a shader includes, bring it up to date, and run glslang on it.

pub(crate) mod diagnostics;
pub(crate) mod godot;
mod includes;
mod legacy;
pub(crate) mod numbering;
mod upgrade;
mod version;

use crate::{
    Module, Problem, Stage,
    translate::{ExtraFlags, Job, Output, Translator},
};

pub(crate) use includes::{IfMissing, SearchPath, Sources};
pub(crate) use legacy::needs_compatibility_profile;
pub(crate) use version::{Api, Version};

/// Source text, and where the user will find it.
pub(crate) struct Text {
    pub name: String,
    /// The lines of its file that come before it.
    pub lines_before: usize,
    pub code: String,
    /// The line of each `#include` that has no file, and why it has none.
    pub missing_includes: Vec<(usize, String)>,
}

impl Text {
    pub fn new(name: &str, code: String) -> Self {
        Self { name: name.to_owned(), lines_before: 0, code, missing_includes: Vec::new() }
    }
}

/// One stage's source.
pub(crate) struct Program {
    pub stage: Stage,
    /// The version of a unit that names none.
    pub version: Version,
    /// What it was written for, if that is known by more than its version.
    pub api: Option<Api>,
    /// Compiled apart, then linked.
    pub units: Vec<Text>,
    /// What the units include, as [`Sources::numbered`] leaves it.
    pub headers: Vec<Text>,
    pub flags: ExtraFlags,
}

impl Program {
    pub fn translate(&self, translator: &Translator) -> Result<Module, Problem> {
        match translator.glsl(&self.job())? {
            Output::Spirv(spirv) => Ok(Module::new(self.stage, "main", spirv)),
            Output::Refusal(log) => {
                Err(diagnostics::explain(&log, "main", &self.units, &self.headers))
            }
        }
    }

    fn job(&self) -> Job {
        let mut job = Job {
            stage: self.stage,
            hlsl_entry: None,
            flags: self.flags.clone(),
            units: Vec::new(),
            headers: Vec::new(),
        };
        for unit in &self.units {
            let upgrade = upgrade::Upgrade::plan(self, unit);
            job.units.push(upgrade.preamble() + &upgrade.rewrite(&unit.code));
            // Only a GLSL file has headers, and it is one unit.
            job.headers = self.headers.iter().map(|header| upgrade.rewrite(&header.code)).collect();
        }
        job
    }
}
