//! Runs `compare` on very many variants of real shaders, each of which has to be compiled.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use ::spirv::Op;
use anyhow::{Result, ensure};
use shaderstat_corpora::{Corpus, Options};

use crate::measure;

const HEADER_WORDS: usize = 5;

pub fn print(corpus: &[PathBuf], count: usize, scratch: &Path) -> Result<()> {
    let originals = smaller_half(corpus)?;
    let mut bytes = 0;
    for index in 0..count {
        let (round, which) = (index / originals.len(), index % originals.len());
        let (mut words, constant) = originals[which].clone();
        words[constant] ^= round as u32 + 1;
        let folder = scratch.join(format!("variants/application-{which}"));
        fs::create_dir_all(&folder)?;
        let module: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        bytes += module.len();
        fs::write(folder.join(format!("{round}.spv")), module)?;
    }
    let mut compare = Command::new(env!("CARGO_BIN_EXE_shaderstat"));
    let arguments = "compare variants --before sink-uniforms=off -j2 -s --no-cache -o report.json";
    compare.current_dir(scratch).args(arguments.split(' '));
    let start = Instant::now();
    let megabytes = measure::peak_memory(compare)? as f64 / 1e6;
    let seconds = start.elapsed().as_secs_f64();

    let report: serde_json::Value =
        serde_json::from_slice(&fs::read(scratch.join("report.json"))?)?;
    ensure!(report["platforms"][0]["rows"]["shared"] == count, "some shaders were lost");
    let (shaders, mean) = (originals.len(), bytes / count.max(1));
    println!("Variants: {count} of {shaders} shaders, {mean} bytes on average");
    println!(
        "  compare -j2        {seconds:.0} s, {megabytes:.0} MB at its peak, workers included"
    );
    Ok(())
}

/// The words of each module, and which of them is a constant to vary.
fn smaller_half(corpus: &[PathBuf]) -> Result<Vec<(Vec<u32>, usize)>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    // What is no path is the name of a corpus.
    let find =
        |name: &PathBuf| Some(root.join(name)).filter(|path| path.exists()).unwrap_or(name.clone());
    let paths: Vec<_> = corpus.iter().map(find).collect();
    let mut modules = BTreeSet::new();
    for shader in Corpus::open(&paths, &Options::default())?.shaders() {
        let module = shader.load()?;
        let words: Vec<_> =
            module.spirv().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
        modules.extend(last_float(&words).map(|at| (words.len(), words, at)));
    }
    let half = modules.len().div_ceil(2);
    ensure!(half > 0, "no shader has a floating-point constant");
    Ok(modules.into_iter().take(half).map(|(_, words, at)| (words, at)).collect())
}

fn last_float(words: &[u32]) -> Option<usize> {
    let (mut at, mut float, mut found) = (HEADER_WORDS, None, None);
    while let Some(&first) = words.get(at) {
        match (Op::from_u32(first & 0xffff), &words[at + 1..]) {
            (Some(Op::TypeFloat), &[id, 32, ..]) => float = Some(id),
            (Some(Op::Constant), &[ty, ..]) if Some(ty) == float => found = Some(at + 3),
            _ => {}
        }
        at += (first as usize >> 16).max(1);
    }
    found
}
