//! Heat maps of the changes of totals. Each cell also has its figure, and HURT ones are bold.

use super::intervals::heading;
use super::{hint, left_out, text, tone};
use crate::render::figures::{movement, signed};
use crate::summary::{Figures, Group, MetricSummary, Summary};
use indexmap::IndexMap;

/// The sizes of change at which a cell gets darker.
const SHADES: [f64; 4] = [0.001, 0.01, 0.05, 0.2];

pub fn platforms(summaries: &[Summary]) -> String {
    let changed = summaries.iter().flat_map(Summary::changed);
    let metrics: IndexMap<_, _> = changed.map(|(_, metric)| (&metric.id, metric)).collect();
    let rows = summaries.iter().map(|summary| {
        let cells = metrics.keys().map(|&id| {
            let metric = summary.metrics.iter().find(|metric| metric.id == *id);
            metric.map_or("<td>".into(), |metric| cell(metric, metric.total))
        });
        row(&summary.name, summary.rows.affected, summary.rows.shared, cells)
    });
    format!("<h2>By platform</h2>\n{}", table("platform", metrics.values().copied(), rows))
}

pub fn groups(summary: &Summary, kind: &str, all: &[Group], most: usize) -> String {
    let (shown, others) = Group::most_changed(all, most);
    let unchanged = all.len() - shown.len() - others;
    let rows = shown.into_iter().map(|group| {
        let cells = (summary.changed()).map(|(index, m)| cell(m, group.metrics[index].figures));
        row(&group.name, group.affected, group.rows, cells)
    });
    let metrics = summary.changed().map(|(_, metric)| metric);
    let mut legend = String::from(
        r#"<span class="helped s3">Blue is better</span> and <span class="hurt s3">bold orange is worse</span>."#,
    );
    if unchanged > 0 {
        legend += &format!(" Nothing changed in {unchanged} more.");
    }
    format!(
        "<h3>By {kind}</h3>\n{}{}{}",
        table(kind, metrics, rows),
        hint(&legend),
        left_out(others, &format!("less changed {kind}"))
    )
}

fn table<'a>(
    kind: &str,
    metrics: impl Iterator<Item = &'a MetricSummary>,
    rows: impl Iterator<Item = String>,
) -> String {
    let headings: String = metrics.map(|m| format!("<th>{}", heading(m))).collect();
    format!(
        "<div class=\"scroll tall\"><table class=\"heat\">\n<thead><tr><th>{kind}<th>rows changed\
         {headings}\n<tbody>\n{}</table></div>\n",
        rows.collect::<String>()
    )
}

fn row(name: &str, affected: usize, rows: usize, cells: impl Iterator<Item = String>) -> String {
    let (name, cells) = (text(name), cells.collect::<String>());
    format!("<tr><th>{name}<td>{affected} of {rows}{cells}\n")
}

fn cell(metric: &MetricSummary, figures: Figures) -> String {
    if figures.changed() == 0 {
        return "<td class=\"unsure\">·".into();
    }
    let Figures { totals, helped, hurt, .. } = figures;
    let growth = totals.growth();
    let class = if growth == 0.0 { "unsure" } else { tone(metric.helps(growth)) };
    format!(
        "<td class=\"{class} s{}\" title=\"{}; {helped} helped, {hurt} HURT\">{}",
        SHADES.partition_point(|shade| *shade <= growth.abs()),
        text(&movement(totals)),
        signed(growth)
    )
}
