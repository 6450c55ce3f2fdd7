//! Copies captured files into a corpus under names that come from their contents.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use shaderstat_common::system::digest::digest;
use shaderstat_common::{module, note};
use shaderstat_corpora::ArchiveSummary;

/// Distinct shaders or pipelines.
#[derive(Default)]
pub struct Count {
    pub all: usize,
    /// Those that the corpus did not have.
    pub new: usize,
}

pub fn programs(raw: &Path, corpus: &Path) -> Result<Count> {
    // Mesa also saves a program that is linked with no shader.
    let is_whole =
        |text: &[u8]| text.ends_with(b"\n") && memchr::memmem::find(text, b"\n[").is_some();
    files(raw, corpus, "shader_test", is_whole)
}

pub fn modules(raw: &Path, corpus: &Path) -> Result<Count> {
    let last = 1 << 16 | spirv::Op::FunctionEnd as u32;
    // Debug information may follow the last function.
    files(raw, corpus, "spv", |bytes| {
        module::words(bytes).is_ok_and(|words| {
            words.contains(&last) && module::instructions(&words).all(|it| it.is_ok())
        })
    })
}

fn files(
    raw: &Path,
    corpus: &Path,
    extension: &str,
    is_whole: impl Fn(&[u8]) -> bool,
) -> Result<Count> {
    let (mut names, mut new, mut partial) = (BTreeSet::new(), 0, 0);
    for path in paths_in(raw)? {
        let bytes = fs::read(path)?;
        let name = format!("{:.16}.{extension}", digest([&bytes]).to_string());
        if !is_whole(&bytes) {
            partial += 1;
        } else if names.insert(name.clone()) {
            new += usize::from(add(&corpus.join(name), &bytes[..])?);
        }
    }
    if partial > 0 {
        note!("note: left out {partial} .{extension} files that are cut off or have no shader");
    }
    Ok(Count { all: names.len(), new })
}

/// An archive's bytes differ from run to run. So one that has a new pipeline becomes the next part
/// of its application's family, in which a repeated pipeline counts once.
pub fn pipelines(raw: &Path, corpus: &Path) -> Result<Count> {
    let (mut all, mut new) = (BTreeSet::new(), 0);
    for path in paths_in(raw)? {
        let ArchiveSummary { application, mut pipelines, bytes } = match ArchiveSummary::read(&path)
        {
            Ok(summary) => summary,
            Err(problem) => {
                note!("note: left out a file of Fossilize's: {problem}");
                continue;
            }
        };
        all.extend(pipelines.iter().map(|&key| (application, key)));
        let family = format!("{application:016x}.");
        let is_part = |path: &PathBuf| {
            path.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(family.as_bytes()))
        };
        let parts = Vec::from_iter(paths_in(corpus)?.into_iter().filter(is_part));
        for part in parts.iter().flat_map(|part| ArchiveSummary::read(part)) {
            pipelines.retain(|key| !part.pipelines.contains(key));
        }
        new += pipelines.len();
        for number in (parts.len() + 1..).take_while(|_| !pipelines.is_empty()) {
            if add(&corpus.join(format!("{family}{number}.foz")), File::open(&path)?.take(bytes))? {
                break;
            }
        }
    }
    Ok(Count { all: all.len(), new })
}

fn paths_in(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

/// Writes a file whole, unless that name is taken. Tells whether it did.
fn add(path: &Path, mut contents: impl Read) -> io::Result<bool> {
    let folder = path.parent().expect("it is in the corpus");
    let mut file =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    io::copy(&mut contents, &mut file)?;
    match file.persist_noclobber(path) {
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        written => Ok(written.map(|_| true)?),
    }
}
