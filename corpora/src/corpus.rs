//! The list of shaders that a run works on.

use std::{collections::HashMap, path::Path, sync::Arc};

use rayon::prelude::*;

use crate::{
    Error, Options, Shader,
    error::one_line,
    fetch,
    formats::{Listed, Listing, Source},
    shader::ShaderFile,
    starter,
    translate::Translator,
    walk::{self, Found},
};

/// Shaders in a stable order: by argument, then by path, then as their file has them.
#[derive(Debug)]
pub struct Corpus {
    shaders: Vec<Shader>,
    notes: Vec<String>,
    translator: Option<Arc<Translator>>,
}

impl Corpus {
    /// Lists the shaders in files and folders. With no argument, gives the starter corpus.
    ///
    /// An argument that is no path can be `starter`, `public` or the name of a fetched corpus.
    /// A bad file is no error here. It is listed, and [`Shader::load`] gives its problem.
    pub fn open(arguments: &[impl AsRef<Path>], options: &Options) -> Result<Self, Error> {
        if arguments.is_empty() {
            return Ok(Self::starter());
        }
        let translator = Arc::new(Translator::new(options));
        let (mut shaders, mut notes) = (Vec::new(), Vec::new());
        for argument in arguments {
            let argument = argument.as_ref();
            let found = match walk::find(argument) {
                Err(Error::Missing(_)) if argument == Path::new(starter::NAME) => {
                    shaders.extend(starter::shaders());
                    continue;
                }
                Err(Error::Missing(_)) => {
                    let (folder, note) = fetch::resolve(argument, options)?;
                    notes.extend(note);
                    walk::find(&folder)?
                }
                found => found?,
            };
            let listed_before = shaders.len();
            let files: Vec<_> =
                found.into_par_iter().map(|found| list_file(found, &translator)).collect();
            for (its_shaders, its_notes) in files {
                shaders.extend(its_shaders);
                notes.extend(its_notes);
            }
            if shaders.len() == listed_before {
                return Err(Error::Empty(argument.to_owned()));
            }
        }
        check_names(&shaders)?;
        Ok(Self { shaders, notes, translator: Some(translator) })
    }

    /// The corpus that is built in. It needs no file and no outside program.
    pub fn starter() -> Self {
        Self { shaders: starter::shaders(), notes: Vec::new(), translator: None }
    }

    /// Every shader, bad ones included.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// What the user should be told once, on stderr. Loading can add to it, so ask after the run.
    pub fn notes(&self) -> Vec<String> {
        let from_loading = self.translator.iter().flat_map(|translator| translator.notes());
        self.notes.iter().chain(from_loading).map(|note| one_line(note)).collect()
    }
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

fn check_names(shaders: &[Shader]) -> Result<(), Error> {
    let mut seen = HashMap::with_capacity(shaders.len());
    for shader in shaders {
        if let Some(first) = seen.insert((shader.name(), shader.stage()), shader) {
            let path = |shader: &Shader| {
                shader.path().unwrap_or(Path::new("the starter corpus")).to_owned()
            };
            return Err(Error::SameName {
                name: shader.name().to_owned(),
                stage: shader.stage(),
                first: path(first),
                second: path(shader),
            });
        }
    }
    Ok(())
}
