//! HLSL to SPIR-V. Its files are gathered as those of GLSL are, but nothing is rewritten.

mod entry_points;

use crate::{
    Module, Problem, Stage, binary,
    glsl::{Text, diagnostics, numbering::expand_breaks},
    tokens,
    translate::{ExtraFlags, Job, Output, Translator},
};

pub(crate) use entry_points::{EntryPoint, entry_point_for, entry_points};

/// One entry point's source.
pub(crate) struct Program {
    pub stage: Stage,
    pub entry: String,
    pub unit: Text,
    pub headers: Vec<Text>,
    pub flags: ExtraFlags,
}

impl Program {
    pub fn translate(self, translator: &Translator) -> Result<Module, Problem> {
        let code = |text: &Text| expand_breaks(text.code.clone());
        let mut job = Job {
            stage: self.stage,
            hlsl_entry: Some(self.entry.clone()),
            flags: self.flags.clone(),
            units: vec![code(&self.unit)],
            headers: self.headers.iter().map(code).collect(),
        };
        let mut output = translator.hlsl(&job)?;
        // The flag changes what `half` and `min16float` mean, and shared headers name 16-bit types
        // in branches that are off. So it is only for source that does not translate without it.
        if matches!(output, Output::Refusal(_)) && self.names_16_bit_type() {
            job.flags.dxc.push("-enable-16bit-types".to_owned());
            job.flags.glslang.push("--hlsl-enable-16bit-types".to_owned());
            output = translator.hlsl(&job)?;
        }
        let spirv = match output {
            Output::Spirv(spirv) => spirv,
            Output::Refusal(log) => {
                return Err(diagnostics::explain(&log, &self.entry, &[self.unit], &self.headers));
            }
        };
        // A ray tracing library is compiled whole, with no check of the name that was asked for.
        let (found, _) = binary::entry_points(&spirv)?;
        if !found.iter().any(|found| found.stage == self.stage && found.name == self.entry) {
            let Self { unit, stage, entry, .. } = &self;
            return Err(diagnostics::inactive_entry_point(entry, self.texts()).unwrap_or_else(
                || {
                    Problem::failed(format!(
                        "{}: no {stage} entry point is named `{entry}`",
                        unit.name
                    ))
                },
            ));
        }
        Ok(Module::new(self.stage, &self.entry, spirv))
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        [&self.unit].into_iter().chain(&self.headers)
    }

    /// The vectors and matrices of such a type start with its name, as in `float16_t4`.
    fn names_16_bit_type(&self) -> bool {
        let mut words = self.texts().flat_map(|text| tokens::tokens(&text.code));
        words.any(|word| {
            ["float16_t", "int16_t", "uint16_t"].iter().any(|it| word.text.starts_with(it))
        })
    }
}
