//! What `--explain` keeps of one job's two compiles.

use anyhow::{Result, ensure};
use shaderstat_reports::{Finding, Place, is_incidental};

use super::divergence::{Inspector, Nir};
use super::tracing::Stages;
use super::{listing, operations, paired_rows};
use crate::backend::{Job, Supervisor};

const LINES_OF_DIFF: usize = 80;
const LINE_CHARACTERS: usize = 160;

pub fn finding(
    inspector: &Inspector,
    jobs: [Job; 2],
    stages: Stages,
    supervisors: &mut [Supervisor; 2],
) -> Result<Finding> {
    let inspection = inspector.inspect(jobs, supervisors)?;
    supervisors.iter_mut().for_each(|it| it.printed.clear());
    let mut finding = Finding::default();
    let mut code = Vec::new();
    for (label, rows) in paired_rows(&inspection.replies) {
        if let [Some(before), Some(after)] = rows.map(|row| row?.code.as_deref()) {
            code.push((label, [before, after]));
        }
    }
    if let [Some(before), Some(after)] = inspection.replies.each_ref().map(|it| it.code.as_deref())
    {
        code.push((String::new(), [before, after]));
    }
    let whole = [0, 1].map(|side| Vec::from_iter(code.iter().map(|it| it.1[side])).join("\n"));
    finding.in_code = operations::difference([&whole[0], &whole[1]]);
    finding.code_diff = code
        .iter()
        .map(|(label, texts)| excerpt(&format!("the final code of {label}"), *texts))
        .collect();
    if inspection.inputs_differ() {
        return Ok(Finding { place: Place::Input, ..finding });
    }
    let course = inspection.course(stages, supervisors)?;
    let has_same_operations = finding.in_code.keys().all(|name| is_incidental(name));
    // A driver lists its machine code as its last step.
    let is_last =
        |step: &String| inspection.replies[1].steps.last().is_some_and(|last| last.0 == *step);
    finding.place = match (course.nir, course.divergence) {
        (Nir::Hidden, _) | (Nir::None, None) => {
            ensure!(!code.is_empty(), "its code cannot be seen");
            Place::FinalCode
        }
        (Nir::Read, None) if has_same_operations && !code.is_empty() => Place::Scheduling,
        (Nir::Read, None) => Place::BackEnd,
        // ACO's step before that is what it hands to its scheduler.
        (_, Some(it)) if it.is_in_back_end && is_last(&it.step) => {
            let is_scheduled_next =
                inspection.replies[1].steps.iter().any(|step| step.0 == "ACO IR");
            if has_same_operations || is_scheduled_next {
                Place::Scheduling
            } else {
                Place::BackEnd
            }
        }
        (_, Some(it)) => {
            let texts = it.texts.each_ref().map(String::as_str);
            finding.after_step = operations::difference(texts);
            finding.step_diff = excerpt(&format!("after {}", it.step), texts);
            finding.step = Some(it.step);
            if it.is_in_back_end { Place::BackEnd } else { Place::Pass }
        }
    };
    Ok(finding)
}

/// The start of a diff, under a title. It is empty if the texts are the same.
fn excerpt(title: &str, texts: [&str; 2]) -> String {
    if texts[0] == texts[1] {
        return String::new();
    }
    let view = listing::View { context: Some(1), exact: false, live: false, colour: false };
    let diff = listing::compare(texts, Default::default(), Default::default(), view);
    let mut lines =
        diff.lines().skip_while(|line| !line.starts_with("@@")).take_while(|line| !line.is_empty());
    let mut text = format!("# {}\n", shaderstat_common::text::printable(title));
    for line in lines.by_ref().take(LINES_OF_DIFF) {
        text.extend(line.chars().take(LINE_CHARACTERS).chain(['\n']));
    }
    text.extend(lines.next().map(|_| "...\n"));
    text
}
