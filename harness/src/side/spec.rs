//! What the settings of a side ask for, before anything is built or started.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};

use crate::build::Revision;

/// One `KEY=VALUE` of `--set`, `--before` or `--after`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

impl Setting {
    pub const TARGET: &str = "target";
    pub const MESA: &str = "mesa";

    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.to_owned(), value: value.to_owned() }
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

/// Where a side's rows come from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// `compiler=NAME`
    Compiler(String),
    /// `command=PROGRAM ARG... {}`
    Command(Vec<String>),
    /// `results=FILE`
    Results(PathBuf),
}

pub const BUILTIN: &str = "builtin";

impl Source {
    fn of(Setting { key, value }: &Setting) -> Result<Option<Self>> {
        let source = match key.as_str() {
            "compiler" => Self::Compiler(value.clone()),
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
pub struct Spec {
    pub source: Source,
    pub revision: Option<Revision>,
    pub env: BTreeMap<String, String>,
    /// The target and the compiler's own options, in the order given.
    pub options: Vec<Setting>,
}

impl Spec {
    /// A side's `own` settings override the `shared` ones. Of two with one key, the later wins.
    pub fn new(shared: &[Setting], own: &[Setting]) -> Result<Self> {
        let mut spec = Self {
            source: Source::Compiler(BUILTIN.to_owned()),
            revision: None,
            env: BTreeMap::new(),
            options: Vec::new(),
        };
        for settings in [shared, own] {
            spec.apply(settings)?;
        }
        Ok(spec)
    }

    /// The two sides of a comparison. A revision is compared with the working tree, built in the
    /// same way, and not with this program, which may be older than either.
    pub fn pair(mut pair: [Self; 2]) -> [Self; 2] {
        let is_one_compiler = pair[0].source == pair[1].source
            && pair[0].option(Setting::MESA) == pair[1].option(Setting::MESA);
        if is_one_compiler && pair.iter().any(|spec| spec.revision.is_some()) {
            for spec in &mut pair {
                spec.revision.get_or_insert(Revision::WorkingTree);
            }
        }
        pair
    }

    pub fn target(&self) -> Option<&str> {
        self.option(Setting::TARGET)
    }

    fn option(&self, key: &str) -> Option<&str> {
        let last = self.options.iter().rfind(|option| option.key == key);
        last.map(|option| option.value.as_str())
    }

    /// Whether the target is `DRIVER:GPU`.
    pub fn names_driver(&self) -> bool {
        self.target().is_some_and(|target| target.contains(':'))
    }

    pub fn compiles(&self) -> bool {
        !matches!(self.source, Source::Results(_))
    }

    fn apply(&mut self, settings: &[Setting]) -> Result<()> {
        let (mut source_key, mut other_key) = (None, None);
        for setting @ Setting { key, value } in settings {
            if let Some(source) = Source::of(setting)? {
                if let Some(earlier) = source_key.replace(key).filter(|earlier| *earlier != key) {
                    bail!("give a side either {earlier}= or {key}=, not both");
                }
                self.source = source;
                continue;
            }
            other_key = Some(key);
            if key == "rev" {
                ensure!(!value.is_empty(), "rev= needs a value");
                self.revision = Some(Revision::Named(value.clone()));
            } else if let Some(name) = key.strip_prefix("env.") {
                ensure!(!name.is_empty(), "env. needs a name, as in env.ACO_DEBUG=nosched");
                self.env.insert(name.to_owned(), value.clone());
            } else {
                self.options.push(setting.clone());
            }
        }
        // Shared settings are meant for the side that is compiled, so only these are a mistake.
        if let Some(key) = other_key.filter(|_| !self.compiles()) {
            bail!("nothing is compiled for a side with results=, so {key}= cannot apply to it");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(shared: &[&str], own: &[&str]) -> Spec {
        let parse = |all: &[&str]| all.iter().map(|s| s.parse().unwrap()).collect::<Vec<_>>();
        Spec::new(&parse(shared), &parse(own)).unwrap()
    }

    #[test]
    fn a_command_is_split_as_a_shell_would_but_nothing_is_expanded() {
        let words = ["my run", "a=b", "$HOME;", "{}"].map(String::from);
        let spec = spec(&["compiler=x"], &["command='my run' a=b $HOME; {}"]);
        assert_eq!(spec.source, Source::Command(words.into()));
    }

    #[test]
    fn only_the_same_compiler_is_built_from_the_working_tree() {
        let other =
            |own| Spec::pair([spec(&[], &["rev=main"]), spec(&[], own)])[1].revision.clone();
        assert_eq!(other(&[]), Some(Revision::WorkingTree));
        assert_eq!(other(&["rev=v2"]), Some(Revision::Named("v2".into())));
        assert_eq!(other(&["compiler=vulkan"]), None);
    }
}
