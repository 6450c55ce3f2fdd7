//! The tables below the summary.

use super::syntax::{code, folded, list, prose, table};
use crate::gate::Check;
use crate::render::by_platform::{Column, Columns, Figure};
use crate::render::figures::{precise, signed};
use crate::summary::{Group, MetricSummary, ShaderChange, Summary};
use crate::text::counted;
use crate::timing::{CompileTime, Measure};

/// Wider tables no longer fit a comment.
const COLUMNS: usize = 12;
const GROUPS: usize = 40;
const SHADERS_A_METRIC: usize = 5;
const UNPAIRED_ROWS: usize = 20;

/// The most useful first.
pub fn sections(summary: &Summary) -> [String; 7] {
    [
        folded("Most HURT shaders", &shaders(summary, |m| &m.most_hurt)),
        folded("Most helped shaders", &shaders(summary, |m| &m.most_helped)),
        folded("By application", &groups(summary, "Application", &summary.applications)),
        folded("By stage", &groups(summary, "Stage", &summary.stages)),
        folded("Compile time", &summary.compile_time.iter().map(compile_time).collect::<String>()),
        folded("LOST and GAINED", &unpaired_rows(summary)),
        folded("Notes", &list(summary.notes.iter().map(|note| format!("note: {}", prose(note))))),
    ]
}

/// The change of each total on each platform.
pub fn by_platform(summaries: &[Summary], checks: &[Check]) -> String {
    let columns = Columns::new(summaries, checks);
    let figure = |Figure { own_name, change }: &Figure| {
        let change = signed(change.map_or(0.0, |metric| metric.total.totals.growth()));
        own_name.map_or(change.clone(), |name| format!("{change} ({})", prose(name)))
    };
    let row = |(place, summary): (usize, &Summary)| {
        let mut rows = share(summary.rows.affected, summary.rows.shared);
        for (count, word) in [(summary.rows.lost, "LOST"), (summary.rows.gained, "GAINED")] {
            rows.extend((count > 0).then(|| format!(", **{count} {word}**")));
        }
        let cell =
            |column: &Column| Vec::from_iter(column.cells[place].iter().map(figure)).join(", ");
        [prose(&summary.name), rows].into_iter().chain(columns.shown.iter().map(cell)).collect()
    };
    let headings = columns.shown.iter().map(|column| prose(column.heading));
    let mut text = wide("Platform", headings, summaries.iter().enumerate().map(row));
    if columns.left_out > 0 {
        let metrics = counted(columns.left_out, "more metric");
        say!(text, "Under each platform: {metrics} that only some drivers have.\n");
    }
    text
}

fn compile_time(time: &CompileTime) -> String {
    let tables = time.measures().flat_map(|Measure { unit, applications, moved_most, .. }| {
        let lists = [("Application", applications), ("Shader", moved_most)];
        lists.into_iter().filter(|(_, parts)| !parts.is_empty()).map(|(kind, parts)| {
            let rows = parts.iter().map(|part| {
                let (change, interval) =
                    (unit.change(&part.estimate), unit.interval(&part.estimate));
                vec![code(&part.name), change, interval, part.result().into()]
            });
            table(&[kind, &format!("{}:", unit.name()), "95% interval:", "Result"], rows)
        })
    });
    tables.collect()
}

fn groups(summary: &Summary, kind: &str, all: &[Group]) -> String {
    let (shown, others) = Group::most_changed(all, GROUPS);
    if shown.is_empty() {
        return String::new();
    }
    let row = |group: &Group| {
        let change = |(index, _): (usize, _)| signed(group.metrics[index].figures.totals.growth());
        let start = [code(&group.name), share(group.affected, group.rows)];
        start.into_iter().chain(summary.changed().map(change)).collect()
    };
    let metrics = summary.changed().map(|(_, metric)| prose(&metric.name));
    let mut text = wide(kind, metrics, shown.into_iter().map(row));
    if others > 0 {
        say!(text, "Left out for length: {others} more that changed less.\n");
    }
    text
}

fn share(affected: usize, rows: usize) -> String {
    format!("{affected} of {rows}")
}

/// A table with a name, a count of rows, then a column for each metric.
fn wide(
    kind: &str,
    metrics: impl Iterator<Item = String>,
    rows: impl Iterator<Item = Vec<String>>,
) -> String {
    let metrics: Vec<String> = metrics.map(|name| name + ":").collect();
    let shown = metrics.iter().take(COLUMNS).map(String::as_str);
    let headings: Vec<&str> = [kind, "Rows changed:"].into_iter().chain(shown).collect();
    let rows = rows.map(|row| row.into_iter().take(headings.len()).collect());
    let mut text = table(&headings, rows);
    if metrics.len() > COLUMNS {
        let rest = counted(metrics.len() - COLUMNS, "more metric");
        say!(text, "Left out for width: {rest}.\n");
    }
    text
}

fn shaders(summary: &Summary, of: fn(&MetricSummary) -> &Vec<ShaderChange>) -> String {
    // With many metrics, each lists fewer shaders, so that the last one still has room.
    let each = (50 / summary.changed().count().max(1)).clamp(1, SHADERS_A_METRIC);
    let rows = summary.metrics.iter().flat_map(|metric| {
        of(metric).iter().take(each).map(|change| {
            vec![
                prose(&metric.name),
                code(&change.name.shader),
                prose(&change.name.stage),
                precise(change.values.before),
                precise(change.values.after),
                signed(change.values.growth()),
            ]
        })
    });
    let rows: Vec<_> = rows.collect();
    let headings = ["Metric", "Shader", "Stage", "Before:", "After:", "Change:"];
    match rows.is_empty() {
        true => String::new(),
        false => table(&headings, rows),
    }
}

fn unpaired_rows(summary: &Summary) -> String {
    let mut lines = Vec::new();
    for (word, named, count) in [
        ("LOST", &summary.lost, summary.rows.lost),
        ("GAINED", &summary.gained, summary.rows.gained),
    ] {
        for unpaired in named.iter().take(UNPAIRED_ROWS) {
            let (shader, stage) = (code(&unpaired.name.shader), prose(&unpaired.name.stage));
            let reason = unpaired.reason.as_ref().map(|why| format!(": {}", prose(why)));
            lines.push(format!("{word} {shader} {stage}{}", reason.unwrap_or_default()));
        }
        if count > UNPAIRED_ROWS {
            lines.push(format!("{word}: {} more", count - UNPAIRED_ROWS));
        }
    }
    list(lines)
}
