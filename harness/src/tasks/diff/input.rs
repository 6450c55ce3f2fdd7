//! What differs between the shaders that two sides are given.

use rspirv::binary::Disassemble;
use shaderstat_corpora::Shader;

use super::SIDES;
use super::listing::{self, View};
use crate::backend::Job;

/// A diff of the source or, if that is the same, of the SPIR-V. It is empty if both are the same.
pub fn changes(jobs: [Job; 2], view: View) -> String {
    let forms: [(&str, Reader); 2] = [("source", source), ("SPIR-V", disassembly)];
    let differing = forms.into_iter().find_map(|(form, read)| {
        let [before, after] = jobs.map(|job| text(job, read));
        before.zip(after).filter(|(before, after)| before != after).map(|texts| (form, texts))
    });
    let Some((form, (before, after))) = differing else { return String::new() };
    let titles = SIDES.map(|side| format!("{side}, {form}"));
    let view = View { exact: true, live: false, ..view };
    listing::compare([&before, &after], Default::default(), titles, view)
}

type Reader = fn(&Shader) -> Option<String>;

fn text(job: Job, read: Reader) -> Option<String> {
    let mut texts = job.shaders.iter().map(|shader| read(shader)).collect::<Option<Vec<_>>>()?;
    // The stages of a program share one source.
    texts.dedup();
    Some(texts.join("\n"))
}

/// With its includes and macros written in.
fn source(shader: &Shader) -> Option<String> {
    shader.standalone_source()?.ok()
}

fn disassembly(shader: &Shader) -> Option<String> {
    let module = shader.load().ok()?;
    Some(match rspirv::dr::load_bytes(module.spirv()) {
        Ok(parsed) => parsed.disassemble(),
        Err(why) => format!("; the module {} cannot be shown: {why}", module.content_hash()),
    })
}
