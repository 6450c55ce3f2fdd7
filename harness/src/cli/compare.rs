//! `shaderstat compare`: compiles a corpus before and after a change, and reports the difference.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::platform::Platform;
use super::{flags, gate, report};
use crate::output::{self, Status};
use crate::side::{Setting, Source, Spec};
use crate::tasks::run::run;

/// Compile shaders before and after a change, and report the difference
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat compare shaders --before sink-uniforms=off -s",
    mut_arg("output", |report| report.value_parser(reserved_path()))
)]
pub struct Args {
    /// A setting for the before side only, such as rev=main or results=FILE
    #[arg(long, value_name = "KEY=VALUE")]
    before: Vec<Setting>,
    /// A setting for the after side only
    #[arg(long, value_name = "KEY=VALUE")]
    after: Vec<Setting>,
    /// The GPU to compile for, such as v3d or radv:navi31, or a set such as mesa-ci; repeat it for more
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<String>,
    /// Save the before side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_before: Option<PathBuf>,
    /// Save the after side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_after: Option<PathBuf>,
    /// Compile each shader N more times on each side, and report the change in compile time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(2..=1000), conflicts_with = "shard")]
    repeat: Option<u16>,
    #[command(flatten)]
    flags: flags::Flags,
    #[command(flatten)]
    report: report::Flags,
    #[command(flatten)]
    gate: gate::Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let mut report = args.gate.start(&args.report)?;
    let platforms = args.flags.platforms(&args.targets, &[&args.before, &args.after], true)?;
    let mut files = Vec::new();
    for platform in &platforms {
        for path in [&args.save_before, &args.save_after] {
            files.push(path.as_deref().map(|path| platform.reserve_results(path)).transpose()?);
        }
    }
    let sides = args.sides(&platforms)?;
    ensure!(
        args.repeat.is_none() || sides.iter().all(|(_, spec)| spec.compiles()),
        "--repeat cannot time results=, because both sides must compile in turn"
    );
    let mut session = args.flags.session(sides.iter().any(|(_, spec)| spec.compiles()))?;
    session.options.uses_cache &= args.repeat.is_none();
    let sides = session.options.sides(sides)?;
    if sides.chunks(2).all(|pair| pair[0].is_same_as(&pair[1])) {
        output::note(
            "note: both sides have the same settings; change one with --before or --after",
        );
    }
    run(&session, &sides, |tables| {
        for (file, table) in files.iter().zip(tables) {
            file.iter().try_for_each(|file| file.save(table))?;
        }
        for ((platform, pair), sides) in platforms.iter().zip(tables.chunks(2)).zip(sides.chunks(2))
        {
            let times =
                args.repeat.map(|count| session.time(sides, pair, count.into())).transpose()?;
            report.add_timed(&platform.name, &pair[0], &pair[1], &times.unwrap_or_default())?;
        }
        args.report.print(&report)
    })
    .map(|status| gate::status(&report, status))
}

impl Args {
    /// The before and after sides of each platform in turn.
    fn sides(&self, platforms: &[Platform]) -> Result<Vec<(Option<String>, Spec)>> {
        let is_single = platforms.len() == 1;
        ensure!(
            is_single
                || self.before.iter().chain(&self.after).all(|own| own.key != Setting::TARGET),
            "a side cannot have a target of its own when --target is repeated"
        );
        let mut sides = Vec::new();
        for platform in platforms {
            let spec = |own| self.flags.spec(platform.target.as_deref(), own);
            let pair = Spec::pair([spec(&self.before)?, spec(&self.after)?]);
            for (side, mut spec) in ["before", "after"].into_iter().zip(pair) {
                if let Source::Results(path) = &mut spec.source {
                    *path = platform.results_in(path)?;
                }
                let name = format!("{} {side}", platform.name).trim_start().to_owned();
                sides.push((Some(name), spec));
            }
        }
        Ok(sides)
    }
}

/// A report that cannot be written is refused now, not after the corpus is compiled.
fn reserved_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match output::reserve(&path) {
        Ok(()) => Ok(path),
        Err(error) => Err(format!("{error:#}")),
    })
}
