//! A sweep as plain text, Markdown and CSV.

use super::csv::{rounded, table};
use super::figures::{precise, signed, to_places};
use super::markdown::{code, prose};
use crate::spreadsheet::escape_cell;
use crate::summary::{SweepLine, SweepMetric, SweepTable};
use crate::text::{padded, printable};
use serde::Serialize;

pub const MARK: &str = "*";
pub const LEGEND: &str = "No other value beats a marked one on every metric.";
pub const HEADINGS: [&str; 4] = ["total", "change", "helped", "HURT"];

/// Plain text goes on in another block past this many columns.
const WIDTH: usize = 120;

/// `Sweep of limit and env.DEBUG`.
pub fn title(keys: &[String]) -> String {
    format!("Sweep of {}", printable(&keys.join(" and ")))
}

/// The cells under [`HEADINGS`].
pub fn cells(line: &SweepLine, metric: &SweepMetric) -> [String; 4] {
    let Some(figures) = line.metrics.get(&metric.id) else {
        return ["-"; 4].map(String::from);
    };
    let (total, change) = (precise(figures.totals.after), signed(figures.totals.growth()));
    [total, change, figures.helped.to_string(), figures.hurt.to_string()]
}

fn mark(line: &SweepLine) -> &'static str {
    if line.unbeaten { MARK } else { "" }
}

pub fn text(keys: &[String], tables: &[SweepTable]) -> String {
    let mut text = String::new();
    for table in tables {
        let place = if table.name.is_empty() { "" } else { " on " };
        say!(text, "{}{place}{}, against the before side\n", title(keys), table.name);
        let width = |lines: &[String]| lines[0].chars().count();
        let join = |left: &[String], right: &[String]| {
            Vec::from_iter(left.iter().zip(right).map(|(left, right)| format!("{left}    {right}")))
        };
        let mut margin = Vec::from_iter(
            ["", ""].into_iter().chain(table.lines.iter().map(mark)).map(|mark| padded(mark, 1)),
        );
        for key in keys {
            let values = table.lines.iter().map(|line| printable(&line.settings[key]).into());
            let column: Vec<String> =
                ["".into(), printable(key).into()].into_iter().chain(values).collect();
            let most = column.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
            margin
                .iter_mut()
                .zip(column)
                .for_each(|(line, it)| *line += &format!(" {}", padded(&it, most)));
        }
        let mut groups = Vec::from_iter(table.has_unpaired().then(|| {
            let counts = |line: &SweepLine| [line.lost, line.gained].map(|it| it.to_string());
            group("", ["LOST", "GAINED"], table.lines.iter().map(counts))
        }));
        groups.extend(table.changed().map(|metric| {
            group(&metric.name, HEADINGS, table.lines.iter().map(|line| cells(line, metric)))
        }));
        let mut blocks = vec![margin.clone()];
        for group in groups {
            let last = blocks.last_mut().expect("there is one");
            match width(last) > width(&margin) && width(last) + 4 + width(&group) > WIDTH {
                true => blocks.push(join(&margin, &group)),
                false => *last = join(last, &group),
            }
        }
        for block in blocks {
            block.iter().for_each(|line| say!(text, "{}", line.trim_end()));
            text.push('\n');
        }
        table.notes.iter().for_each(|note| say!(text, "Note: {note}.\n"));
    }
    text + &format!("{MARK} {LEGEND}\n")
}

/// A name, some headings and a line for each row of cells, all of one width.
fn group<const N: usize>(
    name: &str,
    headings: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    let rows = Vec::from_iter([headings.map(String::from)].into_iter().chain(rows));
    let line = |row: &[String; N]| {
        let cell = |(index, cell): (usize, &String)| {
            let width = rows.iter().map(|row| row[index].len()).max().unwrap_or(0);
            format!("{cell:>width$}")
        };
        Vec::from_iter(row.iter().enumerate().map(cell)).join(" ")
    };
    let lines = Vec::from_iter([name.to_owned()].into_iter().chain(rows.iter().map(line)));
    let width = lines[1].len().max(name.chars().count());
    lines.iter().map(|line| padded(line, width)).collect()
}

pub fn markdown(keys: &[String], tables: &[SweepTable]) -> String {
    let mut text = "## Shader statistics: a sweep\n\n".to_owned();
    for table in tables {
        if !table.name.is_empty() {
            say!(text, "### {}\n", prose(&table.name));
        }
        let unpaired = if table.has_unpaired() { 2 } else { 0 };
        let mut headings = Vec::from_iter(keys.iter().map(|key| code(key)));
        headings.extend(["LOST", "GAINED"].into_iter().take(unpaired).map(String::from));
        headings.extend(table.changed().map(|metric| prose(&metric.name)));
        say!(text, "| | {} |", headings.join(" | "));
        say!(
            text,
            "|{}{}",
            "---|".repeat(keys.len() + 1),
            "--:|".repeat(headings.len() - keys.len())
        );
        for line in &table.lines {
            let mut row = Vec::from_iter(line.settings.values().map(|value| code(value)));
            row.extend([line.lost, line.gained].iter().take(unpaired).map(usize::to_string));
            row.extend(table.changed().map(|metric| {
                let [total, change, helped, hurt] = cells(line, metric);
                format!("{total} ({change})<br>{helped} helped, {hurt} HURT")
            }));
            say!(text, "| {} | {} |", code(mark(line)), row.join(" | "));
        }
        text.push('\n');
        table.notes.iter().for_each(|note| say!(text, "Note: {}.\n", prose(note)));
    }
    text + &format!("Changes are against the before side. {LEGEND}\n")
}

/// One metric of one line. A later release may add columns at the end.
#[derive(Serialize)]
struct Record {
    platform: String,
    settings: String,
    unbeaten: bool,
    lost: usize,
    gained: usize,
    metric: String,
    before: String,
    after: String,
    change_percent: Option<f64>,
    helped: Option<usize>,
    hurt: Option<usize>,
}

pub fn csv(tables: &[SweepTable]) -> String {
    table(|write: &mut dyn FnMut(Record)| {
        for (table, line) in
            tables.iter().flat_map(|it| it.lines.iter().map(move |line| (it, line)))
        {
            let &SweepLine { unbeaten, lost, gained, .. } = line;
            let [platform, settings] = [&table.name, &line.label()].map(|text| escape_cell(text));
            for metric in &table.metrics {
                let figures = line.metrics.get(&metric.id);
                let totals = figures.map(|figures| figures.totals);
                write(Record {
                    platform: platform.clone(),
                    settings: settings.clone(),
                    unbeaten,
                    lost,
                    gained,
                    metric: escape_cell(&metric.name),
                    before: totals.map(|it| to_places(it.before, 6)).unwrap_or_default(),
                    after: totals.map(|it| to_places(it.after, 6)).unwrap_or_default(),
                    change_percent: totals
                        .map(|it| rounded(it.growth() * 100.0))
                        .filter(|it| it.is_finite()),
                    helped: figures.map(|it| it.helped),
                    hurt: figures.map(|it| it.hurt),
                });
            }
        }
    })
}
