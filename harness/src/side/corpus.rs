//! The shaders of a side: where they are, at which revision, and how they become SPIR-V.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use shaderstat_build::{Commands, Install, Method, Recipe, Repository, Revision};
use shaderstat_common::system::words::expand_home;
use shaderstat_corpora::{Corpus, Define, Options, OutsideTranslator};
use shaderstat_reports::Provenance;

use super::prepare::commit;
use super::settings::Setting;
use super::translator::TranslatorSpec;
use super::{Config, Launcher};

#[derive(Clone, Default, PartialEq)]
pub struct CorpusSpec {
    pub paths: Vec<PathBuf>,
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    /// The commit that its files come from, unless they are used as they are.
    pub revision: Option<String>,
    /// The corpus of another side, whose names its shaders take.
    pub named_after: Option<PathBuf>,
    pub only_glsl: bool,
    pub translator: Option<TranslatorSpec>,
    pub preprocessor: Option<TranslatorSpec>,
    /// The settings that results record, by which the gate knows that other shaders were asked for.
    pub recorded: BTreeMap<String, String>,
}

/// A corpus that is listed. Its translators may not be built yet.
pub struct OpenCorpus {
    pub spec: CorpusSpec,
    pub corpus: Arc<Corpus>,
    translators: Vec<Arc<OutsideTranslator>>,
    /// The copy of its revision and the builds of its translators, each with the setting that chooses it.
    installs: Vec<(&'static str, Arc<Install>)>,
}

impl CorpusSpec {
    /// This corpus with a side's settings.
    pub(super) fn with(
        &self,
        mut settings: BTreeMap<String, String>,
        config: &Config,
    ) -> Result<Self> {
        let mut spec = self.clone();
        if let Some(path) = settings.remove(Setting::CORPUS) {
            spec.paths = vec![expand_home(path.as_ref())];
        }
        if let Some(name) = settings.remove(Setting::CORPUS_REVISION) {
            spec.revision = Some(spec.repository()?.commit(&name)?.id);
        }
        let revision = settings.remove(Setting::TRANSLATOR_REVISION);
        settings.retain(|key, value| !(key == Setting::TRANSLATOR && value == "builtin"));
        for (key, value) in &settings {
            match key.strip_prefix(Setting::DEFINE) {
                Some(name) => {
                    let define = format!("{name}={value}").parse();
                    spec.defines.push(define.map_err(|why| anyhow!("{key}: {why}"))?);
                }
                None if key == Setting::TRANSLATOR => {
                    spec.translator = Some(TranslatorSpec::of_source(value, config)?)
                }
                None => spec.preprocessor = Some(TranslatorSpec::of_spirv(value, config)?),
            }
        }
        if let Some(name) = revision {
            spec.translator_recipes()?.iter().try_for_each(|it| it.check_revision(&name))?;
            spec.build_translators_at(&name);
        }
        Ok(Self { recorded: settings, ..spec })
    }

    /// Gives all corpora the names of one: the first that no `corpus=` chose, or else the last.
    pub fn name_alike(mut all: Vec<&mut Self>) -> Result<()> {
        let unchosen = all.iter().find(|it| !it.recorded.contains_key(Setting::CORPUS));
        let Some(model) = unchosen.or(all.last()).map(|it| it.paths.clone()) else { return Ok(()) };
        for spec in all.iter_mut().filter(|it| it.paths != model) {
            ensure!(
                model.len() == 1,
                "corpus= is compared with one folder or file; give that as the only CORPUS, or \
                 give each side a corpus="
            );
            spec.named_after = Some(model[0].clone());
        }
        Ok(())
    }

    /// The git repository that holds all of its paths.
    pub fn repository(&self) -> Result<Repository> {
        let holding = |path: &PathBuf| {
            let real = real_path(path)?;
            Repository::holding(real.parent().filter(|_| !real.is_dir()).unwrap_or(&real))
        };
        let mut all = self.paths.iter().map(holding).collect::<Result<Vec<_>>>()?;
        all.dedup_by(|a, b| a.top == b.top);
        ensure!(all.len() == 1, "a corpus has revisions only if it is files of one git repository");
        Ok(all.remove(0))
    }

    pub fn translators(&self) -> impl Iterator<Item = &TranslatorSpec> {
        self.translator.iter().chain(&self.preprocessor)
    }

