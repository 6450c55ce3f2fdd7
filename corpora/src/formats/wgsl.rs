//! WGSL files.

use crate::binary::EntryPoint;
use crate::{
    Module, Problem, Stage, files,
    formats::ShaderFile,
    tokens::wgsl_tokens,
    translate::{Output, Translator, naga},
};

/// The stages of WGSL. An attribute with the stage's name marks an entry point.
const STAGES: [Stage; 5] =
    [Stage::Vertex, Stage::Fragment, Stage::Compute, Stage::Task, Stage::Mesh];

pub(crate) fn list(file: &ShaderFile) -> Result<Vec<EntryPoint>, Problem> {
    Ok(entry_points(&files::read_text(&file.path)?))
}

pub(crate) fn read(file: &ShaderFile, stage: Stage, entry: &str) -> Result<Program, Problem> {
    let source = files::read_text(&file.path)?;
    // Each engine has a preprocessor of its own, and WGSL has no other use for this mark.
    if let Some(mark) = wgsl_tokens(&source).find(|token| token.text == "#") {
        let before = &source[..mark.start];
        return Err(Problem::unsupported(format!(
            "{}:{}: WGSL has no preprocessor; save the shader with its `#` directives expanded",
            file.name,
            before.matches('\n').count() + 1
        )));
    }
    Ok(Program {
        name: file.name.clone(),
        source,
        entry: EntryPoint { stage, name: entry.to_owned() },
    })
}

/// Finds entry points from the words alone, which is far quicker than parsing, and gives a file
/// with a mistake in it the rows that it will have once mended.
pub(crate) fn entry_points(source: &str) -> Vec<EntryPoint> {
    let mut entries = Vec::new();
    let mut pending_stage = None;
    let mut previous = "";
    for token in wgsl_tokens(source).map(|token| token.text) {
        if previous == "@" {
            pending_stage =
                STAGES.into_iter().find(|stage| stage.name() == token).or(pending_stage);
        } else if previous == "fn"
            && let Some(stage) = pending_stage.take()
        {
            entries.push(EntryPoint { stage, name: token.to_owned() });
        }
        previous = token;
    }
    entries
}

/// One entry point's source.
pub(crate) struct Program {
    /// What diagnostics call the source.
    pub name: String,
    pub source: String,
    pub entry: EntryPoint,
}

impl Program {
    pub fn translate(self, translator: Option<&Translator>) -> Result<Module, Problem> {
        let job = naga::Job { source: self.source, entry: self.entry.name };
        match translator.map_or_else(|| job.run_here(), |translator| translator.wgsl(&job))? {
            Output::Spirv(spirv) => Ok(Module::new(self.entry.stage, &job.entry, spirv)),
            Output::Refusal(refusal) => Err(naga::explain(&refusal, &self.name)),
        }
    }
}
