//! Finds the shader that a user means.

use anyhow::{Result, bail};
use shaderstat_common::glob::name_and_files;
use shaderstat_corpora::Shader;

const MOST_LISTED: usize = 10;

/// The shaders with this name or in this file, or else those of the one name that ends so, as
/// a pipeline's does in its hash.
pub fn find<'a>(shaders: &[&'a Shader], wanted: &str) -> Result<Vec<&'a Shader>> {
    let names: Vec<_> = shaders.iter().map(|shader| shader.name()).collect();
    Ok(positions(&names, wanted)?.into_iter().map(|index| shaders[index]).collect())
}

fn positions(names: &[&str], wanted: &str) -> Result<Vec<usize>> {
    let wanted = wanted.trim();
    let ending = format!("/{}", wanted.trim_start_matches("./"));
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<(usize, &str)> {
        (0..names.len())
            .filter_map(|index| {
                Some((index, name_and_files(names[index]).find(|name| test(name))?))
            })
            .collect()
    };
    let mut found = matching(&|name| name == wanted);
    if found.is_empty() {
        found = matching(&|name| name.ends_with(&ending));
    }
    if found.is_empty() {
        let pipeline = format!(":{:0>16}", wanted.to_lowercase().trim_start_matches("0x"));
        found = matching(&|name| name.ends_with(&pipeline));
    }
    let (problem, examples) = match found.first() {
        Some((_, first)) if found.iter().all(|(_, name)| name == first) => {
            return Ok(found.iter().map(|(index, _)| *index).collect());
        }
        Some(_) => ("several shaders have names that end in", found),
        None => {
            let part = wanted.to_lowercase();
            let near = matching(&|name| name.to_lowercase().contains(&part));
            let any = || names.iter().copied().enumerate().take(1).collect();
            ("no shader is named", if near.is_empty() { any() } else { near })
        }
    };
    let mut examples: Vec<_> = examples.iter().map(|(_, name)| format!("\n  {name}")).collect();
    examples.dedup();
    examples.truncate(MOST_LISTED);
    bail!("{problem} '{wanted}'; the corpus has, for example:{}", examples.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 6] = [
        "s/a/blur.spv",
        "s/b/blur.spv",
        "s/b/1.shader_test",
        "s/b/1.shader_test",
        "s/ui.wgsl:vs",
        "s/ui.wgsl:fs",
    ];

    #[test]
    fn a_name_a_file_or_the_end_of_either_will_do() {
        for (wanted, expected) in [
            ("s/b/blur.spv", &[1][..]),
            ("./a/blur.spv ", &[0]),
            ("1.shader_test", &[2, 3]),
            ("s/ui.wgsl", &[4, 5]),
            ("ui.wgsl:fs", &[5]),
        ] {
            assert_eq!(positions(&NAMES, wanted).unwrap(), expected, "{wanted}");
        }
    }

    #[test]
    fn anything_else_is_answered_with_names_that_would() {
        for (wanted, expected) in [
            ("blur.spv", "several shaders have names that end in 'blur.spv'"),
            ("lur.spv", "example:\n  s/a/blur.spv\n  s/b/blur.spv"),
            ("UI", "example:\n  s/ui.wgsl:vs"),
            ("sky", "no shader is named 'sky'"),
        ] {
            let error = positions(&NAMES, wanted).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
