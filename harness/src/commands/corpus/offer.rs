//! `corpus list` with no corpus: the public corpora.

use anyhow::Result;
use shaderstat_corpora::{Manifest, Options};

use crate::commands::table;
use crate::output;

pub fn print() -> Result<()> {
    let options = Options::default();
    let mut rows = vec![["name", "fetched", "licence", "source"].map(String::from).to_vec()];
    for manifest in Manifest::public() {
        rows.push(vec![
            manifest.name().to_owned(),
            manifest
                .fetched_shaders(&options)
                .map_or("no".to_owned(), |shaders| shaders.to_string()),
            manifest.licence().to_owned(),
            format!("{} ({})", manifest.description(), manifest.packages().join(", ")),
        ]);
    }
    table::print(&rows, 1..2)?;
    output::note(
        "`shaderstat corpus fetch [NAME...]` builds them. Then a name is a CORPUS, and `public` is all that are fetched.",
    );
    Ok(())
}
