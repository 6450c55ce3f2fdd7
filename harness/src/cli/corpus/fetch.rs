//! `corpus fetch`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shaderstat_common::text::printable;
use shaderstat_corpora::{FetchStep, Manifest, Options};

use crate::{output, serve};
use shaderstat_common::note;
use shaderstat_common::terminal::progress_bar;

/// One corpus that cannot be built, say for want of its client, does not stop the others.
pub fn all(names: &[PathBuf]) -> Result<()> {
    let public = Manifest::public();
    let mut manifests = Vec::new();
    for name in names {
        manifests.extend(choose(name, &public)?);
    }
    let options = serve::corpus_options()?;
    let mut failed = Vec::new();
    for manifest in if names.is_empty() { &public } else { &manifests } {
        if let Err(error) = one(manifest, &options) {
            output::error(&error);
            failed.push(manifest.name());
        }
    }
    ensure!(failed.is_empty(), "not fetched: {}", failed.join(", "));
    Ok(())
}

fn choose(name: &Path, public: &[Manifest]) -> Result<Vec<Manifest>> {
    if name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return Ok(vec![Manifest::read(name)?]);
    }
    if name == "public" {
        return Ok(public.to_vec());
    }
    let manifest = public.iter().find(|manifest| name == manifest.name()).with_context(|| {
        let known: Vec<_> = public.iter().map(Manifest::name).collect();
        format!(
            "no public corpus is named `{}`; they are: {}",
            printable(&name.to_string_lossy()),
            known.join(", ")
        )
    })?;
    Ok(vec![manifest.clone()])
}

fn one(manifest: &Manifest, options: &Options) -> Result<()> {
    let name = manifest.name();
    let progress = progress_bar(0, &format!("shaders of {name}"));
    let fetched = manifest.fetch(options, |step| match step {
        FetchStep::Downloading(package) => {
            progress.suspend(|| note!("{name}: downloading {package}"))
        }
        FetchStep::Translated(done, total) => {
            progress.set_length(total as u64);
            progress.set_position(done as u64);
        }
        _ => {}
    });
    drop(progress);
    let fetched = fetched?;
    for (shader, problem) in &fetched.left_out {
        note!("warning: {shader} is left out: {problem}");
    }
    let shaders = if fetched.shaders == 1 { "shader" } else { "shaders" };
    let state = if fetched.was_present { ", already fetched" } else { "" };
    output::write(None, |out| writeln!(out, "{name}: {} {shaders}{state}", fetched.shaders))
}
