//! Source as one text, for compilers that are not given SPIR-V.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::fixture::*;

fn expanded(fixture: &mut Fixture) -> String {
    fixture.options.defines = vec!["LEVEL=0.375".parse().unwrap()];
    fixture.open().shaders()[0].expanded_source().unwrap().unwrap().text
}

fn code_lines(text: &str) -> Vec<&str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with("#line")).collect()
}

#[test]
fn the_version_comes_first_then_the_defines_then_the_source_as_written() {
    let source = "// Lit\n#version 300 es\n#extension GL_GOOGLE_include_directive : require\n#include \"a.h\"\nvarying vec4 gl_Color;";
    let mut fixture = Fixture::with("a.frag", source);
    fixture.write("a.h", "float a;");
    assert!(fixture.open().shaders()[0].expanded_source().is_none());
    let text = expanded(&mut fixture);
    assert_eq!(
        code_lines(&text),
        ["#version 300 es", "#define LEVEL 0.375", "// Lit", "float a;", "varying vec4 gl_Color;"]
    );
    assert_says(text, "#line 4\n\nvarying");
}

#[test]
fn shared_headers_do_not_multiply() {
    let mut fixture = Fixture::with("a.frag", "#include \"40.h\"");
    for level in 0..=40 {
        let includes: String =
            (0..level).map(|lower| format!("#include \"{lower}.h\"\n")).collect();
        let text = match level % 2 {
            0 => format!("#pragma once\n{includes}int a{level};"),
            _ => format!("#ifndef H{level}\n#define H{level}\n{includes}int a{level};\n#endif"),
        };
        fixture.write(&format!("{level}.h"), text);
    }
    assert_eq!(expanded(&mut fixture).matches("int a").count(), 41);
}

#[test]
fn only_what_any_compiler_finds_alike_is_known() {
    for (line, has_folder, is_known) in [
        ("#include \"near.h\"", false, true),
        ("#include <near.h>", false, false),
        ("#include \"above.h\"", false, false),
        ("#include \"gone.h\"", false, false),
        ("#include HEADER", false, false),
        ("#include <above.h>", true, true),
        ("#include \"gone.h\"", true, false),
    ] {
        let mut fixture = Fixture::with("app/a.frag", line);
        fixture.write("app/near.h", "");
        fixture.write("above.h", "");
        fixture.options.include_folders.extend(has_folder.then(|| fixture.path("")));
        assert_eq!(fixture.open().shaders()[0].has_only_known_includes(), is_known, "{line}");
    }
    for (top, is_known) in [("", true), ("#import view", false)] {
        let fixture = Fixture::with("a.wgsl", format!("{top}\n@vertex fn main() {{}}"));
        assert_eq!(fixture.open().shaders()[0].has_only_known_includes(), is_known);
    }
}

/// A header that includes others, each always or under a condition, and then adds to a sum.
fn header(index: usize, has_pragma: bool, includes: &[(usize, u8)]) -> String {
    let include = |&(other, kind): &(usize, u8)| {
        let line = format!("#include \"{other}.h\"\n");
        match kind {
            0 => format!("#if 0\n{line}#endif\n"),
            1 => format!("#ifndef LEVEL\n{line}#else\n{line}#endif\n"),
            _ => line,
        }
    };
    let body = includes.iter().map(include).collect::<String>()
        + &format!("sum = sum * LEVEL + {index}.0;\n");
    match has_pragma {
        true => format!("#pragma once\n{body}"),
        false => format!("#ifndef H{index}\n#define H{index}\n{body}#endif\n"),
    }
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    #[ignore = "needs glslang-tools"]
    fn the_expansion_translates_as_its_files_do(
        headers in prop::collection::vec((any::<bool>(), prop::collection::vec((0..4_usize, 0..3_u8), 0..4)), 4)
    ) {
        let mut fixture = Fixture::with("a.frag", "#version 330\nout float sum; void main() {\n#include \"0.h\"\n#include \"1.h\"\n}");
        for (index, (has_pragma, includes)) in headers.iter().enumerate() {
            fixture.write(&format!("{index}.h"), header(index, *has_pragma, includes));
        }
        let alone = Fixture::with("a.frag", expanded(&mut fixture));
        let constants = |fixture: &Fixture| instructions(&fixture.modules()[0], spirv::Op::Constant);
        prop_assert_eq!(constants(&alone), constants(&fixture));
    }
}
