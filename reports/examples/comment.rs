//! Uses the crate as a library: judges two result files, and prints a merge request's comment.
//!
//! `cargo run -p shaderstat-reports --example comment -- before.txt after.txt`

use std::path::PathBuf;
use std::process::ExitCode;

use shaderstat_reports::{Catalogue, Error, Format, Options, Policy, Report, Table, Verdict};

fn main() -> Result<ExitCode, Error> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [before, after] = files.as_slice() else {
        eprintln!("usage: comment BEFORE AFTER");
        return Ok(ExitCode::from(2));
    };
    let catalogue = Catalogue::builtin();
    let (before, after) = (Table::read(before, &catalogue)?, Table::read(after, &catalogue)?);

    let mut options = Options::default();
    options.format = Some(Format::Markdown);
    let mut report = Report::gated(options, catalogue, Policy::default());
    report.add("", &before, &after)?;

    print!("{}", report.text());
    // The notes say what the numbers leave out.
    report.notes().iter().for_each(|note| eprintln!("note: {note}"));
    Ok(match report.verdict() {
        Some(Verdict::Pass) => ExitCode::SUCCESS,
        Some(Verdict::Fail) => ExitCode::FAILURE,
        _ => ExitCode::from(2),
    })
}
