//! Reads, pairs and reports shader compiler statistics.
//!
//! Every input format is read into a [`Table`], two tables become a comparison, and a [`Report`]
//! renders it.
//!
//! Only the items that `examples/comment.rs` uses are stable. The rest serve the `shaderstat`
//! program, and may change in any release.
//!
//! ```
//! use shaderstat_reports::{Catalogue, Options, Report, Row, Table};
//!
//! let side = |instructions: u64| {
//!     let mut row = Row::new("shaders/game/sky.spv", "FS");
//!     row.metrics.push(("inst".into(), instructions.into()));
//!     let mut table = Table::new();
//!     table.push(&row).map(|()| table)
//! };
//! let mut report = Report::new(Options::default(), Catalogue::builtin());
//! report.add("", &side(40)?, &side(30)?)?;
//! assert!(report.text().contains("total instructions in shared programs: 40 -> 30 (-25.00%)"));
//! # Ok::<(), shaderstat_reports::Error>(())
//! ```

mod catalogue;
mod causes;
mod compare;
mod error;
mod fossil;
mod gate;
mod history;
mod naming;
mod number;
mod options;
mod platforms;
mod provenance;
mod read;
mod regression;
mod render;
mod report;
mod row;
mod spool;
mod spreadsheet;
mod stage;
mod statistics;
mod summary;
mod table;
mod text;
mod timing;
mod trend;
mod write;

pub use catalogue::{Catalogue, MetricDescription};
pub use causes::{Explanation, Finding, JobName, Operations, Place, is_incidental};
pub use compare::{Survey, application_names};
pub use error::Error;
pub use gate::{Policy, Verdict};
pub use history::History;
pub use options::{Format, Options, Style};
pub use provenance::{Commit, Difference, Origin, Provenance, Shard, ShardHeader, Verified};
pub use regression::Regression;
pub use render::commit_heading;
pub use report::Report;
pub use row::{Outcome, Row, Value};
pub use stage::{is_fragment, stages_without_row};
pub use table::Table;
pub use timing::{CompileCost, CompileTimes};
pub use trend::Revision;
pub use write::ResultFormat;
