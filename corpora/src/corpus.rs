//! The list of shaders that a run works on.

use std::{collections::HashMap, path::Path, sync::Arc};

use rayon::prelude::*;

use crate::{
    Error, Options, Shader,
    formats::{Listed, Source},
    starter,
    walk::{self, Found},
};

/// Shaders in a stable order: by argument, then by path, then as their file has them.
#[derive(Debug)]
pub struct Corpus {
    shaders: Vec<Shader>,
    notes: Vec<String>,
}

impl Corpus {
    /// Lists the shaders in files and folders. With no argument, gives the starter corpus.
    ///
    /// A bad file is no error here. It is listed, and [`Shader::load`] gives its problem.
    pub fn open(arguments: &[impl AsRef<Path>], _options: &Options) -> Result<Self, Error> {
        if arguments.is_empty() {
            return Ok(Self::starter());
        }
        let mut shaders = Vec::new();
        for argument in arguments {
            let argument = argument.as_ref();
            let listed_before = shaders.len();
            shaders.par_extend(
                walk::find(argument)?
                    .into_par_iter()
                    .flat_map_iter(list_file),
            );
            if shaders.len() == listed_before {
                return Err(Error::Empty(argument.to_owned()));
            }
        }
        check_names(&shaders)?;
        Ok(Self {
            shaders,
            notes: Vec::new(),
        })
    }

    /// The corpus that is built in. It needs no file and no outside program.
    pub fn starter() -> Self {
        Self {
            shaders: starter::shaders(),
            notes: Vec::new(),
        }
    }

    /// Every shader, bad ones included.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// What the user should be told once, on stderr. Loading can add to it, so ask after the run.
    pub fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }
}

fn list_file(Found { file, format }: Found) -> Vec<Shader> {
    let listed = format.and_then(|format| format.list(&file));
    let listed = listed.unwrap_or_else(|problem| {
        vec![Listed {
            suffix: None,
            stage: None,
            source: Source::Refused(problem),
        }]
    });
    let file = Arc::new(file);
    let shader = |Listed {
                      suffix,
                      stage,
                      source,
                  }| {
        let name = match suffix {
            Some(suffix) => format!("{}:{suffix}", file.name),
            None => file.name.clone(),
        };
        Shader::new(&name, stage, source, Some(file.clone()))
    };
    listed.into_iter().map(shader).collect()
}

fn check_names(shaders: &[Shader]) -> Result<(), Error> {
    let mut seen = HashMap::with_capacity(shaders.len());
    for shader in shaders {
        if let Some(first) = seen.insert((shader.name(), shader.stage()), shader) {
            let path = |shader: &Shader| {
                shader
                    .path()
                    .unwrap_or(Path::new("the starter corpus"))
                    .to_owned()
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
