//! Gives each input to every reader, so any shader file or manifest is a seed as it is.

#![no_main]

use std::fs;

use shaderstat_corpora::{Corpus, Manifest, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let mut options = Options::default();
    options.cache_folder = None;
    // GLSL is upgraded before glslang is looked for.
    options.glslang = Some(folder.path().join("no-such-program"));
    let paths = ["a.spv", "a.foz", "a.shader_test", "a.frag", "a.wgsl", "a.toml"]
        .map(|name| folder.path().join(name));
    for path in &paths {
        fs::write(path, bytes).unwrap();
    }
    let [.., wgsl, manifest] = &paths;
    _ = Manifest::read(manifest);
    for path in &paths {
        let Ok(corpus) = Corpus::open(&[path], &options) else {
            continue;
        };
        for shader in corpus.shaders_and_libraries() {
            _ = shader.load_pipeline();
            _ = shader.fingerprint();
            // What naga does with WGSL is contained by a process, and is not this crate's code.
            if path != wgsl {
                _ = shader.load();
            }
        }
    }
});
