//! One side of a comparison: a compiler and its settings.

use std::str::FromStr;

use anyhow::{Result, bail};
use shaderstat_corpora::Stage;
use shaderstat_reports::Provenance;

use crate::worker::protocol::{self, Greeting};
use crate::worker::{Launch, Limits, Worker, builtin};

/// One `KEY=VALUE` of `--set`, `--before` or `--after`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub key: String,
    pub value: String,
}

impl Setting {
    pub const TARGET: &str = "target";

    pub fn new(key: &str, value: &str) -> Self {
        Self {
            key: key.to_owned(),
            value: value.to_owned(),
        }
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

/// A compiler that has accepted its settings.
pub struct Side {
    /// What messages call it. The only side of a run needs no name.
    pub name: Option<String>,
    launch: Launch,
    greeting: Greeting,
}

impl Side {
    /// Asks the compiler to check the settings. Of two with one key, the later wins.
    pub fn new(
        name: Option<String>,
        settings: &[Setting],
        verify: bool,
        limits: Limits,
    ) -> Result<Self> {
        let settings: Vec<_> = settings.iter().map(|s| (&*s.key, &*s.value)).collect();
        let launch = Launch {
            command: Box::new(builtin::command),
            hello: protocol::hello(&settings, verify),
            limits,
        };
        Ok(Self {
            name,
            greeting: launch.greeting()?,
            launch,
        })
    }

    pub fn worker(&self) -> Worker<'_> {
        Worker::new(&self.launch, &self.greeting)
    }

    /// Whether both are one compiler with the same options, however those were given.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.greeting == other.greeting
    }

    /// The name that the compiler's own rows have for this stage.
    pub fn stage_name(&self, stage: Stage) -> &str {
        let named = self.greeting.stages.get(stage.name());
        named.map_or(stage.name(), String::as_str)
    }

    pub fn provenance(&self) -> Provenance {
        let mut provenance = Provenance::default();
        provenance.compiler.clone_from(&self.greeting.compiler);
        provenance.version.clone_from(&self.greeting.version);
        provenance.target.clone_from(&self.greeting.target);
        provenance.options.clone_from(&self.greeting.options);
        provenance
    }
}
