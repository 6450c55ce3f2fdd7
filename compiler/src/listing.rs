//! Notes beside each line of final code: its live registers, and its place in the source.

use crate::statistics::Program;
use crate::statistics::registers::live_counts;

/// What is known about one line of [`crate::Compiled::assembly`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LineNote {
    /// How many registers hold a value after the instruction's word. `None` on other lines.
    pub live: Option<usize>,
    /// `FILE:LINE`, if the SPIR-V says where the instruction came from.
    pub source: Option<String>,
}

/// One note for each line of the code's text.
pub fn notes(program: &Program, lines: &[String]) -> Vec<LineNote> {
    let mut notes = Vec::new();
    for (block, counts) in
        program.code.blocks.iter().zip(live_counts(&program.code, program.target))
    {
        // The block's label comes before its instructions, and its end after them.
        notes.push(LineNote::default());
        let mut done = 0;
        for word in block.words() {
            done += word.len();
            notes.extend(word.iter().map(|inst| LineNote {
                live: Some(counts[done - 1]),
                source: inst.line.entry().and_then(|entry| lines.get(entry)).cloned(),
            }));
        }
        notes.push(LineNote::default());
    }
    let declarations = program.code.to_string().lines().count() - notes.len();
    std::iter::repeat_n(LineNote::default(), declarations).chain(notes).collect()
}
