//! Puts the jobs of an [`Experiment`] through its sides, and gives a table for each.

mod affected;
mod batches;
mod checked_cache;
mod compile;
mod experiment;
mod follow_up;
mod measurement;
pub mod merge;
mod pass;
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
pub use selection::Selection;
pub use session::Session;
pub use side_run::compile_alone;
