//! What users ask for, apart from flags: one module for each job.

pub mod amend;
pub mod bisect;
pub mod capture;
pub mod commits;
pub mod debug;
pub mod diff;
pub mod explain;
pub mod history;
mod message;
pub mod one_shader;
pub mod preview;
pub mod reduce;
pub mod run;
pub mod saved;
pub mod series;
pub mod sweep;
