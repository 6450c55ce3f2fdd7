//! Puts the jobs of an [`Experiment`] through its sides, and gives a table for each.

mod affected;
mod batches;
mod checked_cache;
mod compile;
mod experiment;
mod follow_up;
mod history;
mod measurement;
pub mod merge;
mod order;
mod pass;
mod preview;
mod progress;
mod repeat;
mod results;
mod selection;
mod session;
mod shard;
mod side_run;
mod tally;

pub use affected::Affected;
pub use experiment::{Design, Experiment, Part};
pub use measurement::{Measured, Measurement, Pair};
pub use preview::{Preview, PreviewSet};
pub use selection::Selection;
pub use session::Session;
pub use side_run::compile_alone;
