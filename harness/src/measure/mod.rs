//! Puts a corpus's jobs through any number of sides, and gives a table for each.

mod affected;
mod batches;
mod checked_cache;
pub mod merge;
mod pass;
mod repeat;
mod results;
mod session;
mod shard;
mod side_run;
pub mod tally;

pub use affected::Affected;
pub use session::{Selection, Session};
pub use shard::Shard;
pub use side_run::compile_alone;
