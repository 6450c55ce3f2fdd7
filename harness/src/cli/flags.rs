//! The flags of every command that compiles a corpus.

use std::num::NonZero;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use shaderstat_common::glob::NameGlob;
use shaderstat_common::system::process::{Bytes, Limits, MemoryGauge};
use shaderstat_corpora::Define;

use super::platform::Platform;
use crate::measure::{Affected, Selection, Session, Shard};
use crate::output;
use crate::side::{NotInstalled, Setting, SideOptions, Spec, mesa, targets};

pub const DEFAULT_MEMORY_LIMIT: Bytes = Bytes(2 << 30);

#[derive(clap::Args)]
#[group(skip)]
pub struct Flags {
    /// Folders or files of shaders [default: the built-in corpus]
    pub corpus: Vec<PathBuf>,
    /// Set a compiler option, such as registers=32, or compiler=NAME, rev=REV, env.NAME=VALUE,
    /// mesa=PATH, meson.NAME=VALUE, results=FILE or 'command=PROGRAM {}'
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<Setting>,
    /// Define a macro in every GLSL and HLSL file
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    defines: Vec<Define>,
    /// Look in this folder for the files that GLSL and HLSL include
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Compile only the shaders whose names match; * also matches /
    #[arg(long = "filter", value_name = "GLOB")]
    filters: Vec<NameGlob>,
    /// Compile only the shaders that changed in this report, from `compare -o REPORT.json`
    #[arg(long, value_name = "REPORT.json")]
    only_affected: Option<PathBuf>,
    /// Compile only the Ith of N equal parts of the corpus, counted from 1; see `merge`
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
    /// Go on without the targets whose drivers or shims are not installed
    #[arg(long)]
    skip_missing: bool,
    /// Neither use nor keep cached results and translations
    #[arg(long)]
    no_cache: bool,
    /// Check that the code does what each shader says; exit with 1 if it does not
    #[arg(long)]
    verify: bool,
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

impl Flags {
    /// A side with `--target`, then `--set`, then settings of its own.
    pub fn spec(&self, target: Option<&str>, own: &[Setting]) -> Result<Spec> {
        ensure!(
            target.is_none() || self.set.iter().all(|set| set.key != Setting::TARGET),
            "give the target with --target or with --set, not with both"
        );
        let target = target.map(|target| Setting::new(Setting::TARGET, target));
        let spec = Spec::new(&[target.as_slice(), &self.set].concat(), own)?;
        ensure!(
            spec.compiles() || self.shard.is_none(),
            "--shard cannot divide results=; merge the shards, then compare"
        );
        Ok(spec)
    }

    /// The platforms that `--target` asks for, given each side's own settings. Those of a comparison
    /// must give statistics.
    pub fn platforms(
        &self,
        targets: &[String],
        sides: &[&[Setting]],
        are_compared: bool,
    ) -> Result<Vec<Platform>> {
        let targets = targets::expand_sets(targets)?;
        self.announce_mesa(&targets, sides);
        if targets.len() < 2 {
            return Ok(vec![Platform { name: String::new(), target: targets.into_iter().next() }]);
        }
        let (options, mut platforms) = (self.side_options()?, Vec::new());
        for name in targets {
            let (mut is_silent, mut to_try) = (false, Vec::new());
            for own in sides {
                let spec = self.spec(Some(&name), own)?;
                let Some(plan) = spec.names_driver().then(|| options.plan(&spec).ok()).flatten()
                else {
                    continue;
                };
                is_silent |= plan.driver.is_some_and(|driver| !driver.gives_statistics());
                // What is built has no need to be installed.
                to_try.extend(plan.recipe.is_none().then_some((None, spec)));
            }
            if are_compared && is_silent {
                output::note!(
                    "note: left out {name}: its driver gives no statistics; `run` still shows its crashes"
                );
                continue;
            }
            match self.skip_missing.then(|| options.sides(to_try)) {
                Some(Err(error)) if error.is::<NotInstalled>() => {
                    output::note!("note: left out {name}: {error}")
                }
                _ => platforms.push(Platform { target: Some(name.clone()), name }),
            }
        }
        ensure!(!platforms.is_empty(), "every target is left out");
        Ok(platforms)
    }

    /// Says which Mesa the sides measure. Their mistakes are reported when they are prepared.
    pub fn announce_mesa(&self, targets: &[String], sides: &[&[Setting]]) {
        let target = targets.iter().find(|name| name.contains(':')).or(targets.first());
        let specs = sides.iter().filter_map(|own| self.spec(target.map(String::as_str), own).ok());
        mesa::announce(specs);
    }

    fn side_options(&self) -> Result<SideOptions> {
        ensure!(
            self.memory_limit.is_none() || MemoryGauge::works_here(),
            "--memory-limit needs the /proc of Linux"
        );
        let memory = self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT);
        Ok(SideOptions {
            verify: self.verify,
            wants_code: false,
            limits: Limits { time: self.timeout, memory },
            uses_cache: !self.no_cache,
            is_sharded: self.shard.is_some(),
            builder: Default::default(),
        })
    }

    pub fn session(&self, needs_corpus: bool) -> Result<Session> {
        let options = self.side_options()?;
        let selection = Selection {
            corpus: self.corpus.clone(),
            defines: self.defines.clone(),
            include_folders: self.include_folders.clone(),
            filters: self.filters.clone(),
            only_affected: self.only_affected.as_deref().map(Affected::read).transpose()?,
            shard: self.shard,
        };
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        Session::open(selection, options, self.jobs.map_or_else(cores, usize::from), needs_corpus)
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
