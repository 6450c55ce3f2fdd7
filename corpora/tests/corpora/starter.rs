//! The starter corpus.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;
use shaderstat_common::Stage;
use shaderstat_corpora::Corpus;

#[test]
fn every_shader_translates_to_code_of_its_own() {
    let corpus = Corpus::starter();
    let modules: Vec<_> =
        corpus.shaders().par_iter().map(|shader| (shader.name(), shader.load())).collect();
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

#[test]
fn it_has_enough_shaders_applications_and_stages() {
    let corpus = Corpus::starter();
    let shaders = corpus.shaders();
    let applications: HashSet<_> =
        shaders.iter().map(|shader| shader.name().split('/').nth(1)).collect();
    assert!(shaders.len() >= 200 && applications.len() >= 8);
    assert!(shaders.is_sorted_by(|a, b| a.name() < b.name()));
    for stage in [Stage::Vertex, Stage::Fragment, Stage::Compute] {
        assert!(
            shaders.iter().filter(|shader| shader.stage() == Some(stage)).count() >= 30,
            "{stage}"
        );
    }
}
