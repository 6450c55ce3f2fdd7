//! The reply to a request.

use shaderstat_common::protocol::{Inspect, Reply, ReplyRow};
use shaderstat_common::row::Value;
use shaderstat_common::system::digest::digest;

use super::code::Code;
use super::driver::{Executable, Replayed};

/// The words with which drivers name stages.
const STAGE_WORDS: &str = "+ shader shaders vertex vs tessellation tess control ctrl tcs \
    evaluation eval tes geometry gs fragment fs pixel ps compute cs task mesh mesa raygen closest any \
    hit miss intersection callable";

/// The rows of one stage. Drivers rename their executables from one release to the next, and by the
/// stages that they merge. So a row has the stage's own name, and pairs with any other side's.
pub fn compiled(
    stage: &str,
    executables: Vec<Executable>,
    inspect: Option<Inspect>,
    code: &Code,
) -> Reply {
    let mut reply = of_executables(executables, inspect, code);
    for row in &mut reply.rows {
        row.variant = Some(variant(&std::mem::replace(&mut row.stage, stage.to_owned())));
    }
    reply
}

/// The rows of a pipeline, with the names and values that Fossilize's replayer would write.
pub fn replayed(replayed: Replayed, inspect: Option<Inspect>, code: &Code) -> Reply {
    let Replayed { executables, cpu_ns } = replayed;
    let mut reply = of_executables(executables, inspect, code);
    for row in &mut reply.rows {
        for (_, value) in &mut row.metrics {
            if let Value::Decimal(number) = value {
                *number = format!("{number:.6}").parse().unwrap_or(*number);
            }
        }
    }
    Reply { cpu_ns: Some(cpu_ns), no_code: reply.rows.is_empty(), ..reply }
}

/// A row for each executable, with its name for a stage.
fn of_executables(executables: Vec<Executable>, inspect: Option<Inspect>, code: &Code) -> Reply {
    let forms = || executables.iter().flat_map(|executable| &executable.representations);
    let steps = forms()
        .filter(|_| inspect.is_some())
        .map(|(name, text)| (name.clone(), digest([text]).to_string()))
        .collect();
    let step_text = inspect.and_then(|inspect| Some(forms().nth(inspect.step?)?.1.clone()));
    let row = |executable: Executable| {
        let (code_hash, code) = code.hash_and_text(&executable, inspect.is_some());
        ReplyRow { code_hash, code, ..ReplyRow::compiled(&executable.name, executable.statistics) }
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
            ("closest hit", ""),
            ("Binning VS", "Binning"),
        ] {
            assert_eq!(variant(name), expected, "{name}");
        }
    }
}
