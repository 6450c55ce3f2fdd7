//! A macro that is defined outside the source.

use std::{fmt, str::FromStr};

use serde::Deserialize;

/// `NAME=VALUE`, or `NAME` alone for the value 1, as a compiler's `-D` takes them.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Define {
    pub(crate) name: String,
    value: String,
}

pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let (name, value) = (name.trim(), value.trim());
        if !is_identifier(name) {
            return Err(
                "a define is NAME or NAME=VALUE, where NAME has letters, digits and _".to_owned()
            );
        }
        // A line end, comment or backslash would reach into the shader's own first line.
        if ["\n", "\r", "//", "/*", "\\"].iter().any(|mark| value.contains(mark)) {
            return Err(format!(
                "the value of {name} must be one line, with no comment or backslash"
            ));
        }
        Ok(Self { name: name.to_owned(), value: value.to_owned() })
    }
}

impl TryFrom<String> for Define {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// Prints its `#define` directive.
impl fmt::Display for Define {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#define {} {}", self.name, self.value)
    }
}
