//! The flags that say where a report goes, and in which formats.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use shaderstat_reports::{Format, History, Options, Report};

use crate::output;
use shaderstat_common::note;

/// Without a secret, whoever guesses a name can confirm it from its stand-in.
const SECRET: &str = "SHADERSTAT_ANONYMISE_KEY";

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
#[group(skip)]
pub struct Outputs {
    /// Write the report to this file, in the format of its extension; repeat it for more formats
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// The report's format, if not the one that suits the input or the extension of -o
    #[arg(long, value_parser = format_parser())]
    format: Option<Format>,
    /// Show stable stand-ins for the names of shaders and applications
    #[arg(long, alias = "anonymize")]
    anonymise: bool,
}

fn format_parser() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::names())
        .try_map(|name| Format::named(&name).ok_or("no format has this name"))
}

/// A file, or standard output, and the format that the user chose for it.
type Destination<'a> = (Option<&'a Path>, Option<Format>);

impl Outputs {
    /// The options that these flags set. `plain` is the format where the user chose none.
    pub fn options(&self, plain: Option<Format>) -> Result<Options> {
        let mut formats: Vec<_> = self.destinations()?.iter().map(|to| to.1).collect();
        // Plain text must be the report's first format, and there is only one kind of it.
        formats.sort_by_key(|format| format.is_some_and(|format| !format.is_mesa()));
        let mut options = Options::default();
        options.format = formats[0].or(plain);
        options.other_formats = formats[1..].iter().flatten().copied().collect();
        options.anonymise = self.anonymise.then(secret).transpose()?;
        options.colour = self.output.is_empty() && output::wants_colour();
        Ok(options)
    }

    /// Refuses a file that cannot be written, or that would overwrite an input or another output.
    pub fn reserve(&self, inputs: &[&Path]) -> Result<()> {
        inputs.iter().try_for_each(|input| output::protect("the results in", input))?;
        self.output.iter().try_for_each(|file| output::reserve_for_report(file))
    }

    /// Writes the report where the flags say. Its notes go to standard error, as does the verdict
    /// unless standard output has it as plain text. It is an error if the gate cannot tell.
    pub fn print(&self, report: &Report) -> Result<()> {
        let destinations = self.destinations()?;
        for &(path, format) in &destinations {
            output::write(path, |out| report.write(format, out))?;
        }
        for note in report.notes() {
            note!("note: {note}");
        }
        let (path, format) = destinations[0];
        if let Some(verdict) = report.verdict_text()
            && (path.is_some() || format.is_some_and(|format| !format.is_mesa()))
        {
            note!("{}", verdict.trim_end());
        }
        match report.doubts().first() {
            Some(why) => bail!("the gate cannot tell: {why}"),
            None => Ok(()),
        }
    }

    /// Whether the flags ask for a file, or for a format that only a history can fill.
    pub fn asks_for_history(&self) -> bool {
        !self.output.is_empty()
            || self.format.is_some_and(|format| !format.is_mesa() && format != Format::Markdown)
    }

    /// Where a history goes, and in which of its formats.
    pub fn history_destinations(&self) -> Result<Vec<(Option<&Path>, Format)>> {
        let checked = self.destinations()?.into_iter().map(|(path, format)| {
            let format = format.filter(|format| History::FORMATS.contains(format));
            Ok((
                path,
                format.context(
                    "a history is html, csv or json; choose with -o FILE.html or --format",
                )?,
            ))
        });
        checked.collect()
    }

    /// Writes a history where the flags say, then its notes to standard error.
    pub fn print_history(&self, history: &History) -> Result<()> {
        for (path, format) in self.history_destinations()? {
            let text = history.text_in(format)?;
            output::write(path, |out| out.write_all(text.as_bytes()))?;
        }
        history.notes().iter().for_each(|note| note!("note: {note}"));
        Ok(())
    }

    /// Of several files, `--format` is for those whose extension names no format.
    pub fn destinations(&self) -> Result<Vec<Destination<'_>>> {
        let given = self.format;
        match self.output.as_slice() {
            [] => Ok(vec![(None, given)]),
            [only] if given.is_some() => Ok(vec![(Some(only), given)]),
            files => files
                .iter()
                .map(|file| Ok((Some(file.as_path()), format_of(file)?.or(given))))
                .collect(),
        }
    }
}

fn format_of(file: &Path) -> Result<Option<Format>> {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    // A report there would be taken for results.
    ensure!(
        !extension.eq_ignore_ascii_case("jsonl"),
        "no report format goes with .jsonl; use .json, or give --format"
    );
    Ok(Format::of_extension(&extension))
}

/// The secret from which stand-ins are made; empty if the user has none.
fn secret() -> Result<String> {
    match std::env::var(SECRET) {
        Err(std::env::VarError::NotPresent) => Ok(String::new()),
        secret => secret.ok().with_context(|| format!("{SECRET} is not UTF-8")),
    }
}
