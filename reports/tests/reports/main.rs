//! The crate as its callers use it: text in, report out.

mod anonymous;
mod browser;
mod catalogue;
mod commit_message;
mod compile_time;
mod csv;
mod damage;
mod drivers;
mod fossil_db;
mod gate;
mod history;
mod hostile;
mod native;
mod page;
mod platforms;
mod properties;
mod repeats;
mod shader_db;
mod summary;
mod sweep;
mod tables;

use shaderstat_reports::{Catalogue, Error, Format, Options, Policy, Report, ResultFormat, Table};

static CATALOGUE: std::sync::LazyLock<Catalogue> = std::sync::LazyLock::new(Catalogue::builtin);

fn read(file: &str, bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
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
    let mut report = Report::new(options, CATALOGUE.clone());
    report.add("", &read("before", before)?, &read("after", after)?)?;
    Ok(Output { text: report.text(), notes: report.notes().join("\n") })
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

/// The formats that are not Mesa's.
const TABLES: [Format; 5] =
    [Format::Markdown, Format::Html, Format::Csv, Format::Json, Format::Junit];

fn in_format(format: Format, before: &str, after: &str) -> String {
    report(before, after, |options| options.format = Some(format)).text
}

fn gated(before: &str, after: &str, policy: &str, set: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::default();
    set(&mut options);
    let policy = Policy::parse(policy, "policy.toml").unwrap();
    let mut report = Report::gated(options, CATALOGUE.clone(), policy);
    let (before, after) = (read("before", before).unwrap(), read("after", after).unwrap());
    report.add("", &before, &after).unwrap();
    report
}

/// A log with an application for each list of instruction counts.
fn applications<T: AsRef<[u64]>>(counts: impl IntoIterator<Item = T>) -> String {
    let mut log = String::new();
    for (application, counts) in counts.into_iter().enumerate() {
        for (shader, count) in counts.as_ref().iter().enumerate() {
            log += &format!("shaders/app{application}/{shader}.glsl - FS shader: {count} inst\n");
        }
    }
    log
}

/// Native results. Each row is the inside of its JSON object, and so is `provenance`.
fn native_file<T: AsRef<str>>(provenance: &str, rows: &[T]) -> String {
    let lines: String = rows.iter().map(|row| format!("{{{}}}\n", row.as_ref())).collect();
    format!(
        "{{\"format\":\"shaderstat-results\",\"version\":1,\"provenance\":{{{provenance}}}}}\n\
         {lines}{{\"end\":true,\"rows\":{}}}\n",
        rows.len()
    )
}

fn compiled(shader: &str, instructions: u64) -> String {
    let shader = serde_json::to_string(shader).unwrap();
    format!(
        r#""shader":{shader},"stage":"FS","outcome":"compiled","metrics":[["inst",{instructions}]]"#
    )
}

fn not_compiled(shader: &str, outcome: &str, reason: &str) -> String {
    let [shader, reason] = [shader, reason].map(|text| serde_json::to_string(text).unwrap());
    format!(r#""shader":{shader},"stage":"FS","outcome":"{outcome}","reason":{reason}"#)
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
