//! The table of percentage changes by application.

use crate::compare::{Comparison, MetricTally, Tally};
use crate::number::Totals;
use crate::render::colours::{Colours, signed_percent};
use crate::text::printable;

const CORNER: &str = "PERCENTAGE DELTAS";
/// The legend repeats about this often.
const ROWS_PER_LEGEND: usize = 20;

pub fn render(comparison: &Comparison, tally: &Tally, colours: Colours) -> String {
    let names = comparison.applications().names.iter().map(|name| printable(name));
    let rows: Vec<_> = names.enumerate().filter(|(index, _)| tally.sizes[*index] > 0).collect();
    let name_width =
        rows.iter().map(|(_, name)| name.chars().count()).fold(CORNER.len(), usize::max) + 1;
    let columns = tally.metrics.iter().filter(|column| column.all.moved());
    let centred = |column: &MetricTally, text: &str| {
        let width = printable(column.metric.display()).chars().count().max(9) + 1;
        let padding = width.saturating_sub(text.chars().count());
        [" ".repeat(padding / 2), text.to_owned(), " ".repeat(padding - padding / 2)].concat()
    };
    let start =
        |name: &str, size: &str| format!(" {}{size:<8}", crate::text::padded(name, name_width));
    let row = |name: &str, size: usize, totals: &dyn Fn(&MetricTally) -> Totals| {
        let mut row = start(name, &size.to_string());
        row.extend(columns.clone().map(|column| {
            let totals = totals(column);
            colours.change(column.metric, totals, &centred(column, &signed_percent(totals)))
        }));
        row
    };

    let mut legend = start(CORNER, "Shaders");
    legend
        .extend(columns.clone().map(|column| centred(column, &printable(column.metric.display()))));
    let rule = "-".repeat(legend.chars().count());
    let mut text = String::new();
    for rows in rows.chunks(rows.len().div_ceil((rows.len() / ROWS_PER_LEGEND).max(1))) {
        say!(text, "{}", colours.heading(&legend));
        for (index, name) in rows {
            say!(
                text,
                "{}",
                row(name, tally.sizes[*index], &|column| column.by_application[*index])
            );
        }
    }
    say!(text, " {rule}\n{}", row("All affected", tally.affected_count, &|column| column.affected));
    say!(text, " {rule}\n{}\n", row("Total", tally.affected.len(), &|column| column.all));
    text
}
