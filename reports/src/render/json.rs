//! The `json` format. A later release may add fields, but changes no field without a new version.

use crate::gate::GateResult;
use crate::summary::{Summary, SweepTable};
use crate::text::is_control;
use crate::trend::Trend;
use serde::Serialize;
use std::io::{self, Write};

pub const FORMAT: &str = "shaderstat-report";
pub const VERSION: u32 = 1;
const TREND_FORMAT: &str = "shaderstat-history";
const TREND_VERSION: u32 = 1;
const SWEEP_FORMAT: &str = "shaderstat-sweep";
const SWEEP_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: &'a str,
    version: u32,
    gate: Option<&'a GateResult<'a>>,
    platforms: &'a [Summary],
}

#[derive(Serialize)]
struct TrendDocument<'a> {
    format: &'a str,
    version: u32,
    #[serde(flatten)]
    trend: &'a Trend,
}

#[derive(Serialize)]
struct SweepDocument<'a> {
    format: &'a str,
    version: u32,
    keys: &'a [String],
    platforms: &'a [SweepTable],
}

pub fn write(platforms: &[Summary], gate: Option<&GateResult>, to: impl Write) -> io::Result<()> {
    write_document(&Document { format: FORMAT, version: VERSION, gate, platforms }, to)
}

pub fn render_trend(trend: &Trend) -> String {
    text(&TrendDocument { format: TREND_FORMAT, version: TREND_VERSION, trend })
}

pub fn render_sweep(keys: &[String], platforms: &[SweepTable]) -> String {
    text(&SweepDocument { format: SWEEP_FORMAT, version: SWEEP_VERSION, keys, platforms })
}

fn text(document: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    write_document(document, &mut bytes).expect("every key is a string");
    String::from_utf8(bytes).expect("JSON is text")
}

fn write_document(document: &impl Serialize, to: impl Write) -> io::Result<()> {
    let mut to = EscapeControls(to);
    serde_json::to_writer_pretty(&mut to, document)?;
    writeln!(to)
}

/// Escapes the control characters that JSON allows in a string, because a terminal would act on
/// them. `serde_json` writes whole characters only.
struct EscapeControls<W>(W);

impl<W: Write> Write for EscapeControls<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            return self.0.write_all(bytes);
        }
        str::from_utf8(bytes).map_err(io::Error::other)?.chars().try_for_each(|c| {
            match c > '~' && is_control(c) {
                true => write!(self.0, "\\u{:04x}", u32::from(c)),
                false => write!(self.0, "{c}"),
            }
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
