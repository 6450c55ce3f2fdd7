//! A commit in a history.

use crate::naming::Naming;
use crate::text::printable;
use serde::Serialize;
use std::borrow::Cow;
use std::time::{Duration, UNIX_EPOCH};

/// How many digits of a commit's hash are shown.
const SHORT_DIGITS: usize = 10;

/// A commit in a [`History`](crate::History).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Revision {
    /// The commit's hash or, for results that record none, the name of their file.
    pub id: String,
    /// The first line of the commit's message.
    pub subject: Option<String>,
    /// When it was committed, in seconds since 1970.
    pub time: Option<u32>,
}

impl Revision {
    /// A revision of which only the id is known.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), subject: None, time: None }
    }

    /// The revision at this index, less any subject or file name if the report is anonymous.
    pub(crate) fn shown(self, index: usize, naming: Naming) -> Self {
        let id = match naming.is_anonymous() && self.hash().is_none() {
            true => format!("revision {}", index + 1),
            false => printable(&self.id).into(),
        };
        let subject = self.subject.filter(|_| !naming.is_anonymous());
        Self { id, subject: subject.map(|subject| printable(&subject).into()), time: self.time }
    }

    pub(crate) fn short_id(&self) -> Cow<'_, str> {
        match self.hash().filter(|hash| hash.len() > SHORT_DIGITS) {
            Some(hash) => format!("{}{}", &hash[..SHORT_DIGITS], &self.id[hash.len()..]).into(),
            None => self.id.as_str().into(),
        }
    }

    /// `2026-03-14T09:26:53Z`.
    pub(crate) fn timestamp(&self) -> Option<String> {
        let time = UNIX_EPOCH + Duration::from_secs(self.time?.into());
        Some(humantime::format_rfc3339_seconds(time).to_string())
    }

    /// `2026-03-14`, in UTC.
    pub(crate) fn date(&self) -> Option<String> {
        Some(self.timestamp()?.split('T').next()?.to_owned())
    }

    fn hash(&self) -> Option<&str> {
        let hash = self.id.strip_suffix("-dirty").unwrap_or(&self.id);
        hash.chars().all(|digit| digit.is_ascii_hexdigit()).then_some(hash)
    }
}
