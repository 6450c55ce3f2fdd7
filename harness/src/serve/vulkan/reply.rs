//! The reply to a request.
//!
//! Drivers rename their executables from one release to the next, and by the stages that they
//! merge. So a row has the stage's own name, and pairs with any other side's.

use shaderstat_common::protocol::{Inspect, Reply, ReplyRow};
use shaderstat_common::system::digest::digest;

use super::driver::Executable;

/// The words with which drivers name stages.
const STAGE_WORDS: &str = "+ shader shaders vertex vs tessellation tess control ctrl tcs \
    evaluation eval tes geometry gs fragment fs pixel ps compute cs task mesh mesa";

pub fn compiled(stage: &str, executables: Vec<Executable>, inspect: Option<Inspect>) -> Reply {
    let forms = || executables.iter().flat_map(|executable| &executable.representations);
    let steps = forms().map(|(name, text)| (name.clone(), digest([text]).to_string())).collect();
    let step_text = inspect.and_then(|inspect| Some(forms().nth(inspect.step?)?.1.clone()));
    let row = |mut executable: Executable| ReplyRow {
        variant: Some(variant(&executable.name)),
        // Drivers give the machine code last.
        code: executable.representations.pop().map(|(_, code)| code),
        ..ReplyRow::compiled(stage, executable.statistics)
    };
    let rows = executables.into_iter().map(row).collect();
    Reply { rows, steps, step_text, ..Reply::default() }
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
