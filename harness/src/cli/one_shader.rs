//! The arguments of the commands that take one shader.

use std::path::Path;

use anyhow::{Result, ensure};
use shaderstat_common::glob::name_and_files;

use super::flags::{Flags, Scope, TwoSides};
use crate::measure::{Experiment, Session};
use crate::side::{Config, Sight};
use crate::tasks::one_shader::{self, OneShader};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The shader's name as reports print it, or the end of that name
    pub name: String,
    #[command(flatten)]
    pub flags: Flags,
}

impl Args {
    /// The corpus is the shader's own file if the user names none.
    pub fn experiment<'a>(
        &self,
        sides: Option<&TwoSides>,
        session: &'a Session,
    ) -> Result<Experiment<'a>> {
        let mut design = self.flags.design(sides);
        let file = name_and_files(&self.name).map(Path::new).find(|file| file.is_file());
        design
            .corpus
            .paths
            .extend(file.filter(|_| self.flags.corpus.is_empty()).map(Path::to_owned));
        let mut experiment = Experiment::new(&design, session)?;
        one_shader::keep_platforms_with(&self.name, &mut experiment);
        Ok(experiment)
    }

    pub fn session(&self, config: Config) -> Result<Session> {
        self.flags.session(&Scope::default(), None, config)
    }

    /// Starts the sides for a `command` that shows their code.
    pub fn with_code<const N: usize>(
        &self,
        command: &str,
        experiment: &Experiment,
    ) -> Result<OneShader<N>> {
        ensure!(
            experiment.compiles_with(|spec| !spec.is_command()),
            "{command} needs the code, which saved results and commands do not give"
        );
        OneShader::start(&self.name, experiment, Sight::Code.into())
    }
}
