//! Turns the words of a definition into a command and its environment.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A command that runs in `folder`. A relative path to the program starts there too, which
/// [`Command`] alone does not promise.
pub fn command_in(folder: &Path, program: &OsStr) -> Command {
    let is_path = program.as_encoded_bytes().contains(&b'/');
    let mut command = Command::new(if is_path { folder.join(program) } else { program.into() });
    command.current_dir(folder);
    command
}

/// Reads a leading `~` as the home folder, as a shell would.
pub fn expand_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

/// Replaces each placeholder in a word. Other braces stay, and so do any in the values.
pub fn expand(word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut expanded = OsString::new();
    let mut rest = word;
    while let Some((at, (placeholder, value))) =
        values.iter().filter_map(|pair| Some((rest.find(pair.0)?, pair))).min()
    {
        expanded.push(&rest[..at]);
        expanded.push(value);
        rest = &rest[at + placeholder.len()..];
    }
    expanded.push(rest);
    expanded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_placeholders_are_expanded_and_only_once() {
        let values = [("{a}", "{b}".as_ref()), ("{b}", "2".as_ref())];
        assert_eq!(expand("{b}-{a}{a}/${HOME}{}", &values), "2-{b}{b}/${HOME}{}");
    }
}
