//! What a report shows, and in which format.

/// A format of reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// As Mesa's `report.py` prints.
    ShaderDb,
}

/// How much the shader-db format says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Everything that Mesa's `report.py` prints.
    #[default]
    Full,
    /// Four lines for each metric that changed.
    Brief,
    /// Three lines for each metric that changed.
    Compact,
}

/// What a report shows. The default is everything, in the format that suits the input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The format, if not the one that suits the input.
    pub format: Option<Format>,
    /// How much the shader-db format says.
    pub style: Style,
    /// Only these metrics, by any of their names.
    pub metrics: Vec<String>,
    /// Only this stage.
    pub stage: Option<String>,
    /// Leaves out the list of helped and HURT shaders.
    pub summary_only: bool,
    /// Leaves out the metrics that did not change.
    pub changes_only: bool,
    /// Keeps the rows whose loop count changed.
    pub ignore_loops: bool,
}
