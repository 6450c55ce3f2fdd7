//! The crate as its callers use it: text in, report out.

mod catalogue;
mod csv;
mod damage;
mod drivers;
mod fossil_db;
mod native;
mod platforms;
mod properties;
mod shader_db;

use shaderstat_reports::{Catalogue, Error, Options, Report, ResultFormat, Table};

fn read(file: &str, bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    static CATALOGUE: std::sync::LazyLock<Catalogue> = std::sync::LazyLock::new(Catalogue::builtin);
    Table::read_from(bytes.as_ref(), file, &CATALOGUE)
}

fn saved(table: &Table, format: ResultFormat) -> String {
    let mut bytes = Vec::new();
    table.write(format, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[derive(Debug, PartialEq)]
struct Output {
    text: String,
    notes: String,
}

fn try_report(
    before: impl AsRef<[u8]>,
    after: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Options),
) -> Result<Output, Error> {
    let mut options = Options::default();
    set(&mut options);
    let mut report = Report::new(options, Catalogue::builtin());
    report.add("", &read("before", before)?, &read("after", after)?)?;
    Ok(Output {
        text: report.text(),
        notes: report.notes().join("\n"),
    })
}

fn report(
    before: impl AsRef<[u8]>,
    after: impl AsRef<[u8]>,
    set: impl FnOnce(&mut Options),
) -> Output {
    try_report(before, after, set).unwrap()
}

fn error(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> String {
    try_report(before, after, |_| {}).unwrap_err().to_string()
}

/// A log with one fragment shader for each of `statistics`.
fn log<T: AsRef<str>>(statistics: impl IntoIterator<Item = T>) -> String {
    let line = |(index, text): (usize, T)| {
        format!("shaders/app/{index}.glsl - FS shader: {}\n", text.as_ref())
    };
    statistics.into_iter().enumerate().map(line).collect()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| (*name).to_owned()).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "expected:\n{part}\nin:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "did not expect:\n{part}\nin:\n{text}");
}
