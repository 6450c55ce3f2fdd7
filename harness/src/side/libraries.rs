//! Finds the files that a compiler's process runs: its program and its shared libraries.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use memchr::memmem;
use walkdir::WalkDir;

use crate::backend::Program;
use crate::serve::this_program;

/// Adds to `files` an outside program, its arguments that name files, and the libraries of them all.
pub fn with_program(mut files: Vec<PathBuf>, program: &Program) -> io::Result<Vec<PathBuf>> {
    let Program { words, folder, variables } = program;
    let found = which::which_in(&words[0], variables.get(OsStr::new("PATH")), folder);
    if this_program()? != words[0] {
        let named = words[1..].iter().map(|word| folder.join(word));
        files.extend(found.into_iter().chain(named.filter(|path| path.is_file())));
    }
    files.extend(linked_libraries(&files, program)?);
    Ok(files)
}

/// What the loader would choose, as this program is started, for the programs and libraries among
/// these files and folders. A library that is opened later cannot be found so.
fn linked_libraries(roots: &[PathBuf], program: &Program) -> io::Result<BTreeSet<PathBuf>> {
    let Program { folder, variables, .. } = program;
    // Mesa installs one file under the names of dozens of drivers.
    let mut seen = HashSet::new();
    let mut is_new = |path: &Path| {
        path.metadata().is_ok_and(|it| it.is_file() && seen.insert((it.dev(), it.ino())))
    };
    let entries = roots.iter().flat_map(|root| WalkDir::new(root).follow_links(true));
    let paths = entries.flatten().map(|entry| entry.path().to_owned());
    let programs: Vec<_> = paths.filter(|path| is_new(path) && is_linked(path)).collect();

    let mut libraries = BTreeSet::new();
    for programs in programs.chunks(256) {
        let mut ldd = Command::new(which::which("ldd").map_err(|_| io::Error::other(NO_LDD))?);
        ldd.env_clear().envs(variables);
        // It fails for a program that needs no library, so its status says nothing.
        let listed = ldd.args(programs).current_dir(folder).stdin(Stdio::null()).output()?;
        let paths = listed.stdout.split(|&byte| byte == b'\n').filter_map(library);
        libraries.extend(paths.map(|path| folder.join(path)).filter(|path| is_new(path)));
    }
    Ok(libraries)
}

const NO_LDD: &str = "cannot find ldd, which tells the compiler's libraries; use --no-cache";

/// Whether it is an ELF program or library, and not an object file.
fn is_linked(path: &Path) -> bool {
    let mut header = [0; 18];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header.starts_with(b"\x7fELF") && matches!(header[16] | header[17], 2 | 3)
}

/// The path in `NAME => PATH (ADDRESS)` or in `PATH (ADDRESS)`.
fn library(line: &[u8]) -> Option<&Path> {
    let line = line[..memmem::rfind(line, b" (0x")?].trim_ascii_start();
    let start = memmem::find(line, b" => ").map_or(0, |arrow| arrow + b" => ".len());
    Some(Path::new(OsStr::from_bytes(&line[start..])))
}
