//! Lists the shaders in files.

use std::sync::Arc;

use rayon::prelude::*;

use crate::{
    Shader,
    formats::{Listed, Listing, ShaderFile, Source},
    translate::Translator,
    walk::Found,
};

/// The shaders of these files in order, and what the user should know about the files.
pub(crate) fn list(files: Vec<Found>, translator: &Arc<Translator>) -> (Vec<Shader>, Vec<String>) {
    let (shaders, notes): (Vec<_>, Vec<_>) =
        files.into_par_iter().map(|file| list_file(file, translator)).unzip();
    (shaders.into_iter().flatten().collect(), notes.concat())
}

fn list_file(
    Found { name, path, depth, format }: Found,
    translator: &Arc<Translator>,
) -> (Vec<Shader>, Vec<String>) {
    let file = ShaderFile { name, path, depth, translator: translator.clone() };
    let listing = format.and_then(|format| format.list(&file)).unwrap_or_else(|problem| Listing {
        shaders: vec![Listed { suffix: None, stage: None, source: Source::Refused(problem) }],
        notes: Vec::new(),
    });
    let file = Arc::new(file);
    let shader = |Listed { suffix, stage, source }| {
        let name = match suffix {
            Some(suffix) => format!("{}:{suffix}", file.name),
            None => file.name.clone(),
        };
        Shader::new(&name, stage, source, Some(file.clone()))
    };
    let notes = listing.notes.iter().map(|note| format!("{}: {note}", file.name));
    (listing.shaders.into_iter().map(shader).collect(), notes.collect())
}
