//! Recognises lines that stderr has interrupted. With `2>&1`, stdout is flushed in blocks and
//! stderr at once, so a message can land in the middle of a line of statistics, whose end follows.

use super::fields::Fields;
use memchr::memmem;

/// How the messages of shader-db's `run` and of Mesa start.
const MESSAGES: [&str; 6] =
    ["SKIP: ", "ERROR: ", "ATTENTION: ", "WARNING: ", "MESA: ", "SHADER-DB"];

/// Where the first message in `text` starts.
pub fn find_message(text: &str) -> Option<usize> {
    MESSAGES.iter().filter_map(|start| memmem::find(text.as_bytes(), start.as_bytes())).min()
}

/// The folder and metrics of the first whole line of statistics. A rejoined line must have the
/// same metrics, so that stray text is never taken for the rest of a line.
#[derive(Clone, PartialEq)]
pub struct LineShape {
    folder: String,
    metrics: Vec<String>,
}

impl LineShape {
    pub fn new(shader: &str, fields: &Fields) -> Self {
        let folder = shader
            .char_indices()
            .skip(1)
            .find(|(_, c)| *c == '/')
            .map_or("", |(at, _)| &shader[..=at]);
        let metrics = fields.iter().map(|(metric, _)| (*metric).to_owned()).collect();
        Self { folder: folder.to_owned(), metrics }
    }

    /// Whether a line of statistics could start with `head`.
    pub fn may_start_with(&self, head: &str) -> bool {
        head.contains(" - ") || self.is_in_folder(head) || self.folder.starts_with(head)
    }

    pub fn is_in_folder(&self, shader: &str) -> bool {
        !self.folder.is_empty() && shader.starts_with(&self.folder)
    }

    /// Whether `fields` look like the start of such a line, and no more.
    pub fn is_cut_short(&self, fields: &Fields) -> bool {
        let mut pairs = self.metrics.iter().zip(fields);
        fields.len() <= self.metrics.len()
            && pairs.all(|(whole, (start, _))| whole.starts_with(start))
            && !self.has_metrics_of(fields)
    }

    pub fn has_metrics_of(&self, fields: &Fields) -> bool {
        self.metrics.iter().eq(fields.iter().map(|(metric, _)| metric))
    }
}
