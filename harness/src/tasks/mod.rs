//! What users ask for, apart from flags: one module for each job.

pub mod bisect;
pub mod diff;
pub mod history;
pub mod reduce;
pub mod run;
pub mod trend;
