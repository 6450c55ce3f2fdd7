//! Compiles the original files of a corpus with a command, through the cache.

use std::collections::HashMap;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use shaderstat_corpora::Shader;
use shaderstat_reports::Outcome;

use super::pool::progress_bar;
use super::results::Results;
use crate::cache::Store;
use crate::digest::{self, Digest, digest};
use crate::runner::{File, FileResult, Runner};

/// These hold all of their shaders. Any other file may include more.
const SELF_CONTAINED: [&str; 3] = ["shader_test", "spv", "foz"];

/// A file with its chosen shaders.
pub struct Listed<'a> {
    file: File,
    /// The place of its first shader.
    place: usize,
    shaders: Vec<&'a Shader>,
}

pub fn list<'a>(shaders: &[&'a Shader]) -> Result<Vec<Listed<'a>>> {
    const NO_FILES: &str =
        "a command is given files, and the built-in corpus has none; name a folder of shaders";
    let (mut files, mut by_name) = (Vec::new(), HashMap::new());
    for (place, &shader) in shaders.iter().enumerate() {
        let (name, path) = shader.file_name().zip(shader.path()).context(NO_FILES)?;
        // No path is then taken for an option, or depends on the folder that the command runs in.
        let path = std::path::absolute(path)?;
        let index = *by_name.entry(path.clone()).or_insert_with(|| {
            let file = File { name, path, parts: Vec::new() };
            files.push(Listed { file, place, shaders: Vec::new() });
            files.len() - 1
        });
        let Listed { file, shaders, .. } = &mut files[index];
        shaders.push(shader);
        if file.parts.last().is_none_or(|last| last != shader.name()) {
            file.parts.push(shader.name().to_owned());
        }
    }
    Ok(files)
}

/// Adds the rows of every file to `results`, and tells how many files were in the cache.
/// A command compiles all of a file, so `admits` chooses among its rows.
pub fn compile(
    files: &[Listed],
    runner: &Runner,
    store: Option<Store>,
    admits: impl Fn(&str) -> bool,
    results: &mut Results,
) -> Result<usize> {
    let contents: Vec<_> = files.par_iter().map(content).collect();
    // A command may go by a file's name, as it does by the extension.
    let key = |index: usize, content: Digest| {
        let File { name, parts, .. } = &files[index].file;
        *digest([name, &content.to_string()].into_iter().chain(parts)).as_bytes()
    };
    // As JSON, a result takes a fraction of the memory.
    let answers: Vec<OnceLock<Vec<u8>>> = files.iter().map(|_| OnceLock::new()).collect();
    let (mut missing, mut hits) = (Vec::new(), 0);
    for (index, (listed, content)) in files.iter().zip(&contents).enumerate() {
        let answer = match content {
            Ok(content) => {
                store.as_ref().and_then(|it| it.get(&key(index, *content))).map(<[u8]>::to_vec)
            }
            Err(reason) => {
                Some(serde_json::to_vec(&FileResult::lost(&listed.file, Outcome::Failed, reason))?)
            }
        };
        hits += usize::from(answer.is_some() && content.is_ok());
        match answer {
            Some(answer) => drop(answers[index].set(answer)),
            None => missing.push(index),
        }
    }

    let progress = progress_bar(missing.len(), "files");
    let wanted: Vec<_> = missing.iter().map(|&index| &files[index].file).collect();
    runner.run(&wanted, rayon::current_num_threads(), |finished| {
        progress.inc(finished.len() as u64);
        let mut lasting = Vec::new();
        for (nth, result) in finished {
            let (index, bytes) = (missing[nth], serde_json::to_vec(&result)?);
            let bytes = answers[index].get_or_init(|| bytes);
            // The command reads the file itself, so it may have seen a later version.
            if let (Some(_), true, Ok(before)) = (&store, result.is_lasting, &contents[index])
                && content(&files[index]).as_ref() == Ok(before)
            {
                lasting.push((key(index, *before), &bytes[..]));
            }
        }
        store.as_ref().map_or(Ok(()), |store| store.put(lasting))
    })?;

    for ((listed, answer), content) in files.iter().zip(answers).zip(contents) {
        let answer = answer.into_inner().expect("the runner finishes every file");
        let mut result: FileResult = serde_json::from_slice(&answer)?;
        (result.rows).retain(|row| row.shader == listed.file.name || admits(&row.shader));
        for row in &mut result.rows {
            row.content_hash = content.as_ref().ok().map(ToString::to_string);
        }
        results.add_file(listed.place, result)?;
    }
    Ok(hits)
}

/// A hash of the file and of all that it includes, or why it cannot be read.
fn content(listed: &Listed) -> Result<Digest, String> {
    let path: &Path = &listed.file.path;
    let own = match path.metadata() {
        Ok(found) if !found.is_file() => return Err("not a regular file".to_owned()),
        _ => digest::of_file(path).map_err(|cause| format!("cannot be read: {cause}"))?,
    };
    let extension = path.extension().unwrap_or_default();
    if SELF_CONTAINED.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return Ok(own);
    }
    let sources = listed.shaders.iter().filter_map(|shader| shader.fingerprint().ok());
    Ok(digest(sources.map(|source| *source.hash.as_bytes()).chain([*own.as_bytes()])))
}
