//! What a corpus says of its own source files, in `shaderstat-corpus.toml`, and what flags add.

mod file;
pub(crate) mod stage_names;
mod values;

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use shaderstat_common::glob::NameGlob;
use walkdir::WalkDir;

use crate::{
    Define, Error, Options,
    files::is_tool_folder,
    glsl::{Api, Version},
    translate::ExtraFlags,
};
use file::{Contents, Table};
pub(crate) use file::{EntryTable, Language};
use values::{Flag, HlslVersion};

pub(crate) const FILE: &str = "shaderstat-corpus.toml";
/// Starts a comment in which a source file gives keys of `[[shaders]]` for itself.
pub(crate) const OWN_RULES: &str = "// shaderstat-corpus:";

/// One `shaderstat-corpus.toml`.
#[derive(Debug)]
pub(crate) struct Rules {
    pub folder: PathBuf,
    contents: Contents,
}

/// Finds the rules of each folder: those in it, or else the nearest above it.
pub(crate) struct RuleFinder(HashMap<PathBuf, Option<Arc<Rules>>>);

/// How a source file is compiled, whatever its stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    /// The version of GLSL that has no `#version`.
    pub version: Option<Version>,
    pub api: Option<Api>,
    pub flags: ExtraFlags,
}

/// What the rules and the flags say of one file.
#[derive(Clone, Default)]
pub(crate) struct Instructions {
    pub is_excluded: bool,
    pub language: Option<Language>,
    /// Whether the user's own translator takes the file.
    pub has_translator: bool,
    /// The entry points that the rules give. With none, they are looked for in the file.
    pub entries: Vec<EntryTable>,
    pub variants: BTreeMap<String, Vec<Define>>,
    pub settings: Settings,
}

impl RuleFinder {
    pub fn new(options: &Options) -> Self {
        let above = options.ceiling.as_deref().and_then(Path::parent);
        Self(above.map(|folder| (folder.to_owned(), None)).into_iter().collect())
    }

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

    fn all(&self) -> impl Iterator<Item = &Rules> {
        let own = self.0.iter();
        own.filter_map(|(folder, rules)| rules.as_deref().filter(|rules| rules.folder == *folder))
    }

    /// The path of each `shaderstat-corpus.toml` that has been read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.all().map(|rules| rules.folder.join(FILE)).collect()
    }

    /// A note for each pattern that matches no file which follows its rules. `files` are those of
    /// the corpus, which may be only a part of what the rules cover.
    pub fn unused_patterns(&self, files: &[PathBuf]) -> Vec<String> {
        let mut notes = Vec::new();
        for rules in self.all() {
            let follows_them = |file: &PathBuf| {
                let nearest = file.parent().and_then(|folder| self.0.get(folder)?.as_ref());
                nearest.is_some_and(|nearest| nearest.folder == rules.folder)
            };
            let Contents { exclude, shaders, .. } = &rules.contents;
            for pattern in exclude.iter().chain(shaders.iter().flat_map(|table| &table.files)) {
                let matches = |file: &PathBuf| rules.matches(std::slice::from_ref(pattern), file);
                if !files.iter().any(|file| matches(file) && follows_them(file))
                    && !rules.files_near(pattern).any(|file| matches(&file))
                {
                    let (file, pattern) = (rules.folder.join(FILE), pattern.text());
                    notes.push(format!("{}: `{pattern}` matches no file", file.display()));
                }
            }
        }
        notes.sort();
        notes
    }
}

impl Rules {
    /// The files that follow these rules, in the folder that the pattern starts with.
    fn files_near(&self, pattern: &NameGlob) -> impl Iterator<Item = PathBuf> {
        let literal = pattern.text().split(['*', '?', '[', '{']).next().unwrap_or_default();
        let start = self.folder.join(literal.rsplit_once('/').map_or("", |(folder, _)| folder));
        let has_other_rules = |folder: &Path| folder != self.folder && folder.join(FILE).exists();
        let walk = WalkDir::new(start).into_iter().filter_entry(move |it| {
            !it.file_type().is_dir() || !(has_other_rules(it.path()) || is_tool_folder(it.path()))
        });
        walk.flatten().filter(|it| !it.file_type().is_dir()).map(walkdir::DirEntry::into_path)
    }

