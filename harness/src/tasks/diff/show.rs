//! Lists the code of one shader on one side.

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use shaderstat_common::protocol::{Inspect, ReplyRow};
use shaderstat_common::system::process::Limits;
use shaderstat_reports::Outcome;

use super::notes::Notes;
use super::registers::without_encoding;
use super::statistics::shown;
use crate::backend::{Backend, Job, Supervisor};
use crate::output;

/// Each row's statistics and code, with live registers and source lines.
pub fn show(job: Job, backend: &dyn Backend, limits: Limits) -> Result<String> {
    let input = job.load().map_err(|failure| anyhow!(failure.reason))?;
    let mut supervisor = Supervisor::new(limits);
    let reply = backend.inspect(&input, Inspect { step: None }, &mut supervisor);
    if !supervisor.printed.is_empty() {
        output::relay(&format!("for {}", job.name()), &supervisor.printed);
    }
    let reply = reply?;
    let mut lines: Vec<String> = reply.rows.iter().flat_map(listing).collect();
    let has_compiled = reply.rows.iter().any(|row| row.outcome == Outcome::Compiled);
    ensure!(has_compiled, "{}", super::lines(&lines).trim());
    match &reply.code {
        Some(code) => lines.extend([""].into_iter().chain(code.lines()).map(str::to_owned)),
        None if reply.rows.iter().all(|row| row.code.is_none()) => {
            lines.push("The compiler does not give its code.".to_owned());
        }
        None => {}
    }
    lines.iter_mut().for_each(|line| *line = line.replace('\t', "    "));
    Ok(super::lines(&lines))
}

fn listing(row: &ReplyRow) -> Vec<String> {
    let metrics: Vec<_> = row
        .metrics
        .iter()
        .map(|(name, value)| format!("{} {name}", shown(&json!(value))))
        .collect();
    let summary = match row.outcome {
        Outcome::Compiled => metrics.join(", "),
        outcome => format!("{outcome}: {}", row.reason.as_deref().unwrap_or_default()),
    };
    let mut lines = vec![String::new(), format!("{}: {summary}", super::label(row))];
    if let Some(code) = &row.code {
        let notes = Notes::of(row);
        lines.extend([format!("Live registers: {}.", notes.describe_peak()), String::new()]);
        let line = |(at, code)| notes.margin(at) + &notes.with_source(at, without_encoding(code));
        lines.extend(code.lines().enumerate().map(line));
    }
    lines
}
