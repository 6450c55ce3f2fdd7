//! Compiles one shader on two sides, and says how the results differ.

mod divergence;
mod finding;
mod input;
mod listing;
mod name;
mod nir;
mod notes;
mod operations;
mod registers;
mod show;
mod statistics;
mod steps;
mod tracing;

use anyhow::{Result, bail, ensure};
use shaderstat_common::protocol::{Reply, ReplyRow};
use shaderstat_common::text::printable;
use shaderstat_reports::{Outcome, is_fragment};

pub use divergence::Inspector;
use divergence::{Course, Nir};
pub use finding::finding;
pub use listing::View;
pub use name::find;
use notes::Notes;
pub use show::show;
pub use tracing::Stages;

use crate::backend::{Job, Supervisor};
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
pub fn describe(inspector: &Inspector, jobs: [Job; 2], shown: Shown, view: View) -> Result<String> {
    let supervisors = &mut SIDES.map(|_| Supervisor::new(inspector.limits));
    let inspection = inspector.inspect(jobs, supervisors)?;
    for (side, supervisor) in SIDES.iter().zip(&*supervisors).filter(|it| !it.1.printed.is_empty())
    {
        output::relay(&format!("({side})"), &supervisor.printed);
    }
    let replies = &inspection.replies;
    let (mut head, pairs) = (failures(replies), paired_rows(replies));
    ensure!(!pairs.is_empty(), "neither side compiles it; {}", printable(&head.join("; ")));

    let differs = |rows: &Pair| {
        !statistics::changes(*rows).is_empty()
            || rows[0].map(|it| (&it.code, it.code_hash))
                != rows[1].map(|it| (&it.code, it.code_hash))
    };
    let changed = Vec::from_iter(
        pairs.iter().filter(|(_, rows)| differs(rows)).flat_map(|(_, rows)| rows[0].or(rows[1])),
    );
    let whole_code = replies.each_ref().map(|reply| reply.code.as_deref());
    let is_changed = !changed.is_empty() || whole_code[0] != whole_code[1];
    let stages = Stages::of(changed.iter().map(|row| is_fragment(&row.stage)));
    let course = (!inspection.inputs_differ())
        .then(|| inspection.course(stages, supervisors))
        .transpose()?;
    head.extend(
        course.iter().filter(|it| is_changed || it.divergence.is_some()).flat_map(Course::describe),
    );
    let mut text =
        if inspection.inputs_differ() { input::changes(jobs, view) } else { String::new() };
    text += &lines(&head);
    for (label, rows) in &pairs {
        text += &lines(&[String::new(), statistics::heading(label, *rows)]);
        text += &lines(&statistics::changes(*rows));
        if let (Shown::FinalCode, [None, None]) = (shown, whole_code) {
            text += &final_code(*rows, view);
        }
    }
    let (step, texts) = match (shown, course) {
        (Shown::FinalCode, _) if whole_code == [None; 2] => return Ok(text),
        (Shown::FinalCode, _) => {
            (String::new(), whole_code.map(|code| code.unwrap_or_default().to_owned()))
        }
        (Shown::Pass(pass), _) => (format!(", {pass}"), inspection.after_last(pass, supervisors)?),
        (_, Some(Course { divergence: Some(it), .. })) => (format!(", {}", it.step), it.texts),
        // Only the back end's last step is left to differ.
        (_, Some(Course { nir: Nir::Read, .. })) if is_changed => {
            return describe(inspector, jobs, Shown::FinalCode, view);
        }
        (_, Some(course @ Course { nir: Nir::Hidden, .. })) => {
            bail!("{}", course.describe().join(" "))
        }
        (_, Some(course)) => {
            if course.nir == Nir::None {
                steps::check_listed(replies.each_ref().map(|reply| &reply.steps[..]))?;
            }
            bail!("there is no pass after which the sides differ")
        }
        (_, None) => {
            bail!("the sides are given different shaders, so they differ before the first pass")
        }
    };
    let titles = SIDES.map(|side| format!("{side}{step}"));
    Ok(text
        + &listing::compare(texts.each_ref().map(String::as_str), Default::default(), titles, view))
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
