//! The columns of the table that sets platforms side by side, though their drivers differ.

use crate::catalogue::Role;
use crate::gate::Check;
use crate::summary::{MetricSummary, Statistic, Summary};
use indexmap::IndexSet;

/// What a column holds on every platform.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject<'a> {
    Role(Role),
    /// The id of a metric that plays no role.
    Metric(&'a str),
}

impl<'a> Subject<'a> {
    fn of(statistic: &'a Statistic) -> Self {
        statistic.role.map_or(Self::Metric(&statistic.id), Self::Role)
    }
}

pub struct Column<'a> {
    pub heading: &'a str,
    /// For each platform, its statistics in this column: none if its driver has none.
    pub cells: Vec<Vec<Figure<'a>>>,
}

/// One statistic of one platform.
pub struct Figure<'a> {
    /// The driver's name for it, if the heading does not say enough.
    pub own_name: Option<&'a str>,
    /// `None` if no row changed.
    pub change: Option<&'a MetricSummary>,
}

pub struct Columns<'a> {
    /// The gated metrics first, and roles before other metrics.
    pub shown: Vec<Column<'a>>,
    /// How many changed metrics have no column, because they are one driver's own and not gated.
    pub left_out: usize,
}

impl<'a> Columns<'a> {
    pub fn new(summaries: &'a [Summary], checks: &[Check]) -> Self {
        let gated: IndexSet<&str> = checks.iter().filter_map(|c| c.metric.as_deref()).collect();
        let statistics = || summaries.iter().flat_map(|summary| &summary.statistics);
        let gated: IndexSet<Subject> =
            statistics().filter(|each| gated.contains(&*each.id)).map(Subject::of).collect();
        let roles = Role::ALL.into_iter().map(Subject::Role);
        let subjects: IndexSet<Subject> = roles.chain(statistics().map(Subject::of)).collect();
        let mut subjects = Vec::from_iter(subjects);
        subjects.sort_by_key(|subject| !gated.contains(subject));

        let mut columns = Self { shown: Vec::new(), left_out: 0 };
        for subject in subjects {
            let column = Column::new(summaries, subject);
            if column.cells.iter().flatten().all(|figure| figure.change.is_none()) {
                continue;
            }
            let is_everywhere = column.cells.iter().all(|cell| !cell.is_empty());
            if is_everywhere || matches!(subject, Subject::Role(_)) || gated.contains(&subject) {
                columns.shown.push(column);
            } else {
                columns.left_out += 1;
            }
        }
        columns
    }
}

impl<'a> Column<'a> {
    fn new(summaries: &'a [Summary], subject: Subject<'a>) -> Self {
        let own = |summary: &'a Summary| {
            summary.statistics.iter().filter(move |each| Subject::of(each) == subject)
        };
        let names: IndexSet<&str> =
            summaries.iter().flat_map(own).map(|each| &*each.name).collect();
        let is_everywhere = summaries.iter().all(|summary| own(summary).next().is_some());
        let heading = match subject {
            _ if names.len() == 1 && is_everywhere => names[0],
            Subject::Role(role) => role.name(),
            Subject::Metric(_) if names.len() == 1 => names[0],
            Subject::Metric(id) => id,
        };
        let cell = |summary: &'a Summary| {
            let figure = |statistic: &'a Statistic| Figure {
                own_name: (heading != statistic.name && heading != statistic.id)
                    .then_some(&statistic.name),
                change: summary.changed().map(|(_, m)| m).find(|metric| metric.id == statistic.id),
            };
            own(summary).map(figure).collect()
        };
        Self { heading, cells: summaries.iter().map(cell).collect() }
    }
}
