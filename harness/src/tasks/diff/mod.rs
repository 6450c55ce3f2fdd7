//! Compiles one shader on two sides, and says how the results differ.

mod input;
mod listing;
mod name;
mod notes;
mod registers;
mod show;
mod statistics;
mod steps;

use std::array;

use anyhow::{Result, bail, ensure};
use shaderstat_common::protocol::{Inspect, Reply, ReplyRow};
use shaderstat_common::system::process::{Fault, Limits};
use shaderstat_common::text::printable;
use shaderstat_reports::Outcome;

pub use listing::View;
pub use name::find;
use notes::Notes;
pub use show::show;

use crate::backend::{Backend, Job, Supervisor};
use crate::output;

pub const SIDES: [&str; 2] = ["before", "after"];

/// Which form of the code is compared.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    FinalCode,
    FirstDifference,
    Pass(&'a str),
}

/// All that there is to say about one job.
pub fn describe(
    jobs: [Job; 2],
    backends: [&dyn Backend; 2],
    limits: Limits,
    shown: Shown,
    view: View,
) -> Result<String> {
    let inputs = jobs.map(Job::load);
    let ask = |side: usize, step: Option<usize>| {
        let input = match &inputs[side] {
            Ok(input) => input,
            Err(failure) => return Ok(Reply::failure("", failure.outcome, &failure.reason)),
        };
        let mut supervisor = Supervisor::new(limits);
        let reply = backends[side].inspect(input, Inspect { step }, &mut supervisor);
        if !supervisor.printed.is_empty() && step.is_none() {
            output::relay(&format!("({})", SIDES[side]), &supervisor.printed);
        }
        match reply.map_err(anyhow::Error::downcast::<Fault>) {
            Err(Ok(fault)) if step.is_none() => Ok(Reply::failure("", fault.outcome(), fault)),
            reply => reply.map_err(|error| error.map_or_else(|other| other, Into::into)),
        }
    };
    let ask_both = |steps: [Option<usize>; 2]| anyhow::Ok([ask(0, steps[0])?, ask(1, steps[1])?]);
    let replies = ask_both([None; 2])?;
    let (mut head, pairs) = (failures(&replies), paired_rows(&replies));
    ensure!(!pairs.is_empty(), "neither side compiles it; {}", printable(&head.join("; ")));

    let steps = replies.each_ref().map(|reply| &reply.steps[..]);
    let difference = steps::first_difference(steps);
    head.extend(difference.iter().map(|it| it.describe(steps)));
    let mut text = input::changes(jobs, view) + &lines(&head);
    let whole_code = replies.each_ref().map(|reply| reply.code.as_deref());
    for (label, rows) in &pairs {
        text += &lines(&[String::new(), statistics::heading(label, *rows)]);
        text += &lines(&statistics::changes(*rows));
        if let (Shown::FinalCode, [None, None]) = (shown, whole_code) {
            text += &final_code(*rows, view);
        }
    }
    if let (Shown::FinalCode, true) = (shown, whole_code != [None; 2]) {
        text += &listing::compare(
            whole_code.map(Option::unwrap_or_default),
            Default::default(),
            SIDES.map(str::to_owned),
            view,
        );
    }
    let wanted = match shown {
        Shown::FinalCode => return Ok(text),
        Shown::FirstDifference => steps::at_difference(difference, steps)?,
        Shown::Pass(pass) => steps::last_run(pass, steps)?,
    };
    let replies = ask_both(wanted.map(Some))?;
    let [Some(before), Some(after)] = replies.each_ref().map(|it| it.step_text.as_deref()) else {
        bail!("a compiler does not give the code after a pass");
    };
    let titles = array::from_fn(|side| format!("{}, {}", SIDES[side], steps[side][wanted[side]].0));
    Ok(text + &listing::compare([before, after], Default::default(), titles, view))
}

fn lines(lines: &[String]) -> String {
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}

fn failures(replies: &[Reply; 2]) -> Vec<String> {
    let mut failures = Vec::new();
    for (side, reply) in SIDES.iter().zip(replies) {
        for row in reply.rows.iter().filter(|row| row.outcome != Outcome::Compiled) {
            let reason = row.reason.as_deref().unwrap_or_default();
            failures.push(format!("{side}: {}: {reason}", row.outcome));
        }
    }
    failures
}

fn label(row: &ReplyRow) -> String {
    let label = format!("{} {}", row.stage, row.variant.as_deref().unwrap_or_default());
    label.trim_end().to_owned()
}

type Pair<'a> = [Option<&'a ReplyRow>; 2];

/// The rows that compiled, by stage and variant. Two compilers name one stage in two ways, so
/// rows also pair when each side has only one.
fn paired_rows(replies: &[Reply; 2]) -> Vec<(String, Pair<'_>)> {
    let is_single = replies.iter().all(|reply| reply.rows.len() == 1);
    let mut pairs: Vec<(String, Pair)> = Vec::new();
    for (side, reply) in replies.iter().enumerate() {
        for row in reply.rows.iter().filter(|row| row.outcome == Outcome::Compiled) {
            let label = label(row);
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
    if let Some(side) = rows.iter().position(|row| row.is_some_and(|row| row.code.is_none())) {
        return format!("\nThe compiler of the {} side does not give its code.\n", SIDES[side]);
    }
    if rows.iter().any(Option::is_none) && view.context.is_some() {
        return String::new();
    }
    let code = rows.map(|row| row.and_then(|row| row.code.as_deref()).unwrap_or_default());
    let [before, after] = rows.map(|row| row?.code_hash);
    let notes = rows.map(|row| row.map(Notes::of).unwrap_or_default());
    let mut text = listing::compare(code, notes, SIDES.map(str::to_owned), view);
    if code[0] == code[1] && before.zip(after).is_some_and(|(before, after)| before != after) {
        text += "Its hash differs, for something that the text does not show.\n";
    }
    for side in (0..2).filter(|&side| view.live && rows[side].is_some()) {
        text +=
            &lines(&[format!("Live registers {}: {}.", SIDES[side], notes[side].describe_peak())]);
    }
    text
}
