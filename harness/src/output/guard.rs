//! Keeps every output of a command off its inputs, off other outputs and off protected files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use shaderstat_reports::{Catalogue, Table};

static RESERVED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
/// Each input, and what a message calls it.
static INPUTS: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());

/// Finds out before slow work whether [`super::write`] could make this file, and that no other output of
/// the command would overwrite it. It leaves nothing on disk.
pub fn reserve(path: &Path) -> Result<()> {
    let context = || format!("cannot write {}", path.display());
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => bail!("{}: it is a folder", context()),
        Ok(found) if !found.is_file() => return Ok(()),
        Ok(found) if found.permissions().readonly() => {
            bail!("{}: it is write-protected", context())
        }
        _ => {}
    }
    let file = resolve(path).with_context(context)?;
    if let Some(input) = INPUTS.lock().expect("no thread panicked").get(&file) {
        bail!("an output would overwrite {input}");
    }
    let trial = AtomicWriteFile::open(&file).and_then(AtomicWriteFile::discard);
    trial.with_context(context)?;
    let is_new = RESERVED.lock().expect("no thread panicked").insert(file);
    ensure!(is_new, "two outputs would go to {}", path.display());
    Ok(())
}

/// Whether [`reserve`] has been given this file.
pub fn is_reserved(path: &Path) -> bool {
    resolve(path).is_ok_and(|file| RESERVED.lock().expect("no thread panicked").contains(&file))
}

/// Reserves a file for a report, which may replace an earlier report but no saved results.
pub fn reserve_for_report(path: &Path) -> Result<()> {
    const ENOUGH_BYTES: u64 = 64 << 10;
    reserve(path)?;
    let start =
        path.is_file().then(|| File::open(path).ok()).flatten().map(|file| file.take(ENOUGH_BYTES));
    let table = start.and_then(|start| Table::read_from(start, "", &Catalogue::builtin()).ok());
    ensure!(
        table.is_none_or(|it| it.is_empty()),
        "the report would overwrite the results in {}",
        path.display()
    );
    Ok(())
}

/// Refuses any output, earlier or later, that goes to this input. `what` comes before its name in a message.
pub fn protect(what: &str, path: &Path) -> Result<()> {
    let Some(file) = fs::canonicalize(path).ok().filter(|file| file.is_file()) else {
        ensure!(!is_reserved(path), "an output would overwrite {what} {}", path.display());
        return Ok(());
    };
    let input = format!("{what} {}", path.display());
    ensure!(
        !RESERVED.lock().expect("no thread panicked").contains(&file),
        "an output would overwrite {input}"
    );
    INPUTS.lock().expect("no thread panicked").insert(file, input);
    Ok(())
}

/// Refuses any output so far that is one of many inputs.
pub fn check_inputs(what: &str, is_input: impl Fn(&Path) -> bool) -> Result<()> {
    match RESERVED
        .lock()
        .expect("no thread panicked")
        .iter()
        .find(|path| path.exists() && is_input(path))
    {
        Some(path) => bail!("an output would overwrite {what} {}", path.display()),
        None => Ok(()),
    }
}

/// Follows the links in the path of a file that need not exist yet.
pub(super) fn resolve(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|missing| {
        let path = std::path::absolute(path)?;
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Ok(fs::canonicalize(folder)?.join(name)),
            _ => Err(missing),
        }
    })
}
