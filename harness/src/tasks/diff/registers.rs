//! Takes the numbers out of the names of registers, values and labels.
//!
//! One more instruction makes an allocator renumber much of what follows, and a plain diff then
//! shows every line.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

/// A file's letters and a number or range, as in `r7`, `v[4:7]`, `hr2.x`, `g12.3`, `%40` or `BB3`.
/// After a dot, the same letters name a type, as in `add.u32`.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let file = r"%|ssa_|block_|BB|h?r|ur|[abgpsuv]";
    let number = r"\d+(?:\.[xyzw\d])?\b|\[(\d+)[:-](\d+)\]|\[\d+\]";
    Regex::new(&format!(r"(^|[^\w.])({file})(?:{number})")).expect("the pattern is valid")
});

/// The built-in compiler's sets of scoreboard slots, which are allocated as registers are.
static SLOTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"( [!?])[\da-f]+\b").expect("the pattern is valid"));

/// The line without the comment in which RADV repeats an instruction as words.
pub fn without_encoding(line: &str) -> &str {
    let is_word = |word: &str| word.len() == 8 && word.bytes().all(|it| it.is_ascii_hexdigit());
    match line.rsplit_once("; ") {
        Some((code, comment)) if comment.split(' ').all(is_word) => code.trim_end(),
        _ => line.trim_end(),
    }
}

/// For each line, what must be equal for another to be the same instruction.
pub fn shapes(lines: &[&str]) -> Vec<String> {
    // The built-in compiler starts with what each uniform holds, as in `u3 = @0 #12`.
    let definitions = lines.iter().filter_map(|line| line.split_once(" = "));
    let uniforms = definitions.filter(|(name, _)| name.starts_with('u')).collect();
    lines.iter().map(|line| shape(line, &uniforms)).collect()
}

/// The width of a range counts, and so does what a uniform holds.
fn shape(line: &str, uniforms: &HashMap<&str, &str>) -> String {
    let unnumbered = NUMBERED.replace_all(line, |found: &Captures| {
        if let Some(held) = uniforms.get(&found[0][found[1].len()..]) {
            return format!("{}({held})", &found[1]);
        }
        let bound = |group| found.get(group)?.as_str().parse::<u32>().ok();
        let extra = bound(4).zip(bound(3)).map_or(0, |(last, first)| last.abs_diff(first));
        format!("{}{}+{extra}", &found[1], &found[2])
    });
    // Drivers pad their columns to the longest number.
    let words: Vec<_> =
        SLOTS.replace_all(&unnumbered, "$1").split_whitespace().map(String::from).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_an_allocator_chose_are_ignored() {
        for (before, after, is_same) in [
            ("r1 = fadd r2,r3", "r9 = fadd r10,r0", true),
            ("r1 = load @0 #16 !1 u4", "r2 = load @0 #16 !a u5", true),
            ("if r1 else b2 after b3", "if r1 else b4 after b5", true),
            ("s_load_dwordx4 s[0:3], s[8:9]", "s_load_dwordx4 s[4:7], s[2:3]", true),
            ("s_cbranch_execz BB2", "s_cbranch_execz BB14", true),
            (" v1: %9:v[1] = v_mov %4:s[2-3]", "v1: %10:v[0] = v_mov %5:s[4-5]", true),
            ("mul.f hr0.x, r1.y, c2.x", "mul.f hr3.w, r0.x, c2.x", true),
            ("add(8) g12<1>F g2.3<0>F", "add(8) g7<1>F g4.1<0>F", true),
            ("r1 = fadd r2, 1.0", "r1 = fadd r2, 2.0", false),
            ("r1 = fadd r2, r3", "r1 = fadd r2, u3", false),
            ("r1 = load @0 #16", "r1 = load @0 #20", false),
            ("v_mov_b32 v0, s1", "v_mov_b32 v0, v1", false),
            ("v_mov_b32 v0", "v_mov_b64 v0", false),
            ("image_load v[0:3]", "image_load v[0:1]", false),
            ("add.u32 r0", "add.u16 r0", false),
            ("%1 = u2f32 %0", "%1 = u2f16 %0", false),
        ] {
            assert_eq!(shapes(&[before]) == shapes(&[after]), is_same, "{before} | {after}");
        }
    }

    #[test]
    fn a_uniform_is_known_by_what_it_holds() {
        let used = |declaration, line| shapes(&[declaration, line]).pop();
        let before = used("u0 = @0 #4", "  r1 = load_uniform u0");
        assert_eq!(before, used("u7 = @0 #4", "  r1 = load_uniform u7"));
        assert_ne!(before, used("u0 = @0 #8", "  r1 = load_uniform u0"));
    }

    #[test]
    fn only_a_comment_of_words_is_an_encoding() {
        assert_eq!(without_encoding("\ts_endpgm    ; bf810000 00000001"), "\ts_endpgm");
        assert_eq!(without_encoding("jump b1 ; loop"), "jump b1 ; loop");
    }
}
