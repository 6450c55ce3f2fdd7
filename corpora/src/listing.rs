//! Lists the shaders in files.

use std::{collections::HashMap, sync::Arc};

use rayon::prelude::*;

use crate::{
    Problem, Shader, Stage, Unread, UnreadKind,
    formats::{Format, Listed, Listing, Locator, ShaderFile, Source, fossil},
    translate::Translator,
    unread::Remarks,
    walk::Found,
};

/// The shaders of these files in order, and what the user should know about the files.
pub(crate) fn list(files: Vec<Found>, translator: &Arc<Translator>) -> (Vec<Shader>, Remarks) {
    let mut fossils = list_fossils(&files);
    let files: Vec<_> =
        files.into_iter().enumerate().map(|(place, file)| (file, fossils.remove(&place))).collect();
    let (shaders, of_files): (Vec<_>, Vec<_>) =
        files.into_par_iter().map(|(file, listing)| list_file(file, listing, translator)).unzip();
    let mut remarks = Remarks::default();
    of_files.into_iter().for_each(|of_file| remarks.append(of_file));
    (shaders.into_iter().flatten().collect(), remarks)
}

/// The listing of each fossil, by its place among the files. Those of one folder are read as one.
fn list_fossils(files: &[Found]) -> HashMap<usize, Result<Listing, Problem>> {
    let mut folders: HashMap<_, (Vec<_>, Vec<_>)> = HashMap::new();
    for (place, file) in files.iter().enumerate() {
        if let Ok(Format::Fossil) = file.format {
            folders.entry(file.path.parent()).or_default().extend([(place, &*file.path)]);
        }
    }
    let list =
        |(_, (places, paths)): (_, (Vec<_>, Vec<_>))| places.into_iter().zip(fossil::list(&paths));
    folders.into_par_iter().flat_map_iter(list).collect()
}

/// Removes the shaders that stand for linked libraries, and gives each with its place in the rest.
pub(crate) fn take_libraries(shaders: &mut Vec<Shader>) -> Vec<(usize, Shader)> {
    let places = shaders.iter().enumerate().filter(|(_, shader)| shader.is_linked_library());
    let places: Vec<_> = places.enumerate().map(|(taken, (place, _))| place - taken).collect();
    places.into_iter().zip(shaders.extract_if(.., |shader| shader.is_linked_library())).collect()
}

/// `listing` is the file's, if it has been listed together with others.
fn list_file(
    Found { name, path, depth, format }: Found,
    listing: Option<Result<Listing, Problem>>,
    translator: &Arc<Translator>,
) -> (Vec<Shader>, Remarks) {
    let file = ShaderFile { name, path, depth, translator: translator.clone() };
    let is_fossil = matches!(format, Ok(Format::Fossil));
    let listing = listing.unwrap_or_else(|| format?.list(&file));
    let unread = match &listing {
        Ok(listing) => listing.loss.as_deref().map(|loss| (UnreadKind::RestOfArchive, loss)),
        Err(problem) => is_fossil.then(|| (UnreadKind::Archive, problem.reason())),
    };
    let unread = Vec::from_iter(unread.map(|(kind, reason)| Unread::new(&file.name, kind, reason)));
    let listing = listing.unwrap_or_else(|problem| Listing {
        shaders: vec![Listed { suffix: None, stage: None, source: Source::Refused(problem) }],
        ..Listing::default()
    });
    let file = Arc::new(file);
    let programs = listing.shaders.chunk_by(|a, b| a.suffix == b.suffix);
    let partners: Vec<_> = programs.flat_map(partners).collect();
    let shader = |(Listed { suffix, stage, source }, partner)| {
        let name = match suffix {
            Some(suffix) => format!("{}:{suffix}", file.name),
            None => file.name.clone(),
        };
        let mut shader = Shader::new(&name, stage, source, Some(file.clone()));
        shader.partner = partner;
        shader
    };
    let notes = listing.notes.iter().map(|note| format!("{}: {note}", file.name)).collect();
    (listing.shaders.into_iter().zip(partners).map(shader).collect(), Remarks { notes, unread })
}

/// For each stage of a program or pipeline, the other one, if it has just a vertex and a fragment shader.
fn partners(stages: &[Listed]) -> Vec<Option<(Stage, Locator)>> {
    let linkable = |listed: &Listed| match (listed.stage?, &listed.source) {
        (
            stage @ (Stage::Vertex | Stage::Fragment),
            Source::Stored(locator @ (Locator::ShaderTest | Locator::Fossil(_))),
        ) => Some((stage, locator.clone())),
        _ => None,
    };
    match stages {
        [first, second] if linkable(first).and(linkable(second)).is_some() => {
            vec![linkable(second), linkable(first)]
        }
        _ => vec![None; stages.len()],
    }
}
