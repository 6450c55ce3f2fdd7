//! The flags that shape a report. They are those of Mesa's scripts, under the same names.

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shaderstat_reports::{Options, Report, Style};

use super::Outputs;
use crate::side::config::catalogue;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
#[group(skip)]
pub struct Flags {
    #[command(flatten)]
    pub outputs: Outputs,
    /// How much the shader-db format says
    #[arg(long, default_value = "full", value_parser = style_parser())]
    style: Style,
    /// Show only these metrics, separated by commas
    #[arg(short, long, value_name = "METRICS", value_delimiter = ',')]
    measurements: Vec<String>,
    /// Show only these metrics
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    stats: Vec<String>,
    /// Count only this shader stage
    #[arg(short = 'S', long)]
    stage: Option<String>,
    /// Count only these applications
    #[arg(long, value_name = "NAME", num_args = 1..)]
    apps: Vec<String>,
    /// Leave out the list of helped and HURT shaders
    #[arg(short, long)]
    summary_only: bool,
    /// Leave out the metrics that did not change
    #[arg(short, long)]
    changes_only: bool,
    /// Keep the shaders whose loop count changed (shader-db format)
    #[arg(long)]
    ignore_loops: bool,
    /// Leave out the table by application (fossil-db format)
    #[arg(long)]
    hide_table: bool,
    /// List the largest relative changes, of these metrics or of all
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    rel_changes: Option<Vec<String>>,
    /// List the largest absolute changes
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    abs_changes: Option<Vec<String>>,
    /// List the largest relative changes for the size of the code
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    rel_small_changes: Option<Vec<String>>,
    /// List the smallest affected shaders
    #[arg(long)]
    affected: bool,
    /// List the applications in which a total changed
    #[arg(long)]
    affected_apps: bool,
    /// List the worst shaders before the change
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    worst: Option<Vec<String>>,
    /// List the best shaders before the change
    #[arg(long, value_name = "METRIC", num_args = 0..)]
    best: Option<Vec<String>>,
}

fn style_parser() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(["full", "brief", "compact"]).map(|name| match name.as_str() {
        "brief" => Style::Brief,
        "compact" => Style::Compact,
        _ => Style::Full,
    })
}

impl Flags {
    /// Checks the flags and gives a report with no platform yet.
    pub fn start(&self) -> Result<Report> {
        Ok(Report::new(self.options()?, catalogue()?))
    }

    /// Writes the report where the flags say, then its notes to standard error.
    pub fn print(&self, report: &Report) -> Result<()> {
        self.outputs.print(report)
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = self.outputs.options(None)?;
        options.style = self.style;
        let names = self.measurements.iter().chain(&self.stats).map(|name| name.trim());
        options.metrics = names.filter(|name| !name.is_empty()).map(str::to_owned).collect();
        options.stage.clone_from(&self.stage);
        options.applications.clone_from(&self.apps);
        options.summary_only = self.summary_only;
        options.changes_only = self.changes_only;
        options.ignore_loops = self.ignore_loops;
        options.hide_table = self.hide_table;
        options.relative_changes.clone_from(&self.rel_changes);
        options.absolute_changes.clone_from(&self.abs_changes);
        options.small_relative_changes.clone_from(&self.rel_small_changes);
        options.affected = self.affected;
        options.affected_applications = self.affected_apps;
        options.worst.clone_from(&self.worst);
        options.best.clone_from(&self.best);
        Ok(options)
    }
}
