//! A unified diff of two listings of code.

use anstyle::{AnsiColor, Style};
use shaderstat_common::text::printable;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::notes::Notes;
use super::registers::{shapes, without_encoding};

#[derive(Clone, Copy)]
pub struct View {
    /// How many unchanged lines stand around a change. With none, all do.
    pub context: Option<usize>,
    /// Whether a line counts as changed when only its registers have.
    pub exact: bool,
    /// Whether each side's live registers stand before a line, and its source line after it.
    pub live: bool,
    pub colour: bool,
}

/// A line that differs only in its registers is shown as it is after the change. Registers, and
/// then encodings, count only if nothing else differs, so code that differs never has an empty diff.
pub fn compare(texts: [&str; 2], notes: [Notes; 2], titles: [String; 2], view: View) -> String {
    let mut lines = texts.map(|text| text.lines().map(without_encoding).collect::<Vec<_>>());
    if lines[0] == lines[1] && texts[0] != texts[1] {
        lines = texts.map(|text| text.lines().collect());
    }
    let [before, after] = lines;
    let mut keys = [&before, &after].map(|lines| shapes(lines));
    if view.exact || keys[0] == keys[1] {
        keys = [&before, &after].map(|lines| lines.iter().map(ToString::to_string).collect());
    }
    let edits = capture_diff_slices(Algorithm::Myers, &keys[0], &keys[1]);

    let (mut removed, mut added, mut renumbered) = (0, 0, 0);
    for (tag, old, new) in edits.iter().map(DiffOp::as_tag_tuple) {
        if tag == DiffTag::Equal {
            renumbered += old.zip(new).filter(|&(old, new)| before[old] != after[new]).count();
        } else {
            (removed, added) = (removed + old.len(), added + new.len());
        }
    }
    let hunks = match view.context {
        Some(context) => group_diff_ops(edits, context),
        None => Vec::from_iter((!edits.is_empty()).then_some(edits)),
    };

    // A line of one side or both, as the later one has it.
    let shown = |sign: char, places: [Option<usize>; 2]| {
        let side = usize::from(places[1].is_some());
        let place = places[side].unwrap_or_default();
        let code = [&before, &after][side][place];
        if !view.live {
            return format!("{sign}{code}");
        }
        let [old, new] = [0, 1].map(|side| notes[side].margin(places[side].unwrap_or(usize::MAX)));
        format!("{sign}{old}{new}{}", notes[side].with_source(place, code))
    };
    let mut text = String::from("\n");
    let mut add = |colour: Option<Style>, line: String| {
        let line = printable(&line.replace('\t', "    ")).into_owned();
        text += &match colour.filter(|_| view.colour) {
            Some(colour) => format!("{colour}{line}{colour:#}\n"),
            None => line + "\n",
        };
    };
    if !hunks.is_empty() {
        add(Some(BOLD), format!("--- {}", titles[0]));
        add(Some(BOLD), format!("+++ {}", titles[1]));
    }
    for hunk in &hunks {
        add(Some(CYAN), similar::udiff::UnifiedHunkHeader::new(hunk).to_string());
        for (tag, old, new) in hunk.iter().map(DiffOp::as_tag_tuple) {
            if tag == DiffTag::Equal {
                old.zip(new).for_each(|(old, new)| add(None, shown(' ', [Some(old), Some(new)])));
            } else {
                old.for_each(|old| add(Some(RED), shown('-', [Some(old), None])));
                new.for_each(|new| add(Some(GREEN), shown('+', [None, Some(new)])));
            }
        }
    }
    let separator = if hunks.is_empty() { "" } else { "\n" };
    let summary = match (removed + added, renumbered) {
        (0, 0) => "The code is the same.".to_owned(),
        (_, 0) => format!("Lines: {removed} removed, {added} added."),
        _ => format!(
            "Lines: {removed} removed, {added} added, {renumbered} with other registers \
             (--exact shows them)."
        ),
    };
    format!("{text}{separator}{summary}\n")
}

const BOLD: Style = Style::new().bold();
const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str =
        "r0 = input #0\nr1 = fmul r0, r0\nr2 = fadd r1, 1.0\noutput #0 r2\nreturn\n";
    const AFTER: &str = "r3 = input #0\nr4 = ffma r3, r3, 1.0\noutput #0 r4\nreturn\n";

    fn shown(texts: [&str; 2], context: Option<usize>, exact: bool) -> String {
        let view = View { context, exact, live: false, colour: false };
        compare(texts, Default::default(), ["a", "b"].map(String::from), view)
    }

    #[test]
    fn renumbered_lines_are_counted_and_not_marked() {
        let expected = "
--- a
+++ b
@@ -1,4 +1,3 @@
 r3 = input #0
-r1 = fmul r0, r0
-r2 = fadd r1, 1.0
+r4 = ffma r3, r3, 1.0
 output #0 r4

Lines: 2 removed, 1 added, 2 with other registers (--exact shows them).
";
        assert_eq!(shown([BEFORE, AFTER], Some(1), false), expected);
        assert!(shown([BEFORE, AFTER], Some(1), true).ends_with("Lines: 4 removed, 3 added.\n"));
    }

    #[test]
    fn code_is_called_the_same_only_if_it_is() {
        assert_eq!(shown([AFTER; 2], Some(3), false), "\nThe code is the same.\n");
        assert!(shown([AFTER; 2], None, false).contains("\n r3 = input #0\n"));
        let swapped = shown(["r0 = fsub r1, r2", "r0 = fsub r2, r1"], Some(3), false);
        assert!(swapped.contains("+r0 = fsub r2, r1"), "{swapped}");
        let encoded = shown(["s_nop ; bf800000", "s_nop ; bf800001"], Some(3), false);
        assert!(encoded.contains("+s_nop ; bf800001"), "{encoded}");
    }

    #[test]
    fn a_name_in_the_code_cannot_drive_the_terminal() {
        assert!(!shown(["", "name: \x1b[2J"], Some(3), false).contains('\x1b'));
    }
}