    fn matches(&self, patterns: &[NameGlob], file: &Path) -> bool {
        let inside = file.strip_prefix(&self.folder).map(Path::to_string_lossy);
        inside.is_ok_and(|inside| patterns.iter().any(|pattern| pattern.matches(&inside)))
    }

    fn apply(&self, file: &Path, to: &mut Instructions) {
        let Contents {
            defines,
            include,
            exclude,
            shaders,
            hlsl_version,
            dxc_flags,
            glslang_flags,
            ..
        } = &self.contents;
        let tables: Vec<_> =
            shaders.iter().filter(|table| self.matches(&table.files, file)).collect();
        let folders = tables.iter().rev().flat_map(|table| &table.include).chain(include);
        to.settings.include_folders.extend(folders.map(|folder| self.folder.join(folder)));
        to.settings.define(defines);
        to.is_excluded = self.matches(exclude, file);
        to.settings.add_flags(*hlsl_version, dxc_flags, glslang_flags);
        tables.into_iter().for_each(|table| to.add(table));
    }
}

impl Instructions {
    /// Applies all of a table but its include folders.
    fn add(&mut self, table: &Table) {
        self.language = table.language.or(self.language);
        self.settings.version = table.glsl_version.or(self.settings.version);
        self.settings.api = table.api.or(self.settings.api);
        self.settings.define(&table.defines);
        self.settings.add_flags(table.hlsl_version, &table.dxc_flags, &table.glslang_flags);
        let variants = table.variants.iter();
        self.variants.extend(variants.map(|(name, defines)| (name.0.clone(), defines.clone())));
        if !table.entries.is_empty() {
            self.entries.clone_from(&table.entries);
        } else if table.stage.is_some() || table.entry.is_some() {
            let earlier = self.entries.pop().filter(|_| self.entries.is_empty());
            let (stage, entry) = earlier.map_or((None, None), |it| (it.stage, it.entry));
            let (stage, entry) = (table.stage.or(stage), table.entry.clone().or(entry));
            self.entries = vec![EntryTable { stage, entry, defines: Vec::new() }];
        }
    }

    /// Adds the keys of an [`OWN_RULES`] comment in the file at `path`, which override all others.
    pub fn with_own(&self, keys: &str, path: &Path) -> Result<Self, String> {
        let (table, mut instructions) = (Table::inline(keys)?, self.clone());
        let folders = table.include.iter().map(|folder| path.with_file_name(folder));
        instructions.settings.include_folders.splice(..0, folders);
        instructions.add(&table);
        Ok(instructions)
    }

    /// Later tables override earlier ones, and the options override them all.
    pub fn for_file(file: &Path, rules: Option<&Rules>, options: &Options) -> Self {
        let mut instructions = Self::default();
        instructions.settings.include_folders.clone_from(&options.include_folders);
        if let Some(rules) = rules {
            rules.apply(file, &mut instructions);
        }
        instructions.settings.define(&options.defines);
        instructions.has_translator = options.translator.as_ref().is_some_and(|it| it.takes(file));
        instructions
    }
}

impl Settings {
    /// Of two flags that disagree, a translator obeys the later.
    fn add_flags(&mut self, hlsl_version: Option<HlslVersion>, dxc: &[Flag], glslang: &[Flag]) {
        if let Some(HlslVersion(year)) = hlsl_version {
            self.flags.dxc.extend(["-HV".to_owned(), year.to_string()]);
        }
        self.flags.dxc.extend(dxc.iter().map(|flag| flag.0.clone()));
        self.flags.glslang.extend(glslang.iter().map(|flag| flag.0.clone()));
    }

    /// Adds defines, in the place of any earlier ones with the same names.
    pub fn define(&mut self, defines: &[Define]) {
        for define in defines {
            self.defines.retain(|earlier| earlier.name != define.name);
            self.defines.push(define.clone());
        }
    }
}
