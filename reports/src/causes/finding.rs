//! What the harness found out about each changed job.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// For each operation, how many more of it the after side has.
pub type Operations = BTreeMap<String, i64>;

/// The findings on one platform, the worst first.
pub struct Explanation {
    /// There is one for each changed job.
    pub findings: Vec<(JobName, Finding)>,
    /// What follows `shaderstat diff NAME` to show a shader, quoted for a shell.
    pub arguments: String,
}

/// The rows of a job.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct JobName {
    /// The name of its shaders.
    pub shader: String,
    /// Its stage, unless it has all the rows of that name.
    pub stage: Option<String>,
}

/// Where and how the two compiles of a job differ.
#[derive(Default, Serialize, Deserialize)]
pub struct Finding {
    /// Where they first differ.
    pub place: Place,
    /// The name of that step or, for a job that is not explained, the reason.
    pub step: Option<String>,
    /// What comes and goes in that step.
    pub after_step: Operations,
    /// What comes and goes in the final code.
    pub in_code: Operations,
    /// The start of the diff after that step.
    pub step_diff: String,
    /// The start of the diff of the final code.
    pub code_diff: String,
}

/// A part of a compile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// The compiler was given another shader.
    Input,
    /// A pass with a name.
    Pass,
    /// After the last pass of NIR, with other operations.
    BackEnd,
    /// After the last pass of NIR, with the same operations.
    Scheduling,
    /// The compiler shows no passes.
    FinalCode,
    /// The job was not looked at.
    #[default]
    Unexplained,
}

/// Whether an operation comes and goes with any change, and so tells none from another.
pub fn is_incidental(operation: &str) -> bool {
    const STARTS: &str = "mov v_mov s_mov fmov vec swz load_const undef deref_ nop s_nop v_nop s_wait \
        s_delay s_clause sync ldunif thrsw p_";
    STARTS.split_whitespace().any(|start| operation.starts_with(start))
}
