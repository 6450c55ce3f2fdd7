//! Shrinks the source of a shader: GLSL, WGSL, ARB assembly, or a `.shader_test` of them.
//!
//! It knows only tokens and brackets, and leaves it to the compilers to refuse what is not valid.
//! Statements go one level of nesting at a time, as in hierarchical delta debugging (Misherghi and
//! Su, 2006).

mod directives;
mod edit;
mod expressions;
mod statements;
mod tokens;

use anyhow::Result;

use super::search::Search;
use super::shrinker::{Groups, Shrinker, Verdict};
use edit::Edit;
use tokens::Tokens;

/// Deeper statements go only with the block around them.
const MAX_DEPTH: usize = 16;

pub fn reduce(search: &mut Search) -> Result<()> {
    let source = String::from_utf8_lossy(search.best()).into_owned();
    shrink(source, &mut |text| search.judge(text, |_| Ok(true))).map(drop)
}

/// Runs the passes until none finds anything.
fn shrink(
    source: String,
    judge: &mut dyn FnMut(String) -> Result<Verdict<String>>,
) -> Result<String> {
    let shrinker = &mut Shrinker::new(source, judge);
    run(shrinker, edit::comments_and_blank_lines, Groups::Halving)?;
    loop {
        let length = shrinker.shader.len();
        run_and_tidy(shrinker, directives::sections, Groups::Single)?;
        remove_unused(shrinker)?;
        run_and_tidy(shrinker, directives::conditions, Groups::Single)?;
        for depth in 0..MAX_DEPTH {
            run_and_tidy(shrinker, |tokens| statements::at_depth(tokens, depth), Groups::Halving)?;
        }
        for pass in [statements::unwrapped, expressions::initialisers, expressions::parts] {
            run_and_tidy(shrinker, pass, Groups::Single)?;
        }
        if shrinker.shader.len() == length {
            return Ok(std::mem::take(&mut shrinker.shader));
        }
    }
}

fn run(
    shrinker: &mut Shrinker<String>,
    pass: impl Fn(&Tokens) -> Vec<Edit>,
    groups: Groups,
) -> Result<bool> {
    shrinker.run(
        |source| pass(&Tokens::new(source)),
        |source, edits| edit::apply(source, edits),
        groups,
    )
}

fn run_and_tidy(
    shrinker: &mut Shrinker<String>,
    pass: impl Fn(&Tokens) -> Vec<Edit>,
    groups: Groups,
) -> Result<()> {
    if run(shrinker, pass, groups)? { remove_unused(shrinker) } else { Ok(()) }
}

/// To remove a declaration can leave others unused.
fn remove_unused(shrinker: &mut Shrinker<String>) -> Result<()> {
    while run(shrinker, statements::unused_declarations, Groups::Halving)? {}
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Shrinks while `accepts` says so.
    fn shrunk_while(source: &str, mut accepts: impl FnMut(&str) -> bool) -> String {
        let mut length = source.len();
        let mut judge = |text: String| {
            if text.len() >= length || !accepts(&text) {
                return Ok(Verdict::Refused);
            }
            length = text.len();
            Ok(Verdict::Accepted(text))
        };
        shrink(source.into(), &mut judge).unwrap()
    }

    /// Shrinks while the text has each of `needed`, and its brackets and conditions are balanced.
    fn shrunk(source: &str, needed: &[&str]) -> String {
        shrunk_while(source, |text| {
            let pairs = [["{", "}"], ["(", ")"], ["#if", "#endif"]];
            let is_balanced =
                pairs.iter().all(|[a, b]| text.matches(a).count() == text.matches(b).count());
            is_balanced && needed.iter().all(|part| text.contains(part))
        })
    }

    #[test]
    fn all_goes_but_what_is_needed_and_what_names_the_language() {
        let source = "[require]\nGLSL >= 1.30\n\n[vertex shader]\nvoid main() { gl_Position = p; }\n\n\
            [fragment shader]\n#version 130\n// A comment; with a { in it.\n#define UNUSED 1\n\
            uniform Block { vec4 a; } block;\nfloat helper(float x) { return x; }\n\
            void main() {\n#ifdef FOG\n  fog();\n#else\n  /* ) */ for (int i = 0; i < 4; i++) {\n\
            \x20   if (a) { b = 1; } else { c = mix(d, 2.0e-3 * (bug(e) + f[1].x), g); }\n  }\n#endif\n}\n";
        let small = shrunk(source, &["void main()", "bug("]);
        let words: Vec<_> = small.split_whitespace().collect();
        assert_eq!(
            words.join(" "),
            "[require] GLSL >= 1.30 [fragment shader] #version 130 void main() { bug(e); }"
        );
    }

    #[test]
    fn the_end_of_arb_assembly_and_its_heading_stay() {
        let source =
            "[fragment program]\r\n!!ARBfp1.0\r\nTEMP a; # é\r\nMOV a, b;\r\nRSQ c, d;\r\nEND\r\n";
        let small = shrunk(source, &["RSQ c, d;", "END"]);
        assert_eq!(small, "[fragment program]\n!!ARBfp1.0\nRSQ c, d;\nEND\n");
    }

    #[test]
    fn any_text_shrinks_without_a_panic_and_only_as_the_judge_allows() {
        let pieces = "{ } ( ) [ ] ; , = + é a if else do /* */ // \n #if \n#if \n#else \n#endif \n[test]\n \\ 1e- . keep";
        let (pieces, mut random) =
            (Vec::from_iter(pieces.split(' ')), fastrand::Rng::with_seed(16));
        for _ in 0..40 {
            let source: String =
                (0..30).map(|_| format!("{} ", pieces[random.usize(..pieces.len())])).collect();
            let mut accepted = source.clone();
            let small = shrunk_while(&source, |text| {
                let is_accepted = random.u8(..4) == 0;
                if is_accepted {
                    accepted = text.into();
                }
                is_accepted
            });
            assert_eq!(small, accepted);
        }
        let deep = "(".repeat(20_000) + "a" + &")".repeat(20_000);
        assert!(expressions::parts(&Tokens::new(&deep)).len() > 20_000);
    }
}
