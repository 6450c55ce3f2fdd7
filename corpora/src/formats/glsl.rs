//! GLSL files, whose extension names their stage.

use std::path::Path;

use super::{Listed, Part, Source};
use crate::{
    Problem, Stage, files,
    formats::ShaderFile,
    glsl::{Includes, Program, Text, Version},
};

pub(super) fn list(stage: Stage) -> Vec<Listed> {
    vec![Listed { suffix: None, stage: Some(stage), source: Source::Stored(Part::Glsl) }]
}

pub(super) fn read(file: &ShaderFile, stage: Stage) -> Result<Program, Problem> {
    let mut unit =
        Text { name: file.name.clone(), lines_before: 0, code: files::read_text(&file.path)? };
    let folders: Vec<&Path> = file.path.ancestors().skip(1).take(file.depth).collect();
    let headers = Includes::gather(&mut unit, &file.path, &folders)?;
    Ok(Program { stage, version: Version::OLDEST, units: vec![unit], headers })
}
