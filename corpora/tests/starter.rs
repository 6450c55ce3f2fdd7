//! The starter corpus.

use std::collections::HashMap;

use rayon::prelude::*;
use shaderstat_corpora::Corpus;

#[test]
fn every_shader_translates_to_code_of_its_own() {
    let corpus = Corpus::starter();
    let modules: Vec<_> = corpus
        .shaders()
        .par_iter()
        .map(|shader| (shader.name(), shader.load()))
        .collect();
    let mut seen = HashMap::new();
    let mut faults = Vec::new();
    for (name, module) in modules {
        match module {
            Ok(module) => faults.extend(
                seen.insert(module.content_hash(), name)
                    .map(|twin| format!("{name} repeats {twin}")),
            ),
            Err(problem) => faults.push(format!("{name}: {problem}")),
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
