//! `shaderstat compare`: compiles a corpus before and after a change, and reports the difference.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};

use super::report;
use crate::compile::{self, ResultFile};
use crate::side::{Setting, Side};
use crate::{Status, output};

/// Compile shaders before and after a change, and report the difference
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat compare shaders --before sink-uniforms=off -s",
    mut_arg("output", |report| report.value_parser(reserved_path()))
)]
pub struct Args {
    /// Set a compiler option for the before side only
    #[arg(long, value_name = "KEY=VALUE")]
    before: Vec<Setting>,
    /// Set a compiler option for the after side only
    #[arg(long, value_name = "KEY=VALUE")]
    after: Vec<Setting>,
    /// The GPU to compile for; repeat it to compare on several
    #[arg(long = "target", value_name = "TARGET")]
    targets: Vec<String>,
    /// Save the before side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_before: Option<PathBuf>,
    /// Save the after side's results, as `run -o` would
    #[arg(long, value_name = "FILE")]
    save_after: Option<PathBuf>,
    #[command(flatten)]
    flags: compile::Flags,
    #[command(flatten)]
    report: report::Flags,
}

pub fn execute(args: Args) -> Result<Status> {
    let mut report = args.report.start()?;
    let [before_file, after_file] = [&args.save_before, &args.save_after]
        .map(|path| path.as_deref().map(ResultFile::new).transpose());
    let files = [before_file?, after_file?];
    let platforms = args.platforms()?;
    let sides = args.sides(&platforms)?;
    if sides.chunks(2).all(|pair| pair[0].is_same_as(&pair[1])) {
        output::note(
            "note: both sides have the same settings; change one with --before or --after",
        );
    }
    compile::run(&args.flags, &sides, |tables| {
        for (file, table) in files.iter().zip(tables) {
            file.iter().try_for_each(|file| file.save(table))?;
        }
        for (platform, pair) in platforms.iter().zip(tables.chunks(2)) {
            report.add(platform.name, &pair[0], &pair[1])?;
        }
        args.report.print(&report)
    })
}

struct Platform<'a> {
    /// Empty when it is the only one.
    name: &'a str,
    target: Option<&'a str>,
}

impl Args {
    fn platforms(&self) -> Result<Vec<Platform<'_>>> {
        if self.targets.len() < 2 {
            let target = self.targets.first().map(String::as_str);
            return Ok(vec![Platform { name: "", target }]);
        }
        ensure!(
            self.save_before.is_none() && self.save_after.is_none(),
            "a file holds the results of one target; to save them, give one --target at a time"
        );
        ensure!(
            (self.before.iter().chain(&self.after)).all(|own| own.key != Setting::TARGET),
            "a side cannot have a target of its own when --target is repeated"
        );
        let mut platforms = Vec::new();
        for (index, name) in self.targets.iter().enumerate() {
            ensure!(
                !self.targets[..index].contains(name),
                "--target {name} is given twice"
            );
            let target = Some(name.as_str());
            platforms.push(Platform { name, target });
        }
        Ok(platforms)
    }

    /// The before and after sides of each platform in turn.
    fn sides(&self, platforms: &[Platform]) -> Result<Vec<Side>> {
        let mut sides = Vec::new();
        for platform in platforms {
            for (side, own) in [("before", &self.before), ("after", &self.after)] {
                let name = format!("{} {side}", platform.name).trim_start().to_owned();
                sides.push(self.flags.side(Some(name), platform.target, own)?);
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
