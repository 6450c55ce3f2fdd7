//! Measures an experiment once, for `run` and `compare`.

use std::path::Path;

use anyhow::{Result, ensure};
use shaderstat_common::note;
use shaderstat_common::text::printable;
use shaderstat_reports::{Report, ResultFormat};

use super::explain::Explain;
use crate::measure::{Experiment, Measurement};
use crate::output::{self, ResultFile, Status};
use crate::side::Kind;

/// Saves the results of an experiment with one side, or prints them.
pub fn run(experiment: &Experiment, to: Option<&Path>) -> Result<Status> {
    ensure!(
        experiment.platforms.len() == 1 || to.is_some(),
        "several targets need -o FOLDER/, which gets a file for each"
    );
    measure(experiment, &Request { saved: &[to], ..Request::default() }, |measurement| {
        for measured in measurement.sides() {
            measured.table.warnings().iter().for_each(|it| note!("note: {}", printable(it)));
            if to.is_none() {
                output::write(None, |out| measured.table.write(ResultFormat::ShaderDb, out))?;
            }
        }
        Ok(())
    })
}

/// What `compare` is to do besides its report.
#[derive(Default)]
pub struct Request<'a> {
    /// For each side, where its results are saved.
    pub saved: &'a [Option<&'a Path>],
    pub repeats: Option<usize>,
    pub checks_determinism: bool,
    pub explain: Option<Explain>,
}

/// Adds the pairs of an experiment to a report, and prints it.
pub fn compare(
    experiment: &Experiment,
    request: &Request,
    report: &mut Report,
    print: impl FnOnce(&Report) -> Result<()>,
) -> Result<Status> {
    ensure!(
        request.repeats.is_none() || experiment.compiles_with(|_| true),
        "--repeat cannot time results=, because both sides must compile in turn"
    );
    ensure!(
        request.explain.is_none() || experiment.compiles_with(|spec| !spec.is_command()),
        "--explain needs the code, which saved results and commands do not give"
    );
    let mut status = Status::Done;
    let measured = measure(experiment, request, |measurement| {
        for (index, pair) in measurement.pairs().enumerate() {
            if let Kind::Broken(why) = &pair.sides[1].side.kind {
                note!("error: the compiler starts before the change, but not after it: {why}");
                report.add_failure_to_start(&pair.platform.name, why);
                status = Status::Failed;
                continue;
            }
            let times =
                request.repeats.map(|count| experiment.session.time(pair, count)).transpose()?;
            let [before, after] = pair.tables();
            report.add_timed(&pair.platform.name, before, after, &times.unwrap_or_default())?;
            if let Some(explain) = &request.explain {
                explain.add_causes(&experiment.on(index), pair, report)?;
            }
        }
        print(report)
    });
    Ok(measured?.max(status))
}

/// Compiles the corpus, saves each side that has a place, and has `finish` write the command's result.
///
/// Problems are named before that result and summed up after it, where a terminal shows them last.
fn measure(
    experiment: &Experiment,
    request: &Request,
    finish: impl FnOnce(&Measurement) -> Result<()>,
) -> Result<Status> {
    let mut files = Vec::new();
    for (platform, _) in &experiment.platforms {
        for path in request.saved {
            files.push(path.map(|path| ResultFile::for_platform(path, platform)).transpose()?);
        }
    }
    let (session, started) = (experiment.session, experiment.start(experiment.probe)?);
    if started
        .iter()
        .all(|(_, sides)| matches!(&sides[..], [before, after] if before.is_same_as(after)))
    {
        note!("note: both sides have the same settings; change one with --before or --after");
    }
    let mut measurement = session.measure(started, None, true)?;
    if request.saved.len() > 1 {
        experiment.follow_up(&mut measurement, None)?;
    }
    if request.checks_determinism {
        experiment.check_determinism(&mut measurement)?;
    }
    session.print_notes();
    measurement.name_problems();
    let write = || {
        match session.selection.shard {
            // A shard may hold only shaders that fail, or none. `merge` judges the whole.
            Some(shard) => note!("note: these results are only shard {shard}"),
            None => measurement.check_any_compiled()?,
        }
        for (file, measured) in files.iter().zip(measurement.sides()) {
            let is_broken = matches!(measured.side.kind, Kind::Broken(_));
            file.iter().filter(|_| !is_broken).try_for_each(|file| file.save(&measured.table))?;
        }
        finish(&measurement)
    };
    measurement.conclude(write())
}
