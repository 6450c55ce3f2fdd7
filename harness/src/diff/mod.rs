//! Compiles one shader on two sides, and says how the results differ.

mod listing;
mod name;
mod registers;
mod statistics;
mod steps;

use std::array;

use anyhow::{Result, ensure};
use shaderstat_corpora::Module;
use shaderstat_reports::Outcome;

pub use listing::View;
pub use name::{files_of, find};

use crate::output::{self, printable};
use crate::side::Server;
use crate::worker::protocol::{self, Inspect, Reply, ReplyRow};
use crate::worker::{Answer, Worker};

pub const SIDES: [&str; 2] = ["before", "after"];

/// Which form of the code is compared.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    FinalCode,
    FirstDifference,
    Pass(&'a str),
}

/// The whole text about one shader.
pub fn describe(
    name: &str,
    module: &Module,
    servers: [&Server; 2],
    shown: Shown,
    view: View,
) -> Result<String> {
    let mut workers = servers.map(Server::worker);
    let replies = [0, 1].map(|side| ask(&mut workers[side], side, module, None));
    let [before, after] = replies;
    let replies = [before?, after?];
    let mut lines = vec![format!("{name}, {} shader", module.stage())];
    for (side, reply) in SIDES.iter().zip(&replies) {
        let failed = reply
            .rows
            .iter()
            .filter(|row| row.outcome != Outcome::Compiled);
        lines.extend(failed.map(|row| {
            format!(
                "{side}: {}: {}",
                row.outcome,
                row.reason.as_deref().unwrap_or_default()
            )
        }));
    }
    let pairs = paired_rows(&replies);
    ensure!(
        !pairs.is_empty(),
        "neither side compiles {}",
        printable(&lines.join("; "))
    );

    let steps = replies.each_ref().map(|reply| &reply.steps[..]);
    let difference = steps::first_difference(steps);
    lines.extend(
        difference
            .as_ref()
            .map(|difference| difference.describe(steps)),
    );
    let mut text: String = lines.iter().map(|line| printable(line) + "\n").collect();
    for (label, rows) in &pairs {
        text += &format!("\n{}\n", printable(&statistics::heading(label, *rows)));
        text.extend(
            statistics::changes(*rows)
                .iter()
                .map(|line| printable(line) + "\n"),
        );
        if let Shown::FinalCode = shown {
            text += &final_code(*rows, view);
        }
    }
    let wanted = match shown {
        Shown::FinalCode => return Ok(text),
        Shown::FirstDifference => steps::at_difference(difference, steps)?,
        Shown::Pass(pass) => steps::last_run(pass, steps)?,
    };
    let [before, after] =
        [0, 1].map(|side| ask(&mut workers[side], side, module, Some(wanted[side])));
    let texts = [before?, after?].map(|reply| reply.step_text.unwrap_or_default());
    let titles = array::from_fn(|side| format!("{}, {}", SIDES[side], steps[side][wanted[side]].0));
    Ok(text + &listing::compare(texts.each_ref().map(String::as_str), titles, view))
}

/// A compiler that does not answer gives a reply that says so.
fn ask(worker: &mut Worker, side: usize, module: &Module, step: Option<usize>) -> Result<Reply> {
    let mut stderr = Vec::new();
    let answer = worker.compile(
        &protocol::request_with(module, Some(Inspect { step })),
        &mut stderr,
    )?;
    if !stderr.is_empty() && step.is_none() {
        let text = String::from_utf8_lossy(&stderr);
        let (side, text) = (SIDES[side], text.trim_matches('\n'));
        output::note(format_args!("the compiler's output ({side}):\n{text}"));
    }
    let line = match answer {
        Answer::Reply(line) => line.into(),
        Answer::Fault(fault) => {
            ensure!(step.is_none(), fault);
            let row = serde_json::json!({"stage": "", "outcome": fault.outcome(), "reason": fault.to_string()});
            serde_json::to_vec(&serde_json::json!({"rows": [row]}))?
        }
    };
    Ok(Reply::parse(&line)?)
}

type Pair<'a> = [Option<&'a ReplyRow>; 2];

/// The rows that compiled, by stage and variant. Two compilers name one stage in two ways, so
/// rows also pair when each side has only one.
fn paired_rows(replies: &[Reply; 2]) -> Vec<(String, Pair<'_>)> {
    let is_single = replies.iter().all(|reply| reply.rows.len() == 1);
    let mut pairs: Vec<(String, Pair)> = Vec::new();
    for (side, reply) in replies.iter().enumerate() {
        for row in reply
            .rows
            .iter()
            .filter(|row| row.outcome == Outcome::Compiled)
        {
            let label = format!(
                "{} {}",
                row.stage,
                row.variant.as_deref().unwrap_or_default()
            );
            let label = label.trim_end().to_owned();
            let fits = |(known, pair): &(String, Pair)| {
                (is_single || *known == label) && pair[side].is_none()
            };
            let index = pairs.iter().position(fits).unwrap_or(pairs.len());
            if index == pairs.len() {
                pairs.push((label, [None; 2]));
            }
            pairs[index].1[side] = Some(row);
        }
    }
    pairs
}

fn final_code(rows: Pair, view: View) -> String {
    if let Some(side) = rows
        .iter()
        .position(|row| row.is_some_and(|row| row.code.is_none()))
    {
        return format!(
            "\nThe compiler of the {} side does not give its code.\n",
            SIDES[side]
        );
    }
    if rows.iter().any(Option::is_none) && view.context.is_some() {
        return String::new();
    }
    let code = rows.map(|row| row.and_then(|row| row.code.as_deref()).unwrap_or_default());
    let [before, after] = rows.map(|row| row.and_then(|row| Some(row.code_hash.as_ref()?.0)));
    let mut text = listing::compare(code, SIDES.map(str::to_owned), view);
    if code[0] == code[1]
        && before
            .zip(after)
            .is_some_and(|(before, after)| before != after)
    {
        text += "Its hash differs, for something that the text does not show.\n";
    }
    text
}
