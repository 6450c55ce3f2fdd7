//! Manifests: which packages a corpus comes from, and how its shaders are put together.

use std::{collections::BTreeMap, fmt, fs, io, path::Path};

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use shaderstat_common::{
    text::printable,
    versioned::{self, IfMissing},
};

use super::{Fault, store::RESERVED_NAMES};
use crate::{ContentHash, Error, files};

static PUBLIC: Dir = include_dir!("$CARGO_MANIFEST_DIR/manifests");

/// What a fetched corpus calls its copies of the manifest and of the table of variants.
const COPIES: [&str; 2] = [".manifest", ".variants"];

/// The description of a corpus that can be fetched.
#[derive(Clone, Debug)]
pub struct Manifest {
    name: String,
    pub(super) is_public: bool,
    pub(super) contents: Contents,
    /// The rows of the file that `contents.variants` names, split at tabs.
    pub(super) variants: Vec<Vec<String>>,
    pub(super) hash: ContentHash,
    /// The manifest and the table of variants, as they were read.
    texts: [String; 2],
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Contents {
    #[serde(rename = "version")]
    _version: u32,
    description: String,
    licence: String,
    variants: Option<String>,
    pub packages: Vec<Package>,
    #[serde(default)]
    pub data: BTreeMap<String, toml::Value>,
    pub files: Vec<FileRule>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Package {
    pub registry: Registry,
    pub name: String,
    pub version: String,
    /// The release of Debian that has this version.
    pub suite: Option<String>,
    pub sha256: String,
    /// The starts of the paths that the recipe reads.
    pub keep: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Registry {
    Crates,
    Npm,
    Debian,
}

/// Makes one source file for each combination of values.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FileRule {
    /// Clauses of the form `NAME in EXPRESSION`. A clause can use the names before it.
    #[serde(default, rename = "for")]
    pub axes: Vec<String>,
    pub name: String,
    pub text: String,
}

impl Manifest {
    /// The manifests that are built in, by name.
    pub fn public() -> Vec<Self> {
        let text = |path: &Path| {
            PUBLIC
                .get_file(path)
                .and_then(|file| file.contents_utf8())
                .map(str::to_owned)
                .ok_or("no such file".into())
        };
        let paths = PUBLIC
            .files()
            .map(|file| file.path())
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
        let mut manifests: Vec<_> = paths
            .map(|path| Self::parse(path, true, text).expect("built-in manifests are tested"))
            .collect();
        manifests.sort_by(|a, b| a.name.cmp(&b.name));
        manifests
    }

    /// Reads a manifest of the user's own. Its corpus has the file's name, less the extension.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let refuse = |reason: &str| Error::Manifest {
            path: path.to_owned(),
            reason: printable(reason).into_owned(),
        };
        let manifest = Self::parse(path, false, |path| Ok(files::read_text(path)?))
            .map_err(|fault| refuse(&fault.to_string()))?;
        if RESERVED_NAMES.contains(&manifest.name())
            || Self::public().iter().any(|public| public.name == manifest.name)
        {
            return Err(refuse("a built-in corpus has this name; rename the file"));
        }
        Ok(manifest)
    }

    /// Keeps the manifest in its corpus's folder, from where a later release can build it again.
    pub(super) fn save_copy(&self, folder: &Path) -> io::Result<()> {
        COPIES
            .iter()
            .zip(&self.texts)
            .try_for_each(|(name, text)| fs::write(folder.join(name), text))
    }

    pub(super) fn read_copy(name: &str, folder: &Path) -> Result<Self, Fault> {
        let path = format!("{name}.toml");
        Self::parse(path.as_ref(), false, |wanted| {
            Ok(fs::read_to_string(folder.join(COPIES[usize::from(wanted != &*path)]))?)
        })
    }

