//! The list of shaders that a run works on.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
    sync::Arc,
};

use shaderstat_common::text::printable;

use crate::{
    Error, Options, Shader, Unread, fetch,
    formats::Format,
    listing, starter,
    translate::Translator,
    unread::Remarks,
    walk::{self, Inputs},
};

/// Shaders in a stable order: by argument, then by path, then as their file has them.
#[derive(Debug)]
pub struct Corpus {
    shaders: Vec<Shader>,
    /// The libraries that fossils link, each with the number of shaders that come before it.
    libraries: Vec<(usize, Shader)>,
    remarks: Remarks,
    inputs: Inputs,
    translator: Option<Arc<Translator>>,
}

impl Corpus {
    /// Lists the shaders in files and folders. With no argument, gives the starter corpus.
    ///
    /// An argument that is no path can be `starter`, `public` or the name of a fetched corpus.
    /// A bad file is no error here. It is listed, and [`Shader::load`] gives its problem.
    pub fn open(arguments: &[impl AsRef<Path>], options: &Options) -> Result<Self, Error> {
        if let Some(folder) = options.include_folders.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::Missing(folder.clone()));
        }
        let translator = Arc::new(Translator::new(options));
        let corpus = if arguments.is_empty() {
            let shaders = starter::shaders(Some(&translator));
            Self { shaders, ..Self::of(Some(translator)) }
        } else {
            Self::list(arguments, translator)?
        };
        if let Some(outside) = &options.translator
            && corpus.shaders.iter().all(|shader| shader.outside_translator().is_none())
        {
            let (name, extensions) = (outside.name.clone(), outside.extensions.clone());
            return Err(Error::NothingToTranslate { name, extensions });
        }
        let has_settings = !options.defines.is_empty() || !options.include_folders.is_empty();
        if has_settings && corpus.shaders.iter().all(|shader| shader.source_shader().is_none()) {
            return Err(Error::NoSourceFiles);
        }
        Ok(corpus)
    }

    fn list(arguments: &[impl AsRef<Path>], translator: Arc<Translator>) -> Result<Self, Error> {
        let (options, mut not_glsl) = (&translator.options, 0);
        let alias = |argument: &Path| options.aliases.get(argument).map(PathBuf::as_path);
        let (mut shaders, mut remarks, mut inputs) =
            (Vec::new(), Remarks::default(), Inputs::default());
        // Fossils that are named one after another may depend on each other.
        let is_fossil =
            |path: &Path| matches!(Format::of(path), Some(Format::Fossil)) && path.is_file();
        for group in arguments.chunk_by(|a, b| is_fossil(a.as_ref()) && is_fossil(b.as_ref())) {
            let argument = group[0].as_ref();
            let mut found = match walk::find(argument, alias(argument), options) {
                Err(Error::Missing(_)) if argument == Path::new(starter::NAME) => {
                    shaders.extend(starter::shaders(Some(&translator)));
                    continue;
                }
                Err(Error::Missing(_)) => {
                    let (folder, notes) = fetch::resolve(argument, options)?;
                    remarks.notes.extend(notes);
                    walk::find(&folder, alias(argument), options)?
                }
                found => found?,
            };
            for other in &group[1..] {
                found.append(walk::find(other.as_ref(), alias(other.as_ref()), options)?);
            }
            let all = found.files.len();
            found.files.retain(|it| {
                !options.only_glsl || it.format.as_ref().map_or(true, Format::may_be_glsl)
            });
            let left_out = all - found.files.len();
            not_glsl += left_out;
            let (its_shaders, of_files) = listing::list(found.files, &translator);
            found.remarks.append(of_files);
            if its_shaders.is_empty() && left_out == 0 {
                let notes = Vec::from_iter(
                    found.remarks.notes.iter().map(|note| printable(note).into_owned()),
                );
                return Err(match notes.is_empty() {
                    true => Error::Empty(argument.to_owned()),
                    false => Error::AllPassedOver { path: argument.to_owned(), notes },
                });
            }
            shaders.extend(its_shaders);
            remarks.append(found.remarks);
            inputs.append(found.inputs);
        }
        if not_glsl > 0 {
            if shaders.is_empty() {
                return Err(Error::NoGlsl);
            }
            let files = if not_glsl == 1 { "file" } else { "files" };
            remarks.notes.push(format!(
                "OpenGL drivers take only GLSL, so their corpus leaves out {not_glsl} {files} of other formats"
            ));
        }
        // Several arguments may have the same rules, and so the same notes on them.
        let mut seen = HashSet::new();
        remarks.notes.retain(|note| seen.insert(note.clone()));
        check_names(&shaders)?;
        let libraries = listing::take_libraries(&mut shaders);
        Ok(Self { shaders, libraries, remarks, inputs, translator: Some(translator) })
    }

    /// The corpus that is built in. It needs no file and no outside program.
    pub fn starter() -> Self {
        Self { shaders: starter::shaders(None), ..Self::of(None) }
    }

    fn of(translator: Option<Arc<Translator>>) -> Self {
        let (shaders, libraries, remarks, inputs) = Default::default();
        Self { shaders, libraries, remarks, inputs, translator }
    }

    /// Opens a file that holds a [standalone](Shader::standalone_source) shader, with the
    /// translators of this corpus. Nothing that they make of it is kept.
    pub fn open_alike(&self, file: &Path) -> Result<Self, Error> {
        let ours = self.translator.as_ref().map(|it| it.options.clone()).unwrap_or_default();
        let options = Options {
            cache_translations: false,
            translator: ours.translator.clone().filter(|it| it.takes(file)),
            preprocessor: ours.preprocessor.clone(),
            ..ours.only_tools()
        };
        Self::open(&[file], &options)
    }

    /// Every shader, bad ones included.
    pub fn shaders(&self) -> &[Shader] {
        &self.shaders
    }

    /// The parts of the corpus that should have given shaders, and were not read or not wholly.
    pub fn unread(&self) -> &[Unread] {
        &self.remarks.unread
    }

    /// Whether `path`, however it is spelled, is one of the corpus's shader files, with or without
    /// rows, or a file that one includes, or a `shaderstat-corpus.toml` that applies.
    pub fn reads(&self, path: &Path) -> bool {
        self.inputs.contains(path)
    }

    /// The version of each translator that loading has needed so far, by its name. One that was
    /// not found has the version `none`.
    pub fn translators(&self) -> BTreeMap<String, String> {
        self.translator.as_ref().map(|translator| translator.versions()).unwrap_or_default()
    }

    /// The shaders, and among them one for each library that a fossil's pipelines link.
    pub fn shaders_and_libraries(&self) -> impl Iterator<Item = &Shader> {
        let (mut libraries, mut place) = (self.libraries.iter().peekable(), 0);
        std::iter::from_fn(move || match libraries.next_if(|(before, _)| *before == place) {
            Some((_, library)) => Some(library),
            None => self.shaders.get(place).inspect(|_| place += 1),
        })
    }

    /// What the user should be told once, on stderr. Loading can add to it, so ask after the run.
    pub fn notes(&self) -> Vec<String> {
        let from_loading = self.translator.iter().flat_map(|translator| translator.notes());
        self.remarks
            .notes
            .iter()
            .chain(from_loading)
            .map(|note| printable(note).into_owned())
            .collect()
    }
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