    /// How its translators are built. Fails if none is.
    pub fn translator_recipes(&self) -> Result<Vec<Recipe>> {
        let all = self.translators().filter_map(|it| it.recipe().transpose());
        let all = all.collect::<Result<Vec<_>>>()?;
        ensure!(
            !all.is_empty(),
            "only a translator with `build` has revisions; define one in shaderstat.toml, and \
             choose it with translator=NAME or preprocess=NAME"
        );
        Ok(all)
    }

    pub fn build_translators_at(&mut self, revision: &str) {
        for translator in self.translator.iter_mut().chain(&mut self.preprocessor) {
            translator.revision = Revision::Named(revision.to_owned());
        }
    }

    /// Whether a series has one of these for each commit.
    pub fn is_of_commit(&self) -> bool {
        self.revision.is_some() || self.translators().any(|it| it.revision != Revision::WorkingTree)
    }
}

impl OpenCorpus {
    /// `options` are those that all corpora share.
    pub fn new(spec: &CorpusSpec, mut options: Options, launcher: &Launcher) -> Result<Self> {
        options.defines.clone_from(&spec.defines);
        options.include_folders.clone_from(&spec.include_folders);
        options.only_glsl = spec.only_glsl;
        options.translator = spec.translator.as_ref().map(TranslatorSpec::unstarted);
        options.preprocessor = spec.preprocessor.as_ref().map(TranslatorSpec::unstarted);
        let (mut paths, mut installs) = (spec.paths.clone(), Vec::new());
        if let Some(revision) = &spec.revision {
            let copy = check_out(spec, revision, &mut paths, &mut options, launcher)?;
            installs.push((Setting::CORPUS_REVISION, copy));
        }
        let names = spec.named_after.iter().chain(&spec.paths).cloned();
        options.aliases = paths.iter().cloned().zip(names).collect();
        let corpus = Arc::new(Corpus::open(&paths, &options)?);
        let translators = options.translator.into_iter().chain(options.preprocessor).collect();
        Ok(Self { spec: spec.clone(), corpus, translators, installs })
    }

    /// Builds the translators, unless that is done.
    pub fn start_translators(&mut self, launcher: &Launcher) -> Result<()> {
        let all = self.spec.translators().zip(&self.translators);
        for (spec, translator) in all.filter(|(_, it)| it.launch.get().is_none()) {
            let (launch, install) = spec.start(launcher)?;
            translator.launch.get_or_init(|| launch);
            self.installs.extend(install.map(|it| (Setting::TRANSLATOR_REVISION, it)));
        }
        Ok(())
    }

    pub fn record(&self, provenance: &mut Provenance) {
        provenance.inputs.clone_from(&self.spec.recorded);
        for (key, install) in &self.installs {
            let commit = commit(install);
            provenance.inputs.extend(commit.revision.clone().map(|id| (key.to_string(), id)));
            // A history orders results by this.
            if provenance.commit.revision.is_none() {
                provenance.commit = commit;
            }
        }
    }
}

/// A revision has no such file or folder.
#[derive(Debug, thiserror::Error)]
#[error("there is no {} at {revision:.12}", path.display())]
pub struct NotAtRevision {
    path: PathBuf,
    revision: String,
}

/// Copies the whole repository at a revision, since includes may lead anywhere in it. Points `paths`
/// and the include folders at that copy.
fn check_out(
    spec: &CorpusSpec,
    revision: &str,
    paths: &mut [PathBuf],
    options: &mut Options,
    launcher: &Launcher,
) -> Result<Arc<Install>> {
    let recipe = Recipe {
        name: "a copy of the corpus".to_owned(),
        repository: spec.repository()?,
        method: Method::Commands(Commands {
            steps: Vec::new(),
            folder: None,
            keeps_worktree: true,
        }),
    };
    let install = launcher.builder()?.build(&recipe, &Revision::Named(revision.to_owned()))?;
    let top = real_path(install.worktree())?;
    let in_copy = |path: &Path| {
        let real = real_path(path)?;
        anyhow::Ok(
            real.strip_prefix(&recipe.repository.top).map_or(real.clone(), |it| top.join(it)),
        )
    };
    for path in paths {
        let copy = in_copy(path)?;
        ensure!(copy.exists(), NotAtRevision { path: path.clone(), revision: revision.into() });
        *path = copy;
    }
    let folders = spec.include_folders.iter().map(|folder| in_copy(folder));
    options.include_folders = folders.collect::<Result<_>>()?;
    options.include_folders.retain(|folder| folder.exists());
    options.ceiling = Some(top);
    Ok(install)
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().with_context(|| format!("cannot find {}", path.display()))
}
