//! Links from one part of the page to another. `script/view.js` reads them.

use crate::summary::{RowName, Summary};
use crate::text::clipped;
use minijinja::Value;
use std::borrow::Cow;

/// A name as links and the script's data have it, so that the two always match.
pub fn key(name: &str) -> Cow<'_, str> {
    clipped(name, 300)
}

/// A view of the page, as the fragment of its address.
#[derive(Clone)]
pub(super) struct Link(String);

/// A folded list of the rows that only one side has.
#[derive(Clone, Copy)]
pub(super) enum RowList {
    Lost,
    Gained,
}

impl Link {
    pub fn platform(summary: &Summary) -> Self {
        Self(String::new()).with("platform", &summary.name)
    }

    /// Opens one row, with all of its metrics.
    pub fn shader(self, name: &RowName) -> Self {
        self.with("shader", &name.shader).with("shader-stage", &name.stage)
    }

    pub fn open(self, list: RowList) -> Self {
        let name = match list {
            RowList::Lost => "lost",
            RowList::Gained => "gained",
        };
        self.with("open", name)
    }

    pub fn with(self, field: &str, name: &str) -> Self {
        let mut fields = form_urlencoded::Serializer::new(self.0);
        if !name.is_empty() {
            fields.append_pair(field, &key(name));
        }
        Self(fields.finish())
    }
}

impl From<Link> for Value {
    /// A link is marked safe so that it is never clipped. The encoding leaves only `&` to escape.
    fn from(link: Link) -> Self {
        Self::from_safe_string(format!("#{}", link.0.replace('&', "&amp;")))
    }
}
