//! What users ask for, apart from flags: one module for each job.

pub mod bisect;
pub mod commits;
pub mod debug;
pub mod diff;
pub mod explain;
pub mod history;
pub mod one_shader;
pub mod reduce;
pub mod run;
pub mod saved;
pub mod series;
