//! What a corpus says of its own source files, in `shaderstat-corpus.toml`, and what flags add.

mod file;
pub(crate) mod stage_names;

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use shaderstat_common::glob::NameGlob;

use crate::{
    Define, Error, Options,
    glsl::{Api, Version},
};
use file::Contents;
pub(crate) use file::{EntryTable, Language};

pub(crate) const FILE: &str = "shaderstat-corpus.toml";

/// One `shaderstat-corpus.toml`.
#[derive(Debug)]
pub(crate) struct Rules {
    pub folder: PathBuf,
    contents: Contents,
}

/// Finds the rules of each folder: those in it, or else the nearest above it.
#[derive(Default)]
pub(crate) struct RuleFinder(HashMap<PathBuf, Option<Arc<Rules>>>);

/// How a source file is compiled, whatever its stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    /// For GLSL that names none.
    pub version: Option<Version>,
    pub api: Option<Api>,
}

/// All that is said of one file.
#[derive(Default)]
pub(crate) struct Instructions {
    pub is_excluded: bool,
    pub language: Option<Language>,
    /// Empty if the file must show its own.
    pub entries: Vec<EntryTable>,
    pub variants: BTreeMap<String, Vec<Define>>,
    pub settings: Settings,
}

impl RuleFinder {
    /// `folder` is absolute, with no `..` in it.
    pub fn rules_of(&mut self, folder: &Path) -> Result<Option<Arc<Rules>>, Error> {
        if let Some(known) = self.0.get(folder) {
            return Ok(known.clone());
        }
        let rules = match folder.parent() {
            _ if folder.join(FILE).symlink_metadata().is_ok() => Some(Arc::new(Rules {
                folder: folder.to_owned(),
                contents: Contents::read(&folder.join(FILE))?,
            })),
            Some(parent) => self.rules_of(parent)?,
            None => None,
        };
        self.0.insert(folder.to_owned(), rules.clone());
        Ok(rules)
    }

    /// A note for each pattern that matches none of the `files`, in the rules that are inside `top`.
    pub fn unused_patterns(&self, top: &Path, files: &[PathBuf]) -> Vec<String> {
        let all = self
            .0
            .iter()
            .filter_map(|(folder, rules)| rules.as_ref().filter(|rules| rules.folder == *folder));
        let mut notes = Vec::new();
        for rules in all.filter(|rules| rules.folder.starts_with(top)) {
            let Contents { exclude, shaders, .. } = &rules.contents;
            for pattern in exclude.iter().chain(shaders.iter().flat_map(|table| &table.files)) {
                if !files.iter().any(|file| rules.matches(std::slice::from_ref(pattern), file)) {
                    notes.push(format!(
                        "{}: `{}` matches no file",
                        rules.folder.join(FILE).display(),
                        pattern.text()
                    ));
                }
            }
        }
        notes.sort();
        notes
    }
}

impl Rules {
    fn matches(&self, patterns: &[NameGlob], file: &Path) -> bool {
        let inside = file.strip_prefix(&self.folder).map(Path::to_string_lossy);
        inside.is_ok_and(|inside| patterns.iter().any(|pattern| pattern.matches(&inside)))
    }

    fn apply(&self, file: &Path, to: &mut Instructions) {
        let Contents { defines, include, exclude, shaders, .. } = &self.contents;
        let tables: Vec<_> =
            shaders.iter().filter(|table| self.matches(&table.files, file)).collect();
        let folders = tables.iter().rev().flat_map(|table| &table.include).chain(include);
        to.settings.include_folders.extend(folders.map(|folder| self.folder.join(folder)));
        to.settings.define(defines);
        to.is_excluded = self.matches(exclude, file);
        for table in tables {
            to.language = table.language.or(to.language);
            to.settings.version = table.glsl_version.or(to.settings.version);
            to.settings.api = table.api.or(to.settings.api);
            to.settings.define(&table.defines);
            to.variants.extend(
                table.variants.iter().map(|(name, defines)| (name.0.clone(), defines.clone())),
            );
            if !table.entries.is_empty() {
                to.entries.clone_from(&table.entries);
            } else if table.stage.is_some() || table.entry.is_some() {
                let earlier = to.entries.pop().filter(|_| to.entries.is_empty());
                let (stage, entry) =
                    earlier.map_or((None, None), |earlier| (earlier.stage, earlier.entry));
                let (stage, entry) = (table.stage.or(stage), table.entry.clone().or(entry));
                to.entries = vec![EntryTable { stage, entry, defines: Vec::new() }];
            }
        }
    }
}

impl Instructions {
    /// Later tables override earlier ones, and the options override them all.
    pub fn for_file(file: &Path, rules: Option<&Rules>, options: &Options) -> Self {
        let mut instructions = Self::default();
        instructions.settings.include_folders.clone_from(&options.include_folders);
        if let Some(rules) = rules {
            rules.apply(file, &mut instructions);
        }
        instructions.settings.define(&options.defines);
        instructions
    }
}

impl Settings {
    /// Each replaces any define of the same name.
    pub fn define(&mut self, defines: &[Define]) {
        for define in defines {
            self.defines.retain(|earlier| earlier.name != define.name);
            self.defines.push(define.clone());
        }
    }
}
