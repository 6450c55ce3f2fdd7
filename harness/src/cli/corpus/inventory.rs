//! `corpus list CORPUS`: what a corpus holds, told without translating it.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use indicatif::HumanBytes;
use rayon::prelude::*;
use shaderstat_common::Stage;
use shaderstat_corpora::{ContentHash, Corpus, Fingerprint, Options, Problem, Shader};
use shaderstat_reports::application_names;

use crate::cli::table;
use shaderstat_common::note;
use shaderstat_common::terminal::progress_bar;

/// How many unreadable shaders are named.
const MAX_NAMED: usize = 20;

/// The counts of one application, or of all.
#[derive(Default)]
struct Tally {
    shaders: usize,
    by_stage: BTreeMap<Stage, usize>,
    distinct: HashSet<ContentHash>,
    unreadable: usize,
    sizes: Vec<usize>,
}

pub fn print(arguments: &[PathBuf]) -> Result<()> {
    let mut options = Options::default();
    options.names_every_file = true;
    let corpus = Corpus::open(arguments, &options)?;
    let shaders = corpus.shaders();
    let progress = progress_bar(shaders.len(), "shaders");
    let fingerprints: Vec<_> =
        shaders.par_iter().map(Shader::fingerprint).inspect(|_| progress.inc(1)).collect();
    drop(progress);

    let applications = application_names(shaders.iter().map(Shader::name));
    let mut total = Tally::default();
    let mut by_application = BTreeMap::<_, Tally>::new();
    for ((shader, fingerprint), application) in shaders.iter().zip(&fingerprints).zip(&applications)
    {
        total.add(shader, fingerprint);
        by_application.entry(application).or_default().add(shader, fingerprint);
        if let Err(problem) = fingerprint
            && total.unreadable <= MAX_NAMED
        {
            note!("warning: {}: {problem}", shader.name());
        }
    }
    if total.unreadable > MAX_NAMED {
        note!("warning: and {} more cannot be read", total.unreadable - MAX_NAMED);
    }
    for note in corpus.notes() {
        note!("note: {note}");
    }

    let stages: Vec<Stage> = total.by_stage.keys().copied().collect();
    let headings =
        ["application", "shaders"].into_iter().chain(stages.iter().map(|stage| stage.name()));
    let headings = headings.chain(["duplicates", "unreadable", "size", "median", "largest"]);
    let mut rows = vec![headings.map(String::from).collect()];
    rows.extend(by_application.into_iter().map(|(name, tally)| tally.into_row(name, &stages)));
    rows.push(total.into_row("total", &stages));
    table::print(&rows, 1..usize::MAX)
}

impl Tally {
    fn add(&mut self, shader: &Shader, fingerprint: &Result<Fingerprint, Problem>) {
        self.shaders += 1;
        if let Some(stage) = shader.stage() {
            *self.by_stage.entry(stage).or_default() += 1;
        }
        match fingerprint {
            Ok(fingerprint) => {
                self.distinct.insert(fingerprint.hash);
                self.sizes.push(fingerprint.bytes);
            }
            Err(_) => self.unreadable += 1,
        }
    }

    fn into_row(mut self, name: &str, stages: &[Stage]) -> Vec<String> {
        self.sizes.sort_unstable();
        let of_stages = stages.iter().map(|stage| self.by_stage.get(stage).copied().unwrap_or(0));
        let counts = [self.shaders]
            .into_iter()
            .chain(of_stages)
            .chain([self.sizes.len() - self.distinct.len(), self.unreadable]);
        let sum = self.sizes.iter().sum();
        let sizes = [Some(&sum), self.sizes.get(self.sizes.len() / 2), self.sizes.last()];
        let sizes = sizes
            .map(|size| size.map_or("-".to_owned(), |&size| HumanBytes(size as u64).to_string()));
        let counts = counts.map(|count| count.to_string());
        [name.to_owned()].into_iter().chain(counts).chain(sizes).collect()
    }
}
