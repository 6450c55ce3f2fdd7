//! Writes every shader of a corpus as a `.spv` file: `cargo run --example export OUTPUT [CORPUS...]`.

use std::{env, error::Error, fs, path::PathBuf};

use rayon::prelude::*;
use shaderstat_corpora::{Corpus, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let (output, corpora) = arguments.split_first().ok_or("usage: export OUTPUT [CORPUS...]")?;
    let corpus = Corpus::open(corpora, &Options::default())?;
    corpus.shaders().par_iter().try_for_each(|shader| match shader.load() {
        Ok(module) => {
            let name = shader.name().trim_start_matches('/').replace("../", "");
            let path = output.join(format!("{name}.{}.spv", module.stage()));
            fs::create_dir_all(path.parent().unwrap_or(output))?;
            fs::write(path, module.spirv())
        }
        Err(problem) => {
            eprintln!("{}: {:?}: {problem}", shader.name(), problem.kind());
            Ok(())
        }
    })?;
    corpus.notes().iter().for_each(|note| eprintln!("note: {note}"));
    Ok(())
}
