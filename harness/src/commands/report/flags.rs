//! The flags that shape a report.

use std::path::PathBuf;

use anyhow::Result;
use shaderstat_reports::{Options, Report};

use crate::output;

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
#[group(skip)]
pub struct Flags {
    /// Write the report to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Show only these metrics, separated by commas
    #[arg(short, long, value_name = "METRICS", value_delimiter = ',')]
    measurements: Vec<String>,
    /// Leave out the list of helped and HURT shaders
    #[arg(short, long)]
    summary_only: bool,
    /// Leave out the metrics that did not change
    #[arg(short, long)]
    changes_only: bool,
    /// Count only this shader stage
    #[arg(short = 'S', long)]
    stage: Option<String>,
    /// Keep the shaders whose loop count changed
    #[arg(long)]
    ignore_loops: bool,
}

impl Flags {
    /// Checks the flags and gives a report with no platform yet.
    pub fn start(&self) -> Result<Report> {
        let mut options = Options::default();
        options.metrics.clone_from(&self.measurements);
        options.stage.clone_from(&self.stage);
        options.summary_only = self.summary_only;
        options.changes_only = self.changes_only;
        options.ignore_loops = self.ignore_loops;
        Ok(Report::new(options, super::catalogue()?))
    }

    /// Writes the report where the flags say, then its notes to standard error.
    pub fn print(&self, report: &Report) -> Result<()> {
        output::write(self.output.as_deref(), |out| {
            out.write_all(report.text().as_bytes())
        })?;
        for note in report.notes() {
            output::note(format_args!("note: {note}"));
        }
        Ok(())
    }
}