    fn parse(
        path: &Path,
        is_public: bool,
        read: impl Fn(&Path) -> Result<String, Fault>,
    ) -> Result<Self, Fault> {
        let text = read(path)?;
        let parsed = versioned::parse(&text, 1, IfMissing::Refuse);
        let mut contents: Contents = parsed.map_err(|error| match files::locate(&text, error) {
            (Some(line), reason) => format!("line {line}: {reason}"),
            (None, reason) => reason,
        })?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        check_word("corpus name", &name, "")?;
        contents.packages.iter_mut().try_for_each(Package::check)?;
        let table = contents.variants.as_ref().map(|file| {
            read(&path.with_file_name(file)).map_err(|fault| format!("{file}: {fault}"))
        });
        let table = table.transpose()?.unwrap_or_default();
        Ok(Self {
            name,
            is_public,
            contents,
            variants: rows(&table)?,
            hash: ContentHash::of(&[text.as_bytes(), table.as_bytes()]),
            texts: [text, table],
        })
    }

    /// The name of the corpus.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its shaders are, in a few words.
    pub fn description(&self) -> &str {
        &self.contents.description
    }

    /// The licence of its shaders.
    pub fn licence(&self) -> &str {
        &self.contents.licence
    }

    /// The packages, written as `crate smaa 0.21.0`.
    pub fn packages(&self) -> Vec<String> {
        self.contents.packages.iter().map(Package::to_string).collect()
    }
}

/// Spreadsheets pad short rows, so only the empty cells at the end of a row are dropped.
fn rows(table: &str) -> csv::Result<Vec<Vec<String>>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(b'\t')
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(table.as_bytes());
    let mut rows = Vec::new();
    for row in reader.deserialize() {
        let mut row: Vec<String> = row?;
        while row.pop_if(|cell| cell.is_empty()).is_some() {}
        rows.extend((!row.is_empty()).then_some(row));
    }
    Ok(rows)
}

impl Package {
    /// A client must not take a name or a version for a flag, a path or an address, since it would
    /// build what it finds there.
    fn check(&mut self) -> Result<(), Fault> {
        let scoped = self.name.strip_prefix('@').and_then(|name| name.split_once('/'));
        match (self.registry, scoped) {
            (Registry::Npm, Some((scope, name))) => {
                [scope, name].iter().try_for_each(|part| check_word("package name", part, ""))?
            }
            _ => check_word("package name", &self.name, "+")?,
        }
        check_word(
            "version",
            &self.version,
            if matches!(self.registry, Registry::Debian) { "+~:" } else { "+" },
        )?;
        // npm reads a local file for a version that ends like an archive.
        let is_archive = [".tgz", ".tar", ".gz"]
            .iter()
            .any(|end| self.version.to_ascii_lowercase().ends_with(end));
        if is_archive || !self.version.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(format!("`{}` is not an exact version", self.version).into());
        }
        self.suite.iter().try_for_each(|suite| check_word("suite", suite, ""))?;
        let checksum: [u8; 32] = hex::FromHex::from_hex(&self.sha256)
            .map_err(|_| format!("the sha256 of {} is not 64 hexadecimal digits", self.name))?;
        self.sha256 = hex::encode(checksum);
        Ok(())
    }
}

fn check_word(what: &str, word: &str, also: &str) -> Result<(), Fault> {
    let is_allowed = |character: char| {
        character.is_ascii_alphanumeric() || "._-".contains(character) || also.contains(character)
    };
    if word.starts_with(|first: char| first.is_ascii_alphanumeric()) && word.chars().all(is_allowed)
    {
        return Ok(());
    }
    Err(format!(
        "the {what} `{word}` must start with a letter or digit, and have only those and `._-{also}`"
    )
    .into())
}

impl fmt::Display for Package {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.registry {
            Registry::Crates => "crate",
            Registry::Npm => "npm package",
            Registry::Debian => "Debian source",
        };
        write!(formatter, "{kind} {} {}", self.name, self.version)
    }
}
