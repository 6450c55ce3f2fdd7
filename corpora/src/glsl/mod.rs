//! GLSL to SPIR-V: gather what a shader includes, bring it up to date, and run glslang on it.

mod diagnostics;
mod includes;
mod inline;
mod legacy;
mod numbering;
mod tokens;
mod upgrade;
mod version;

use crate::{
    Module, Problem, Stage,
    translate::{Output, Translator, glslang::Job},
};

pub(crate) use includes::Includes;
pub(crate) use version::Version;

pub(crate) fn stage_of_extension(extension: &str) -> Option<Stage> {
    let stage = Stage::find(|stage| extension.eq_ignore_ascii_case(stage.glslang_extension()));
    stage.filter(|&stage| stage <= Stage::Compute)
}

/// Source text, and where the user will find it.
pub(crate) struct Text {
    pub name: String,
    /// The lines of its file that come before it.
    pub lines_before: usize,
    pub code: String,
}

/// One stage's source.
pub(crate) struct Program {
    pub stage: Stage,
    /// The version of a unit that names none.
    pub version: Version,
    /// Compiled apart, then linked.
    pub units: Vec<Text>,
    /// What the units include, as [`Includes::gather`] leaves it.
    pub headers: Vec<Text>,
}

impl Program {
    pub fn translate(&self, translator: &Translator) -> Result<Module, Problem> {
        match translator.glsl(&self.job())? {
            Output::Spirv(spirv) => Ok(Module::new(self.stage, "main", spirv)),
            Output::Refusal(log) => Err(diagnostics::explain(&log, self)),
        }
    }

    fn job(&self) -> Job {
        let stage = self.stage.glslang_extension();
        let mut job = Job { stage, units: Vec::new(), headers: Vec::new() };
        for unit in &self.units {
            let upgrade = upgrade::Upgrade::plan(self, unit);
            job.units.push(upgrade.preamble() + &upgrade.rewrite(&unit.code));
            // Only a GLSL file has headers, and it is one unit.
            job.headers = self.headers.iter().map(|header| upgrade.rewrite(&header.code)).collect();
        }
        job
    }
}
