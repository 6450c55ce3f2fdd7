//! Says what the user's own options leave out of a report.

use super::Summary;
use crate::Options;
use crate::compare::Comparison;
use crate::text::{counted, some_of};

impl Summary {
    /// A sentence for each option that leaves something out. `whole` compares every row.
    pub fn describe_selection(&self, whole: &Comparison, options: &Options) -> Vec<String> {
        let quoted = |name: &str| format!("`{name}`");
        let mut sentences = Vec::new();
        let mut chosen = Vec::new();
        if !options.applications.is_empty() {
            let names = some_of(self.applications.iter().map(|group| quoted(&group.name)));
            chosen.push(format!("{} ({names})", counted(self.applications.len(), "application")));
        }
        chosen.extend(options.stage.as_deref().map(|stage| format!("the stage {}", quoted(stage))));
        if !chosen.is_empty() {
            let all = whole.rows.pairs.len();
            sentences.push(format!(
                "the figures cover only {}, and leave out {} of {}",
                chosen.join(" and "),
                all - self.rows.shared,
                counted(all, "row")
            ));
        }
        let is_chosen = |id: &str| {
            let mut named = options.metrics.iter().flat_map(|name| whole.named(name));
            options.metrics.is_empty() || named.any(|metric| metric.entry.id == id)
        };
        let others = whole.counts().filter(|metric| !is_chosen(&metric.entry.id));
        let others: Vec<_> = others.map(|metric| quoted(&metric.label())).collect();
        if !others.is_empty() {
            let count = counted(others.len(), "metric");
            sentences
                .push(format!("the figures leave out {count}: {}", some_of(others.into_iter())));
        }
        if options.summary_only && self.changed().next().is_some() {
            sentences.push("only a summary was asked for, so shaders are not listed".into());
        }
        sentences
    }
}
