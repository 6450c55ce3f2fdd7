//! Finds the shader files of one argument, and names them.

mod inputs;
mod tree;

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use rayon::prelude::*;

use crate::{
    Error, Options, Problem,
    formats::Format,
    recognise::{self, Candidate, Judgement, Reason, Verdict},
    rules::{Instructions, RuleFinder, Rules},
    unread::Remarks,
};
use tree::Node;

pub(crate) use inputs::Inputs;

/// A file to list, or a place that could not be searched.
pub(crate) struct Found {
    pub name: String,
    pub path: PathBuf,
    /// How many of the folders that hold it were searched.
    pub depth: usize,
    pub format: Result<Format, Problem>,
}

/// The shader files of one argument, and what is known of the other files.
pub(crate) struct Search {
    pub files: Vec<Found>,
    pub remarks: Remarks,
    pub inputs: Inputs,
}

/// Lists a folder in the byte order of its names, or takes a file as it is. With an `alias`, the
/// names are those that an argument of that path would give.
pub(crate) fn find(
    argument: &Path,
    alias: Option<&Path>,
    options: &Options,
) -> Result<Search, Error> {
    let named = alias.unwrap_or(argument);
    let unreadable = |cause: io::Error| match cause.kind() {
        io::ErrorKind::NotFound => Error::Missing(argument.to_owned()),
        _ => Error::Unreadable { path: argument.to_owned(), cause },
    };
    if fs::metadata(argument).map_err(unreadable)?.is_dir() {
        fs::read_dir(argument).map_err(unreadable)?;
        let nodes = tree::nodes(argument, &folder_name(named).map_err(unreadable)?);
        return sort_out(nodes, argument, &argument.canonicalize().map_err(unreadable)?, options);
    }
    let absolute = std::path::absolute(argument).map_err(unreadable)?;
    let folder = absolute.parent().unwrap_or(&absolute).canonicalize().map_err(unreadable)?;
    let mut finder = RuleFinder::new(options);
    let rules = finder.rules_of(&folder)?;
    let place = folder.join(argument.file_name().unwrap_or_default());
    let mut file = Candidate::new(named.to_string_lossy().into_owned(), argument, 1);
    let instructions = Instructions::for_file(&place, rules.as_deref(), options);
    let judgement = recognise::argument(&mut file, &instructions);
    Ok(Search::new(vec![(file, judgement)], &finder, &[place], options))
}

/// Judges the nodes of `folder`, whose real path is `top`.
fn sort_out(
    nodes: Vec<(Candidate, Node)>,
    folder: &Path,
    top: &Path,
    options: &Options,
) -> Result<Search, Error> {
    let place_of = |path: &Path| top.join(path.strip_prefix(folder).unwrap_or(path));
    let places: Vec<_> = nodes.iter().map(|(file, _)| place_of(&file.path)).collect();
    let mut finder = RuleFinder::new(options);
    let rules = places.iter().map(|place| finder.rules_of(place.parent().unwrap_or(top)));
    let rules = rules.collect::<Result<Vec<_>, _>>()?;
    // A project's hidden folder may hold the cache, with its fetched corpora.
    let cache = options.cache_folder.as_ref().and_then(|cache| cache.canonicalize().ok());
    let judge = |((mut file, node), rules): ((Candidate, Node), Option<Arc<Rules>>)| {
        let instructions =
            |path: &Path| Instructions::for_file(&place_of(path), rules.as_deref(), options);
        let own = instructions(&file.path);
        let is_shader = |path: PathBuf| {
            let mut file = Candidate::new(String::new(), &path, 1);
            !cache.as_ref().is_some_and(|cache| place_of(&path).starts_with(cache))
                && recognise::in_folder(&mut file, &instructions(&path)).verdict.is_shader()
        };
        let judgement = match node {
            Node::File => recognise::in_folder(&mut file, &own),
            Node::HiddenFolder if !tree::files_below(&file.path).any(is_shader) => {
                Verdict::NoShader.into()
            }
            // A pattern such as `old/*` excludes the folder `old` too.
            _ if own.is_excluded || instructions(&file.path.join("*")).is_excluded => {
                Verdict::PassedOver(Reason::Excluded).into()
            }
            Node::HiddenFolder => Verdict::PassedOver(Reason::HiddenFolder).into(),
            Node::Obstacle(verdict) => verdict.into(),
        };
        (file, judgement)
    };
    let mut judged: Vec<_> = (nodes, rules).into_par_iter().map(judge).collect();
    recognise::settle_headers(&mut judged);
    Ok(Search::new(judged, &finder, &places, options))
}

impl Search {
    /// `places` are the absolute paths of the files.
    fn new(
        judged: Vec<(Candidate, Judgement)>,
        finder: &RuleFinder,
        places: &[PathBuf],
        options: &Options,
    ) -> Self {
        let mut remarks = Remarks { notes: finder.unused_patterns(places), unread: Vec::new() };
        remarks.append(recognise::remarks(&judged, options));
        let mut inputs = Inputs { rules: finder.files(), ..Inputs::default() };
        let mut files = Vec::new();
        for (file, Judgement { verdict, .. }) in judged {
            let found = |format| {
                let Candidate { name, path, depth, .. } = file.clone();
                Found { name, path, depth, format }
            };
            match verdict {
                Verdict::NoShader => continue,
                Verdict::Listed(format) => files.push(found(Ok(format))),
                Verdict::Refused(problem) | Verdict::Unreadable(_, problem) => {
                    files.push(found(Err(problem)))
                }
                Verdict::PassedOver(Reason::HiddenFolder) => {
                    inputs.hidden_folders.push(file.path.clone())
                }
                Verdict::PassedOver(_) | Verdict::Header => {}
            }
            inputs.files.push(file);
        }
        Self { files, remarks, inputs }
    }

    pub fn append(&mut self, mut other: Self) {
        self.files.append(&mut other.files);
        self.remarks.append(other.remarks);
        self.inputs.append(other.inputs);
    }
}

/// The last component, which `.` and `..` only have once they are resolved.
fn folder_name(folder: &Path) -> io::Result<PathBuf> {
    Ok(match folder.file_name() {
        Some(name) => name.into(),
        None => folder.canonicalize()?.file_name().unwrap_or_default().into(),
    })
}
