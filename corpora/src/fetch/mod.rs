//! Builds a corpus in the user's cache from the packages that a manifest names.

mod apt;
mod clients;
mod manifest;
mod recipe;
mod resolve;
mod store;
mod unpack;

use std::{
    collections::HashSet,
    fs::{self, File},
    io::Write,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
};

use rayon::prelude::*;
use shaderstat_common::text::printable;

use crate::{
    Error, Options, Problem, Shader, Stage, listing, recognise, rules, translate::Translator, walk,
};
use store::Store;

pub use manifest::Manifest;
pub(crate) use resolve::resolve;

/// Why a step of a fetch failed, as a message.
type Fault = Box<dyn std::error::Error + Send + Sync>;

/// What a fetch is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum FetchStep<'a> {
    /// A client is downloading the package of this name.
    Downloading(&'a str),
    /// So many of so many shaders are translated.
    Translated(usize, usize),
}

/// What a fetch did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fetched {
    /// The distinct shaders that the corpus holds.
    pub shaders: usize,
    /// Whether it was there already, so that nothing was done.
    pub was_present: bool,
    /// The shaders that did not translate, by name.
    pub left_out: Vec<(String, Problem)>,
}

impl Manifest {
    /// Builds the corpus, unless it is up to date. `Corpus::open` then takes its name.
    ///
    /// No code of a package is run. The corpus appears whole or not at all, and downloads and
    /// translations are kept, so an interrupted fetch goes on from where it was.
    pub fn fetch(
        &self,
        options: &Options,
        progress: impl Fn(FetchStep) + Sync,
    ) -> Result<Fetched, Error> {
        self.build(options, &progress).map_err(|fault| Error::Fetch {
            name: self.name().to_owned(),
            reason: printable(&fault.to_string()).into_owned(),
        })
    }

    /// How many shaders the corpus holds, if it has been fetched from this very manifest.
    pub fn fetched_shaders(&self, options: &Options) -> Option<usize> {
        Store::new(options).ok()?.shaders(self)
    }

    fn build(
        &self,
        options: &Options,
        progress: &(dyn Fn(FetchStep) + Sync),
    ) -> Result<Fetched, Fault> {
        let store = Store::new(options)?;
        let present = || {
            store.shaders(self).map(|shaders| Fetched {
                shaders,
                was_present: true,
                ..Fetched::default()
            })
        };
        if let Some(fetched) = present() {
            return Ok(fetched);
        }
        let work_folder = store.work_folder(self)?;
        // Another process may have built it while this one waited for the lock.
        if let Some(fetched) = present() {
            return Ok(fetched);
        }
        let mut files = unpack::Files::new();
        for package in &self.contents.packages {
            let archive = store.archive(package);
            if !store.has_archive(package) {
                progress(FetchStep::Downloading(&package.name));
                clients::download(package, &work_folder.folder("download")?, &archive)?;
            }
            unpack::read(File::open(archive)?, &package.keep, &mut files)
                .map_err(|fault| format!("{package}: {fault}"))?;
        }
        let (sources, built) = (work_folder.folder(self.name())?, work_folder.folder(".built")?);
        recipe::write(self, files, &sources)?;
        let fetched = translate(&sources, &built, options, progress)?;
        store.install(self, &work_folder, &built, fetched.shaders)?;
        Ok(fetched)
    }
}

/// Writes the SPIR-V of each distinct shader, under the first name that it has.
fn translate(
    sources: &Path,
    built: &Path,
    options: &Options,
    progress: &(dyn Fn(FetchStep) + Sync),
) -> Result<Fetched, Fault> {
    let translator = Arc::new(Translator::new(options));
    // The cache may be inside a project, whose rules are not for these files.
    fs::write(sources.join(rules::FILE), "version = 1")?;
    let mut files = walk::find(sources, None, options)?.files;
    // A recipe's other files are headers, even those that have a `main`.
    files.retain(|file| recognise::has_format_or_stage_extension(&file.path));
    let (shaders, _) = listing::list(files, &translator);
    if shaders.is_empty() {
        return Err("the recipe makes no shader".into());
    }
    let done = AtomicUsize::new(0);
    let load = |shader: &Shader| {
        let module = shader.load();
        progress(FetchStep::Translated(done.fetch_add(1, Ordering::Relaxed) + 1, shaders.len()));
        module
    };
    let modules: Vec<_> = shaders.par_iter().with_max_len(1).map(load).collect();
    let mut fetched = Fetched::default();
    let mut seen = HashSet::new();
    for (shader, module) in shaders.iter().zip(modules) {
        match module {
            Ok(module) if seen.insert(module.content_hash()) => {
                let name = file_name(shader.name(), module.stage());
                File::create_new(built.join(&name))
                    .and_then(|mut file| file.write_all(module.spirv()))
                    .map_err(|cause| format!("{} as {name}: {cause}", shader.name()))?;
            }
            Ok(_) => {}
            // The corpus is kept for good, so it must not lack a shader by mischance.
            Err(problem) if problem.is_transient() => {
                let note = translator.notes().next().cloned();
                return Err(note.unwrap_or(format!("{}: {problem}", shader.name())).into());
            }
            Err(problem) => fetched.left_out.push((shader.name().to_owned(), problem)),
        }
    }
    fetched.shaders = seen.len();
    match fetched.left_out.first() {
        Some((_, problem)) if seen.is_empty() => {
            Err(format!("no shader translates; the first: {problem}").into())
        }
        _ => Ok(fetched),
    }
}

/// A fetched corpus is one flat folder. The stages of a `.shader_test` file share a name.
fn file_name(shader: &str, stage: Stage) -> String {
    let (_, inside) = shader.split_once('/').unwrap_or_default();
    let name = inside
        .replace(".wgsl", "")
        .replace(".shader_test", &format!(".{stage}"))
        .replace([':', '/'], ".");
    format!("{name}.spv")
}
