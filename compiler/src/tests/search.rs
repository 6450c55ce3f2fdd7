//! The search for inputs must get into blocks that only particular uniforms open.

use super::parse;
use crate::ir::Shader;
use crate::verify::{Verdict, compare_runs};

/// After a loop of so many rounds, `guarded` makes `v9` if three uniforms are all large.
fn shader(rounds: u32, guarded: &str) -> Shader {
    parse(&format!(
        "fragment\n @0 = uniform
        b0:\n loop(0) after b5
        b1(v0):\n v1 = iadd v0, 1\n v2 = uge v1, {rounds}\n if v2 else b3 after b4
        b2:\n jump b5(v1)
        b3:\n jump b4
        b4:\n jump b1(v1)
        b5(v3):\n output v3\n v4 = load @0 0, 0\n v5 = ushr v4, 8\n unless v5 else b7 after b8
        b6:\n return
        b7:\n jump b8
        b8:\n v6 = load @0 #4 0, 0\n v7 = udiv v6, 600\n unless v7 else b10 after b11
        b9:\n return
        b10:\n jump b11
        b11:\n v8 = load @0 #8 0, 0\n v10 = udiv v8, 900\n unless v10 else b13 after b14
        b12:\n return
        b13:\n jump b14
        b14:\n {guarded}\n output #4 v9\n return"
    ))
}

const RIGHT: &str = "v9 = iadd v4, v8";

#[test]
fn guards_that_need_large_uniforms_are_passed_one_by_one() {
    let found = compare_runs(&shader(2, RIGHT), &shader(2, RIGHT));
    assert_eq!((found.verdict, found.blocks_executed), (Verdict::Checked, found.blocks));
}

#[test]
fn a_fault_that_only_a_scout_reaches_is_compared() {
    for wrong in ["v9 = isub v4, v8", "v9 = iadd v4, v11"] {
        let verdict = compare_runs(&shader(1000, RIGHT), &shader(1000, wrong)).verdict;
        assert!(matches!(verdict, Verdict::Miscompiled(_)), "{wrong}: {verdict:?}");
    }
}
