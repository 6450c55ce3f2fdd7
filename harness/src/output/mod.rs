//! Where results and messages go.

mod guard;
mod results;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result};
use shaderstat_common::note;
use shaderstat_common::system::digest::digest;
use shaderstat_common::system::write_atomically;

use guard::resolve;
pub use guard::{check_inputs, is_reserved, protect, reserve, reserve_for_report};
pub use results::{Platform, ResultFile};

/// How a command that did its job ends. One that could not returns an error instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// The compiler under test is at fault, as when `--verify` finds a miscompile.
    Failed,
}

/// Writes a command's result to `path`, or to standard output without one.
///
/// A file appears whole or not at all. A closed pipe is no error: the reader has what it wanted,
/// and the exit status must still tell the command's verdict.
pub fn write(
    path: Option<&Path>,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let written = match path {
        Some(path) => write_file(path, contents),
        None => write_buffered(io::stdout().lock(), contents),
    };
    match written {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.with_context(|| match path {
            Some(path) => format!("cannot write {}", path.display()),
            None => "cannot write to standard output".to_owned(),
        }),
    }
}

/// Whether standard output is a terminal whose user has not turned colour off.
pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Prints an error and its causes on standard error.
pub fn error(error: &anyhow::Error) {
    note!("error: {error:#}");
}

/// Shows what a compiler printed on its standard error.
pub fn relay(subject: &str, printed: &[u8]) {
    let text = String::from_utf8_lossy(printed);
    note!("the compiler's output {subject}:\n{}", text.trim_matches('\n'));
}

/// Relays output once for each distinct text, since every process may print the same warning.
pub fn relay_once(subject: &str, printed: &[u8]) {
    if !printed.is_empty() && is_first_time([subject.as_bytes(), printed].concat()) {
        relay(subject, printed);
    }
}

/// Whether this text has not been given before.
pub fn is_first_time(text: impl AsRef<[u8]>) -> bool {
    static SEEN: Mutex<BTreeSet<[u8; 32]>> = Mutex::new(BTreeSet::new());
    SEEN.lock().expect("no thread panicked").insert(*digest([text]).as_bytes())
}

/// ` (before)`, to follow what is true of only these sides.
pub fn side_suffix(sides: &[&str]) -> String {
    if sides.is_empty() { String::new() } else { format!(" ({})", sides.join(", ")) }
}

fn write_file(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Renaming over a device, a pipe or a link would replace it instead of writing to it.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return write_buffered(File::create(path)?, contents);
    }
    write_atomically(&resolve(path)?, |file| write_buffered(file, contents))
}

fn write_buffered(
    sink: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut sink = BufWriter::with_capacity(1 << 16, sink);
    contents(&mut sink)?;
    sink.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        fs::write(&path, "old").unwrap();
        let error = write(Some(&path), |out| {
            out.write_all(&vec![b'x'; 1 << 20])?;
            Err(io::Error::other("disk full"))
        });
        assert!(format!("{:#}", error.unwrap_err()).ends_with("out.txt: disk full"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }

    #[test]
    fn a_link_is_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real"), folder.path().join("link"));
        fs::write(&real, "old").unwrap();
        std::os::unix::fs::symlink(&real, &link).unwrap();
        write(Some(&link), |out| out.write_all(b"new")).unwrap();
        assert_eq!(fs::read_to_string(&real).unwrap(), "new");
    }
}
