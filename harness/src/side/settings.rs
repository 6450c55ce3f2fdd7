//! The `KEY=VALUE` settings of a side, sorted by what they are about.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use shaderstat_build::Revision;

const REV_AND_SOURCE: &str = "source.WORD= changes the working tree, so its side cannot have rev=";

/// One `KEY=VALUE` of `--set`, `--before` or `--after`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

impl Setting {
    pub const TARGET: &str = "target";
    pub const MESA: &str = "mesa";
    pub const CORPUS: &str = "corpus";
    pub const CORPUS_REVISION: &str = "corpus-rev";
    pub const TRANSLATOR: &str = "translator";
    pub const TRANSLATOR_REVISION: &str = "translator-rev";
    pub const PREPROCESS: &str = "preprocess";
    /// The start of a key that names a macro.
    pub const DEFINE: &str = "define.";

    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.to_owned(), value: value.to_owned() }
    }

    /// Whether it chooses shaders, or changes their source.
    pub fn is_about_source(&self) -> bool {
        [Self::CORPUS, Self::CORPUS_REVISION].contains(&&*self.key)
            || self.key.starts_with(Self::DEFINE)
    }

    fn is_about_translator(&self) -> bool {
        [Self::TRANSLATOR, Self::TRANSLATOR_REVISION, Self::PREPROCESS].contains(&&*self.key)
    }
}

impl FromStr for Setting {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('=') {
            Some((key, value)) if !key.is_empty() => Ok(Self::new(key, value)),
            _ => bail!("a setting is KEY=VALUE, such as sink-uniforms=off"),
        }
    }
}

/// Where the user says that a side's rows come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Builtin,
    /// `compiler=vulkan`
    Vulkan,
    /// `compiler=NAME`
    Defined(String),
    /// `command=PROGRAM ARG... {}`
    Command(Vec<String>),
    /// `results=FILE`
    Results(PathBuf),
}

impl Choice {
    fn of(Setting { key, value }: &Setting) -> Result<Option<Self>> {
        let source = match key.as_str() {
            "compiler" if value == "builtin" => Self::Builtin,
            "compiler" if value == "vulkan" => Self::Vulkan,
            "compiler" => Self::Defined(value.clone()),
            "command" => Self::Command(shell_words::split(value).context("cannot split command=")?),
            "results" => Self::Results(value.into()),
            _ => return Ok(None),
        };
        ensure!(!value.trim().is_empty(), "{key}= needs a value");
        Ok(Some(source))
    }
}

/// What the user asked of one side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub(super) source: Choice,
    pub revision: Option<Revision>,
    pub env: BTreeMap<String, String>,
    /// Those about the corpus and its translators, by key.
    pub inputs: BTreeMap<String, String>,
    /// The target and the compiler's own options, in the order given.
    pub options: Vec<Setting>,
}

impl Settings {
    /// A side's `own` settings override the `shared` ones. Of two with one key, the later wins.
    pub fn new(shared: &[Setting], own: &[Setting]) -> Result<Self> {
        let mut spec = Self {
            source: Choice::Builtin,
            revision: None,
            env: BTreeMap::new(),
            inputs: BTreeMap::new(),
            options: Vec::new(),
        };
        for settings in [shared, own] {
            spec.apply(settings)?;
        }
        Ok(spec)
    }

    /// A revision is compared with the working tree, built in the same way, and not with this
    /// program, which may be older than either.
    pub fn build_alike(sides: &mut [Self]) {
        let compiler =
            |side: &Self| (side.source.clone(), side.option(Setting::MESA).map(str::to_owned));
        let built =
            Vec::from_iter(sides.iter().filter(|side| side.revision.is_some()).map(compiler));
        for side in sides.iter_mut().filter(|side| built.contains(&compiler(side))) {
            side.revision.get_or_insert(Revision::WorkingTree);
        }
    }

    pub fn target(&self) -> Option<&str> {
        self.option(Setting::TARGET)
    }

    fn option(&self, key: &str) -> Option<&str> {
        let last = self.options.iter().rfind(|option| option.key == key);
        last.map(|option| option.value.as_str())
    }

    fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        let (mut source_key, mut other_key) = (None, None);
        for setting @ Setting { key, value } in settings {
            if let Some(source) = Choice::of(setting)? {
                if let Some(earlier) = source_key.replace(key).filter(|earlier| *earlier != key) {
                    bail!("give a side either {earlier}= or {key}=, not both");
                }
                self.source = source;
                continue;
            }
            other_key = Some(key);
            if key == "rev" {
                ensure!(!value.is_empty(), "rev= needs a value");
                ensure!(!matches!(self.revision, Some(Revision::Edited(_))), REV_AND_SOURCE);
                self.revision = Some(Revision::Named(value.clone()));
            } else if let Some(word) = key.strip_prefix("source.") {
                match self.revision.get_or_insert(Revision::Edited(Default::default())) {
                    Revision::Edited(words) => words.insert(word, value)?,
                    _ => bail!(REV_AND_SOURCE),
                }
            } else if let Some(name) = key.strip_prefix("env.") {
                ensure!(!name.is_empty(), "env. needs a name, as in env.ACO_DEBUG=nosched");
                self.env.insert(name.to_owned(), value.clone());
            } else if setting.is_about_source() || setting.is_about_translator() {
                let may_be_empty = key.starts_with(Setting::DEFINE);
                ensure!(may_be_empty || !value.trim().is_empty(), "{key}= needs a value");
                self.inputs.insert(key.clone(), value.clone());
            } else {
                self.options.push(setting.clone());
            }
        }
        // Shared settings are meant for the side that is compiled, so only these are a mistake.
        if let Some(key) = other_key.filter(|_| matches!(self.source, Choice::Results(_))) {
            bail!("nothing is compiled for a side with results=, so {key}= cannot apply to it");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(shared: &[&str], own: &[&str]) -> Settings {
        let parse = |all: &[&str]| all.iter().map(|s| s.parse().unwrap()).collect::<Vec<_>>();
        Settings::new(&parse(shared), &parse(own)).unwrap()
    }

    #[test]
    fn a_command_is_split_as_a_shell_would_but_nothing_is_expanded() {
        let words = ["my run", "a=b", "$HOME;", "{}"].map(String::from);
        let spec = spec(&["compiler=x"], &["command='my run' a=b $HOME; {}"]);
        assert_eq!(spec.source, Choice::Command(words.into()));
    }

    #[test]
    fn only_the_same_compiler_is_built_from_the_working_tree() {
        let other = |own| {
            let mut pair = [spec(&[], &["rev=main"]), spec(&[], own)];
            Settings::build_alike(&mut pair);
            pair[1].revision.clone()
        };
        assert_eq!(other(&[]), Some(Revision::WorkingTree));
        assert_eq!(other(&["rev=v2"]), Some(Revision::Named("v2".into())));
        assert_eq!(other(&["compiler=vulkan"]), None);
    }
}
