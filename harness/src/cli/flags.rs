//! The flags of the commands that compile, in groups that each command chooses from.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use shaderstat_common::glob::NameGlob;
use shaderstat_common::system::process::{Bytes, Limits, MemoryGauge};
use shaderstat_corpora::Define;
use shaderstat_reports::{ResultFormat, Shard};

use crate::cache::CacheFolder;
use crate::measure::{Affected, Design, Selection, Session};
use crate::side::{Config, CorpusSpec, Launcher, Setting};

pub const DEFAULT_MEMORY_LIMIT: Bytes = Bytes(2 << 30);

/// What every side has in common.
#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Folders or files of shaders [default: the built-in corpus]
    pub corpus: Vec<PathBuf>,
    /// The GPU to compile for, such as v3d or radv:navi31, or a set such as mesa-ci; repeat it for more.
    /// TARGET=PATH gives it a corpus of its own
    #[arg(long = "target", value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Set a compiler option, such as registers=32, or compiler=NAME, rev=REV, env.NAME=VALUE,
    /// mesa=PATH, meson.NAME=VALUE, results=FILE, 'command=PROGRAM {}', corpus=PATH, corpus-rev=REV,
    /// define.NAME=VALUE, translator=NAME, translator-rev=REV or 'preprocess=PROGRAM {in} {out}'
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Setting>,
    /// Define a macro in every GLSL and HLSL file
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<Define>,
    /// Look in this folder for the files that GLSL and HLSL include
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Go on without the targets whose drivers or shims are not installed
    #[arg(long)]
    skip_missing: bool,
    /// Neither use nor keep cached results and translations
    #[arg(long)]
    pub no_cache: bool,
    /// Compile this many shaders at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Give up on a shader after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// Give up on a shader when the compiler takes more memory, such as 512M [default: 2G]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    memory_limit: Option<Bytes>,
}

/// The settings of the two sides of a comparison.
#[derive(clap::Args)]
#[group(skip)]
pub struct TwoSides {
    /// A setting for the before side only, such as rev=main or results=FILE
    #[arg(long, value_name = "KEY=VALUE")]
    pub before: Vec<Setting>,
    /// A setting for the after side only
    #[arg(long, value_name = "KEY=VALUE")]
    pub after: Vec<Setting>,
}

/// Which shaders of a corpus are compiled, and whether their code is checked.
#[derive(Default, clap::Args)]
#[group(skip)]
pub struct Scope {
    /// Compile only the shaders whose names match; * also matches /
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<NameGlob>,
    /// Compile only the shaders that changed in this report, from `compare -o REPORT.json`
    #[arg(long, value_name = "REPORT.json")]
    only_affected: Option<PathBuf>,
    /// Check that the code does what each shader says; exit with 1 if it does not
    #[arg(long)]
    pub verify: bool,
}

/// How results are made that may be saved.
#[derive(clap::Args)]
#[group(skip)]
pub struct Saving {
    /// Save no hashes of the code, which most drivers take half as long again to give
    #[arg(long)]
    no_code: bool,
    /// Compile only the Ith of N equal parts of the corpus, counted from 1; see `merge`
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl Saving {
    /// Whether any of these files is to keep the hashes of the code.
    pub fn saves_code(&self, files: &[Option<&Path>]) -> bool {
        let is_native = |path: &&Path| {
            ResultFormat::from_path(path).map_or(true, |it| it == ResultFormat::Native)
        };
        !self.no_code && files.iter().flatten().any(is_native)
    }
}

impl Flags {
    /// An experiment with these two sides, or else with one.
    pub fn design(&self, sides: Option<&TwoSides>) -> Design {
        let (paths, defines, include_folders) =
            (self.corpus.clone(), self.defines.clone(), self.include_folders.clone());
        let named = |it: &TwoSides| {
            vec![("before".into(), it.before.clone()), ("after".into(), it.after.clone())]
        };
        Design {
            corpus: CorpusSpec { paths, defines, include_folders, ..CorpusSpec::default() },
            targets: self.targets.clone(),
            shared: self.set.clone(),
            sides: sides.map_or(vec![Default::default()], named),
            skips_missing: self.skip_missing,
            ..Design::default()
        }
    }

    pub fn session(&self, scope: &Scope, shard: Option<Shard>, config: Config) -> Result<Session> {
        ensure!(
            self.memory_limit.is_none() || MemoryGauge::works_here(),
            "--memory-limit needs the /proc of Linux"
        );
        let limits = Limits {
            time: self.timeout,
            memory: self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT),
        };
        let identifies_files = !self.no_cache || shard.is_some();
        let launcher = Launcher {
            config,
            verify: scope.verify,
            limits,
            identifies_files,
            builder: Default::default(),
        };
        let only_affected = scope.only_affected.as_deref().map(Affected::read).transpose()?;
        let selection = Selection { filters: scope.filters.clone(), only_affected, shard };
        let cache = CacheFolder::Results.path().ok().filter(|_| !self.no_cache);
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        Session::new(launcher, selection, cache, self.jobs.map_or_else(cores, usize::from))
    }
}

pub fn seconds(text: &str) -> Result<Duration> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .filter(|duration| !duration.is_zero())
        .context("expected a number of seconds above zero, such as 10 or 0.5")
}

fn size(text: &str) -> Result<Bytes> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes
        .ok()
        .filter(|&bytes| bytes > 0)
        .map(Bytes)
        .context("expected a size above zero, such as 512M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_type_them() {
        for text in ["512M", "512m", "512MB", "512 MiB", "0.5G", "536870912"] {
            assert_eq!(size(text).unwrap(), Bytes(512 << 20), "{text}");
        }
        for text in ["", "0", "-1G", "lots", "1e99G"] {
            assert!(size(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_timeout_is_a_finite_time_above_zero() {
        assert_eq!(seconds("0.25").unwrap(), Duration::from_millis(250));
        for text in ["", "0", "-1", "nan", "inf", "1e99", "soon"] {
            assert!(seconds(text).is_err(), "{text}");
        }
    }
}
