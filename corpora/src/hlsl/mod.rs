//! HLSL to SPIR-V. Its files are gathered as those of GLSL are, but nothing is rewritten.

mod entry_points;

use crate::{
    Module, Problem, Stage, binary,
    glsl::{Text, diagnostics, numbering::expand_breaks},
    translate::{Job, Output, Translator},
};

pub(crate) use entry_points::{EntryPoint, entries};

/// One entry point's source.
pub(crate) struct Program {
    pub stage: Stage,
    pub entry: String,
    pub unit: Text,
    pub headers: Vec<Text>,
}

impl Program {
    pub fn translate(self, translator: &Translator) -> Result<Module, Problem> {
        let code = |text: &Text| expand_breaks(text.code.clone());
        let job = Job {
            stage: self.stage,
            hlsl_entry: Some(self.entry.clone()),
            units: vec![code(&self.unit)],
            headers: self.headers.iter().map(code).collect(),
        };
        let spirv = match translator.hlsl(&job)? {
            Output::Spirv(spirv) => spirv,
            Output::Refusal(log) => {
                return Err(diagnostics::explain(&log, &[self.unit], &self.headers));
            }
        };
        // A ray tracing library is compiled whole, with no check of the name that was asked for.
        let (found, _) = binary::entry_points(&spirv)?;
        if !found.iter().any(|found| found.stage == self.stage && found.name == self.entry) {
            let Self { unit, stage, entry, .. } = self;
            return Err(Problem::failed(format!(
                "{}: no {stage} entry point is named `{entry}`",
                unit.name
            )));
        }
        Ok(Module::new(self.stage, &self.entry, spirv))
    }
}
