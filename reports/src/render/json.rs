//! The `json` format. A later release may add fields, but changes no field without a new version.

use crate::gate::GateResult;
use crate::summary::Summary;
use crate::text::is_control;
use serde::Serialize;

pub const FORMAT: &str = "shaderstat-report";
pub const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    format: &'a str,
    version: u32,
    gate: Option<&'a GateResult<'a>>,
    platforms: &'a [Summary],
}

pub fn render(platforms: &[Summary], gate: Option<&GateResult>) -> String {
    let document = Document { format: FORMAT, version: VERSION, gate, platforms };
    let json = serde_json::to_string_pretty(&document).expect("every key is a string") + "\n";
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
