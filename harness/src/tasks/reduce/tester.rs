//! Compiles a candidate on either side, with workers that stay running.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use shaderstat_common::system::process::Limits;
use shaderstat_corpora::Corpus;
use shaderstat_reports::{Catalogue, Row};
use tempfile::TempDir;

use super::Deadline;
use crate::backend::{Backend, Failure, Supervisor};
use crate::measure::compile_alone;

/// What every candidate's rows are called, so that those of two sides pair.
const NAME: &str = "candidate";

/// The before and after sides.
pub struct Compilers<'a> {
    pub backends: [&'a dyn Backend; 2],
    /// Their translators are given the candidates.
    pub corpora: [&'a Corpus; 2],
    pub limits: Limits,
    pub catalogue: Catalogue,
}

pub struct Tester<'a> {
    pub compilers: Compilers<'a>,
    supervisors: [Supervisor; 2],
    pub deadline: &'a Deadline,
    /// The before side's rows, if it has another shader, which then stays as it is.
    baseline: Option<Vec<Row>>,
    folder: TempDir,
    file: PathBuf,
    /// The candidate, listed for each different corpus, or why it is no shader.
    listed: Vec<Result<Corpus, String>>,
}

impl<'a> Tester<'a> {
    pub fn new(
        compilers: Compilers<'a>,
        extension: &OsStr,
        deadline: &'a Deadline,
    ) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("shaderstat-reduce").tempdir()?;
        Ok(Self {
            supervisors: [(); 2].map(|()| Supervisor::new(compilers.limits)),
            compilers,
            deadline,
            baseline: None,
            file: folder.path().join(NAME).with_extension(extension),
            folder,
            listed: Vec::new(),
        })
    }

    /// For files that last only as long as the reduction.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Makes these bytes the candidate.
    pub fn load(&mut self, bytes: &[u8]) -> Result<()> {
        fs::write(&self.file, bytes)?;
        let mut corpora = self.compilers.corpora.to_vec();
        corpora.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let open = |corpus: &Corpus| corpus.open_alike(&self.file).map_err(|it| it.to_string());
        self.listed = corpora.into_iter().map(open).collect();
        Ok(())
    }

    /// Holds later candidates against this shader on the before side or, with none, against themselves.
    pub fn set_baseline(&mut self, shader: Option<&[u8]>) -> Result<()> {
        self.baseline = None;
        if let Some(bytes) = shader {
            self.load(bytes)?;
            self.baseline = Some(self.rows(0)?);
        }
        Ok(())
    }

    /// Gives up on later candidates sooner than `--timeout` would.
    pub fn shorten_timeout(&mut self, time: Duration) {
        self.compilers.limits.time = self.compilers.limits.time.min(time);
    }

    /// The candidate's rows on one side. There is always one, if only for a failure.
    pub fn rows(&mut self, side: usize) -> Result<Vec<Row>> {
        if let Some(rows) = self.baseline.as_ref().filter(|_| side == 0) {
            return Ok(rows.clone());
        }
        let shaders = match &self.listed[side.min(self.listed.len() - 1)] {
            Ok(corpus) => Vec::from_iter(corpus.shaders()),
            Err(why) => return Ok(vec![Failure::failed(why).row(NAME, "")]),
        };
        let (backend, supervisor) = (self.compilers.backends[side], &mut self.supervisors[side]);
        let mut rows = Vec::new();
        for job in backend.unit().jobs(&shaders)? {
            supervisor.set_timeout(self.compilers.limits.time.min(self.deadline.remaining()));
            let compiled = match job.load() {
                Ok(input) => compile_alone(backend, &input, supervisor)?,
                Err(failure) => Err(failure),
            };
            supervisor.printed.clear();
            match compiled {
                Ok(compiled) => rows.extend(compiled.rows.into_iter().map(|(row, _)| row)),
                Err(failure) => rows.push(failure.row(NAME, "")),
            }
        }
        if rows.is_empty() {
            rows.push(Failure::failed("the compiler gave no statistics").row(NAME, ""));
        }
        rows.iter_mut().for_each(|row| row.shader = NAME.into());
        Ok(rows)
    }
}
