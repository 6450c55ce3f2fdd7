//! Follows `OpLine` and `DebugLine`, so that instructions can name their place in the source.

use rustc_hash::FxHashMap;

use super::Reader;
use super::binary::{Id, Instruction};
use crate::ir::Line;

/// The numbers of instructions in `NonSemantic.Shader.DebugInfo.100`.
const DEBUG_SOURCE: u32 = 35;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// The places that [`Line`]s stand for.
#[derive(Default)]
pub struct Lines {
    /// Each as `FILE:LINE`.
    pub names: Vec<String>,
    entries: FxHashMap<(Id, u32), Line>,
}

/// Debug information that is malformed is ignored, since the code does not depend on it.
impl Reader<'_> {
    pub(super) fn follow_line(&mut self, inst: Instruction) {
        let place = inst.words().ok().map(|[file, number]| (file, number));
        self.enter_line(place);
    }

    pub(super) fn follow_debug_info(&mut self, inst: Instruction) {
        match *inst.rest(3) {
            [DEBUG_LINE, source, first, ..] => {
                let file = match self.module.extended_globals.get(&source).map(|inst| inst.rest(3))
                {
                    Some(&[DEBUG_SOURCE, file, ..]) => Some(file),
                    _ => None,
                };
                self.enter_line(file.zip(self.literal(first).ok()));
            }
            [DEBUG_NO_LINE, ..] => self.enter_line(None),
            _ => {}
        }
    }

    fn enter_line(&mut self, place: Option<(Id, u32)>) {
        let Lines { names, entries } = &mut self.lines;
        let line = place.map(|(file, number)| {
            *entries.entry((file, number)).or_insert_with(|| {
                let line = Line::new(names.len());
                let name = || format!("{}:{number}", self.module.file_name(file));
                names.extend(line.entry().map(|_| name()));
                line
            })
        });
        self.code.set_line(line.unwrap_or_default());
    }
}
