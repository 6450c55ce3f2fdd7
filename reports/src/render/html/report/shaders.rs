//! The data from which the script lists a platform's shaders. `script/changes.js` reads it.

use super::link::key;
use crate::catalogue::{Better, Role};
use crate::causes::Causes;
use crate::stage::StageKey;
use crate::summary::{MetricSummary, ShaderRow, Summary};
use crate::text::printable;
use indexmap::IndexSet;
use minijinja::{Value, context};
use serde::Serialize;
use std::borrow::Cow;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Data<'a> {
    metrics: Vec<MetricData<'a>>,
    first_metric: Option<Cow<'a, str>>,
    applications: IndexSet<Cow<'a, str>>,
    /// A stage as a row has it, as the heat map has it without the `#2` of a repeat, and as every
    /// driver's spelling of it has in common.
    stages: Vec<[Cow<'a, str>; 3]>,
    #[serde(skip)]
    known_stages: IndexSet<&'a str>,
    listed: Vec<RowData<'a>>,
    /// Each with the reason, if the after side has no statistics for it.
    failing: Vec<(RowData<'a>, Option<Cow<'a, str>>)>,
    causes: Vec<String>,
    /// By the index of their job. The page may lack some.
    diffs: BTreeMap<usize, &'a str>,
    #[serde(skip)]
    explained: Option<&'a Causes>,
}

#[derive(Serialize)]
struct MetricData<'a> {
    name: Cow<'a, str>,
    /// The id and the role match it with another driver's metric.
    id: Cow<'a, str>,
    role: Option<&'static str>,
    better: Better,
    /// In how many rows it changed, of which the page may hold only some. Zero if the report leaves
    /// the metric out.
    changed: usize,
}

/// The shader, indexes of its stage and its application, a cell for each metric, and indexes of its
/// cause and its job.
type RowData<'a> = (Cow<'a, str>, usize, usize, Vec<Cell>, Vec<usize>);

#[derive(Serialize)]
#[serde(untagged)]
enum Cell {
    Same(Option<crate::Value>),
    Different([Option<crate::Value>; 2]),
}

/// The metric that the page shows first.
pub fn first_metric(summary: &Summary) -> Option<&MetricSummary> {
    let mut changed = summary.changed().map(|(_, metric)| metric);
    changed.clone().find(|metric| metric.id == "instructions").or_else(|| changed.next())
}

pub fn context(summary: &Summary, most: usize) -> Value {
    let all = &summary.shader_rows;
    let listed = &all.listed[..all.listed.len().min(most)];
    let metrics = all.columns.iter().map(|column| {
        let shown = summary.metrics.iter().find(|metric| metric.id == column.id);
        let changed = shown.map_or(0, |metric| metric.total.changed());
        let (id, role) = (key(&column.id), column.role.map(Role::name));
        MetricData { name: key(&column.name), id, role, better: column.better, changed }
    });
    let mut data = Data {
        metrics: metrics.collect(),
        first_metric: first_metric(summary).map(|metric| key(&metric.name)),
        applications: IndexSet::new(),
        stages: Vec::new(),
        known_stages: IndexSet::new(),
        listed: Vec::new(),
        failing: Vec::new(),
        causes: summary
            .causes
            .iter()
            .flat_map(|it| &it.all)
            .map(|it| key(&it.heading()).into())
            .collect(),
        diffs: BTreeMap::new(),
        explained: summary.causes.as_ref(),
    };
    data.listed = listed.iter().map(|row| data.row(row)).collect();
    data.failing =
        all.failing.iter().map(|row| (data.row(row), row.failure.as_deref().map(key))).collect();

    let held: usize = listed.iter().map(|row| changes_in(row, &data.metrics)).sum();
    let changes: usize = data.metrics.iter().map(|metric| metric.changed).sum();
    // Nothing but `<` can end a script element or change how it is read.
    let json = serde_json::to_string(&data).expect("every key is a field's name");
    context! {
        has_list => !listed.is_empty(),
        left_out => changes - held,
        data => Value::from_safe_string(json.replace('<', "\\u003c")),
    }
}

fn changes_in(row: &ShaderRow, metrics: &[MetricData]) -> usize {
    let shown = row.values.iter().zip(metrics).filter(|(_, metric)| metric.changed > 0);
    shown.filter(|(values, _)| values.totals().is_some_and(|t| t.before != t.after)).count()
}

impl<'a> Data<'a> {
    fn row(&mut self, row: &'a ShaderRow) -> RowData<'a> {
        let (stage, is_new) = self.known_stages.insert_full(&row.name.stage);
        if is_new {
            let common = key(&StageKey::new(&row.stage_group, "").name).into_owned();
            self.stages.push([key(&row.name.stage), key(&row.stage_group), common.into()]);
        }
        let (application, _) = self.applications.insert_full(key(&row.name.application));
        let cells = row.values.iter().map(|values| {
            let [before, after] = values.0.clone().map(|value| value.map(shown));
            if before == after { Cell::Same(before) } else { Cell::Different([before, after]) }
        });
        let mut why = Vec::new();
        if let Some((causes, before)) = self.explained.zip(row.indexes[0])
            && let Some(&(cause, job)) = causes.of_row.get(&before)
        {
            self.diffs.extend(causes.diffs.get(job).map(|diff| (job, diff.as_str())));
            why.extend([cause, job]);
        }
        (key(&row.name.shader), stage, application, cells.collect(), why)
    }
}

fn shown(value: crate::Value) -> crate::Value {
    match value {
        crate::Value::Label(text) => crate::Value::Label(key(&printable(&text)).into()),
        number => number,
    }
}
