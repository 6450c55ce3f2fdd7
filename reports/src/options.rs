//! What a report shows, and in which format.

use crate::naming::Naming;

/// A format of reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The text of Mesa's `report.py`.
    ShaderDb,
    /// The text of Mesa's `report-fossil.py`.
    FossilDb,
    /// The text of Mesa's `nv-report.py`.
    Nv,
    /// Tables for a merge request's comment.
    Markdown,
    /// One page with plots, which works offline.
    Html,
    /// One long table for spreadsheets.
    Csv,
    /// Everything, for programs.
    Json,
    /// The gate's rules as test cases.
    Junit,
    /// The gate's verdict alone, as plain text.
    Verdict,
}

/// The formats that users choose from: each one's name, and the extensions of its files.
const CHOICES: &[(Format, &str, &[&str])] = &[
    (Format::ShaderDb, "shader-db", &[]),
    (Format::FossilDb, "fossil-db", &[]),
    (Format::Nv, "nv", &[]),
    (Format::Markdown, "markdown", &["md", "markdown"]),
    (Format::Html, "html", &["html", "htm"]),
    (Format::Csv, "csv", &["csv"]),
    (Format::Json, "json", &["json"]),
    (Format::Junit, "junit", &["xml"]),
];

impl Format {
    /// The names that [`Self::named`] knows.
    pub fn names() -> impl Iterator<Item = &'static str> {
        CHOICES.iter().map(|&(_, name, _)| name)
    }

    /// The format with a name such as `shader-db`.
    pub fn named(name: &str) -> Option<Self> {
        CHOICES.iter().find(|choice| choice.1 == name).map(|choice| choice.0)
    }

    /// The format of a file with an extension such as `md`, in either case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase();
        CHOICES.iter().find(|choice| choice.2.contains(&&*extension)).map(|choice| choice.0)
    }

    /// Whether it is the format of one of Mesa's scripts.
    pub fn is_mesa(self) -> bool {
        matches!(self, Self::ShaderDb | Self::FossilDb | Self::Nv)
    }
}

/// How much the shader-db and fossil-db formats say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Everything that Mesa's scripts print.
    #[default]
    Full,
    /// Four lines for each metric that changed or, for fossils, a heading and the affected totals.
    Brief,
    /// Three lines for each metric that changed or, for fossils, both blocks of totals.
    Compact,
}

/// What a report shows. The default is everything, in the format that suits the input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The format, if not the one that suits the input.
    pub format: Option<Format>,
    /// How much the shader-db and fossil-db formats say.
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
    /// Only these applications.
    pub applications: Vec<String>,
    /// Lists the largest relative changes of these metrics or, if it is empty, of all.
    pub relative_changes: Option<Vec<String>>,
    /// Lists the largest absolute changes of these metrics or, if it is empty, of all.
    pub absolute_changes: Option<Vec<String>>,
    /// Lists the largest relative changes per size of code, of these metrics or of all.
    pub small_relative_changes: Option<Vec<String>>,
    /// Lists the worst shaders of the before side, by these metrics or by all.
    pub worst: Option<Vec<String>>,
    /// Lists the best shaders of the before side, by these metrics or by all.
    pub best: Option<Vec<String>>,
    /// Lists the smallest affected shaders.
    pub affected: bool,
    /// Lists the applications in which a total changed.
    pub affected_applications: bool,
    /// Leaves out the fossil-db format's table by application.
    pub hide_table: bool,
    /// Colours the changes, for a terminal.
    pub colour: bool,
    /// More formats for [`Report::text_in`](crate::Report::text_in), other than Mesa's.
    pub other_formats: Vec<Format>,
    /// Shows stand-ins for the names of shaders and applications. They depend only on the name and
    /// on this secret, which may be empty.
    pub anonymise: Option<String>,
}

impl Options {
    pub(crate) fn naming(&self) -> Naming {
        Naming::new(self.anonymise.as_deref())
    }

    pub(crate) fn wants(&self, format: Format) -> bool {
        self.format == Some(format) || (!format.is_mesa() && self.other_formats.contains(&format))
    }

    /// Every format but Mesa's and the bare verdict is made from a summary of each platform.
    pub(crate) fn wants_summary(&self) -> bool {
        let mut formats = self.format.iter().chain(&self.other_formats);
        formats.any(|&format| !format.is_mesa() && format != Format::Verdict)
    }

    /// A copy that chooses every row; `None` if these options already do.
    pub(crate) fn unfiltered(&self) -> Option<Self> {
        (self.stage.is_some() || !self.applications.is_empty()).then(|| Self {
            stage: None,
            applications: Vec::new(),
            ..self.clone()
        })
    }

    pub(crate) fn lists_changes(&self) -> bool {
        let lists = [&self.relative_changes, &self.absolute_changes, &self.small_relative_changes];
        lists.iter().any(|list| list.is_some()) || self.affected || self.affected_applications
    }
}
