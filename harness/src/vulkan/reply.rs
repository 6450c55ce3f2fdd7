//! The reply to a request.
//!
//! Drivers rename their executables from one release to the next, and by the stages that they
//! merge. So a row has the stage's own name, and pairs with any other side's.

use serde_json::{Value as Json, json};

use super::driver::Executable;
use super::problem::Problem;
use crate::worker::protocol::Inspect;

/// The words with which drivers name stages.
const STAGE_WORDS: &str = "+ shader shaders vertex vs tessellation tess control ctrl tcs \
    evaluation eval tes geometry gs fragment fs pixel ps compute cs task mesh mesa";

pub fn compiled(stage: &str, executables: &[Executable], inspect: Option<Inspect>) -> Json {
    let rows = executables.iter().map(|executable| {
        let mut row = json!({
            "stage": stage,
            "variant": variant(&executable.name),
            "outcome": "compiled",
            "metrics": executable.statistics,
        });
        // Drivers give the machine code last.
        if let Some((_, code)) = executable.representations.last() {
            row["code"] = json!(code);
        }
        row
    });
    let mut reply = json!({"rows": Json::from_iter(rows)});
    if let Some(Inspect { step }) = inspect {
        let forms = || executables.iter().flat_map(|it| &it.representations);
        let hashed =
            |(name, text): &(_, String)| json!([name, blake3::hash(text.as_bytes()).to_string()]);
        reply["steps"] = forms().map(hashed).collect();
        reply["step_text"] = json!(step.and_then(|step| Some(&forms().nth(step)?.1)));
    }
    reply
}

pub fn failed(stage: &str, problem: &Problem) -> Json {
    json!({"rows": [{"stage": stage, "outcome": problem.outcome, "reason": problem.reason}]})
}

/// What an executable's name says besides its stages.
fn variant(name: &str) -> String {
    let is_stage =
        |word: &str| STAGE_WORDS.split(' ').any(|known| word.eq_ignore_ascii_case(known));
    let words = name.split([' ', '_', '(', ')']).filter(|word| !word.is_empty() && !is_stage(word));
    words.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variant_is_the_same_in_every_release() {
        for (name, expected) in [
            ("Fragment Shader", ""),
            ("fragment", ""),
            ("Vertex + Tessellation Control Shaders", ""),
            ("vertex + geometry", ""),
            ("GS Copy Shader", "Copy"),
            ("SIMD16 fragment", "SIMD16"),
            ("Binning VS", "Binning"),
        ] {
            assert_eq!(variant(name), expected, "{name}");
        }
    }
}
