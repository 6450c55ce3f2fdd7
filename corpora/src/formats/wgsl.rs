//! WGSL files, translated by naga.

use std::{error::Error, iter};

use naga::{
    back::{pipeline_constants::process_overrides, spv},
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ValidationFlags, Validator},
};

use super::EntryPoint;
use crate::{Module, Problem, Stage, files, shader::ShaderFile};

const STAGES: [(&str, Stage, naga::ShaderStage); 5] = [
    ("vertex", Stage::Vertex, naga::ShaderStage::Vertex),
    ("fragment", Stage::Fragment, naga::ShaderStage::Fragment),
    ("compute", Stage::Compute, naga::ShaderStage::Compute),
    ("task", Stage::Task, naga::ShaderStage::Task),
    ("mesh", Stage::Mesh, naga::ShaderStage::Mesh),
];

pub(crate) fn list(file: &ShaderFile) -> Result<Vec<EntryPoint>, Problem> {
    Ok(entry_points(&files::read_text(&file.path)?))
}

pub(crate) fn load(file: &ShaderFile, stage: Stage, entry: &str) -> Result<Module, Problem> {
    translate(&file.name, &files::read_text(&file.path)?, stage, entry)
}

/// Finds entry points from the words alone, which is far quicker than parsing, and gives a file
/// with a mistake in it the rows that it will have once mended.
pub(crate) fn entry_points(source: &str) -> Vec<EntryPoint> {
    let mut entries = Vec::new();
    let mut pending_stage = None;
    let mut previous = "";
    for token in tokens(source) {
        if previous == "@" {
            let attribute = STAGES.iter().find(|&&(word, ..)| word == token);
            pending_stage = attribute.map(|&(_, stage, _)| stage).or(pending_stage);
        } else if previous == "fn"
            && let Some(stage) = pending_stage.take()
        {
            entries.push(EntryPoint {
                stage,
                name: token.to_owned(),
            });
        }
        previous = token;
    }
    entries
}

/// Words and single punctuation marks, without comments.
fn tokens(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if rest.starts_with("//") {
                rest = rest.split_once('\n')?.1;
            } else if rest.starts_with("/*") {
                rest = after_block_comment(rest)?;
            } else {
                let word_length = rest
                    .find(|character| !is_word(character))
                    .unwrap_or(rest.len());
                let token;
                (token, rest) = rest.split_at(word_length.max(rest.chars().next()?.len_utf8()));
                return Some(token);
            }
        }
    })
}

/// Block comments nest in WGSL.
fn after_block_comment(text: &str) -> Option<&str> {
    let (mut depth, mut at) = (0_usize, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(&text[at + 2..]),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

/// Translates one entry point. `name` is what diagnostics call the source.
pub(crate) fn translate(
    name: &str,
    source: &str,
    stage: Stage,
    entry: &str,
) -> Result<Module, Problem> {
    let at = |location: Option<naga::SourceLocation>, message: &str| match location {
        Some(location) => Problem::failed(format!("{name}:{}: {message}", location.line_number)),
        None => Problem::failed(format!("{name}: {message}")),
    };
    let module = naga::front::wgsl::parse_str(source)
        .map_err(|error| at(error.location(source), error.message()))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| {
            // Spans run from the whole function down to the expression at fault.
            at(
                error.spans().last().map(|(span, _)| span.location(source)),
                &with_causes(error.as_inner()),
            )
        })?;
    let unsupported =
        |error: &dyn Error| Problem::unsupported(format!("{name}: {}", with_causes(error)));
    let &(.., shader_stage) = STAGES
        .iter()
        .find(|entry| entry.1 == stage)
        .expect("WGSL is listed with these stages");
    let (module, info) = process_overrides(
        &module,
        &info,
        Some((shader_stage, entry)),
        &Default::default(),
    )
    .map_err(|error| unsupported(&error))?;
    let pipeline = spv::PipelineOptions {
        shader_stage,
        entry_point: entry.to_owned(),
    };
    let words = spv::write_vec(&module, &info, &writer_options(), Some(&pipeline))
        .map_err(|error| unsupported(&error))?;
    Ok(Module::new(
        stage,
        entry,
        words.into_iter().flat_map(u32::to_le_bytes).collect(),
    ))
}

/// The code that the author wrote, for a device with robust buffer access: indices are clamped, and
/// no guard that only a browser needs is added. naga's default flags differ between debug and
/// release builds.
fn writer_options() -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ..spv::Options::default()
    }
}

fn with_causes(error: &dyn Error) -> String {
    let messages: Vec<_> = iter::successors(Some(error), |&error| error.source())
        .map(ToString::to_string)
        .collect();
    messages.join(": ")
}
