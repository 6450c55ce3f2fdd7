//! The `json` format. A later release may add fields, but changes no field without a new version.

use crate::gate::GateResult;
use crate::summary::Summary;
use crate::text::is_control;
use crate::trend::Trend;
use serde::Serialize;

pub const FORMAT: &str = "shaderstat-report";
pub const VERSION: u32 = 1;
const TREND_FORMAT: &str = "shaderstat-history";
const TREND_VERSION: u32 = 1;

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

pub fn render(platforms: &[Summary], gate: Option<&GateResult>) -> String {
    text(&Document { format: FORMAT, version: VERSION, gate, platforms })
}

pub fn render_trend(trend: &Trend) -> String {
    text(&TrendDocument { format: TREND_FORMAT, version: TREND_VERSION, trend })
}

fn text(document: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(document).expect("every key is a string") + "\n";
    // JSON allows these in a string as they are, but a terminal would act on them.
    let needs_escape = |c: char| c > '~' && is_control(c);
    if !json.contains(needs_escape) {
        return json;
    }
    let escape = |c: char| match needs_escape(c) {
        true => format!("\\u{:04x}", u32::from(c)),
        false => c.into(),
    };
    json.chars().map(escape).collect()
}
