//! What a header line says about the rows below it.

use super::cells::Splitter;
use crate::Error;
use crate::read::marks;
use crate::spreadsheet::unescape_cell;

pub const DATABASE: &str = "Database";
pub const PIPELINE_TYPE: &str = "Pipeline type";
pub const PIPELINE_HASH: &str = "Pipeline hash";
pub const EXECUTABLE: &str = "Executable name";

/// Fossilize writes commas; spreadsheets may write the others.
const DELIMITERS: [u8; 4] = *b",;\t|";

/// What a column holds.
#[derive(Clone, PartialEq)]
pub enum Role {
    Database,
    PipelineType,
    PipelineHash,
    Executable,
    Metric(String),
    /// A column with no heading, such as a spreadsheet's margin.
    Unnamed,
}

/// The delimiter and columns that a header declares.
#[derive(PartialEq)]
pub struct Layout {
    pub delimiter: u8,
    pub roles: Vec<Role>,
    /// The headings that are [`marks`], without their prefix.
    pub marks: Vec<String>,
}

impl Layout {
    /// The layout that `line` declares, if it is a header. A header needs all the key's columns.
    pub fn of(line: &str, splitter: &mut Splitter) -> Option<Result<Self, Error>> {
        let lower = line.to_ascii_lowercase();
        if !lower.contains("database") && !lower.contains("executable name") {
            return None;
        }
        DELIMITERS.into_iter().find_map(|delimiter| {
            let headings = splitter.split(line, delimiter);
            let marks = headings.iter().filter_map(|heading| heading.strip_prefix(marks::PREFIX));
            let marks = marks.map(str::to_owned).collect();
            let mut roles: Vec<_> = headings.iter().map(role).collect();
            while roles.pop_if(|role| *role == Role::Unnamed).is_some() {}
            let key = [DATABASE, PIPELINE_HASH, EXECUTABLE].into_iter();
            let missing: Vec<_> = key.filter(|heading| !roles.contains(&role(heading))).collect();
            match missing[..] {
                [] => Some(Ok(Self { delimiter, roles, marks })),
                [heading] => {
                    Some(Err(Error::Invalid(format!("the header has no `{heading}` column"))))
                }
                _ => None,
            }
        })
    }

    /// How many delimiters are in a row's path. Fossilize does not quote it, so each one moves the
    /// later cells to the right.
    pub fn shift(&self, cells: &[&str]) -> usize {
        let place = |role| self.roles.iter().position(|other| *other == role);
        // The type is a better guide than the count of cells, which spreadsheets pad.
        let by_type = place(Role::PipelineType)
            .filter(|&kind| Some(kind) > place(Role::Database))
            .and_then(|kind| cells.iter().skip(kind).position(|cell| is_pipeline_type(cell)));
        by_type.unwrap_or_else(|| {
            let used =
                cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |at| at + 1);
            used.saturating_sub(self.roles.len())
        })
    }
}

pub fn is_pipeline_type(cell: &str) -> bool {
    ["GRAPHICS", "COMPUTE"].iter().any(|kind| cell.trim().eq_ignore_ascii_case(kind))
}

fn role(heading: &str) -> Role {
    // Joining files leaves the byte-order mark of each in front of its header.
    let heading = unescape_cell(heading.trim_start_matches('\u{feff}').trim());
    if heading.starts_with(marks::PREFIX) {
        return Role::Unnamed;
    }
    let known = [
        (DATABASE, Role::Database),
        (PIPELINE_TYPE, Role::PipelineType),
        (PIPELINE_HASH, Role::PipelineHash),
        (EXECUTABLE, Role::Executable),
        ("", Role::Unnamed),
    ];
    if let Some((_, role)) = known.into_iter().find(|(name, _)| heading.eq_ignore_ascii_case(name))
    {
        return role;
    }
    let fixed =
        crate::table::FIXED_COLUMNS.into_iter().find(|name| heading.eq_ignore_ascii_case(name));
    Role::Metric(fixed.unwrap_or(heading).to_owned())
}
