//! `shaderstat-corpus.toml`, and the options for defines and include folders.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use shaderstat_corpora::{Corpus, Define};

use crate::fixture::*;

pub const RULES: &str = "shaderstat-corpus.toml";
const SAMPLE: &str = include_str!("samples/corpus-v1.toml");
const PAINT: &str = "#include <level.h>\nout float colour; void main() { colour = level(); }\n";

fn project() -> Fixture {
    let fixture = Fixture::with(RULES, SAMPLE);
    fixture.write("lib/level.h", "float level() { return LEVEL; }");
    fixture.write("old/a.frag", "");
    fixture.write("post/blur.glsl", PAINT);
    fixture
        .write("post/tint.fx", "#include <level.h>\nfloat Paint() : SV_Target { return level(); }");
    let vertex = "void main() { gl_Position = vec4(0.5); }";
    fixture
        .write("sky.glsl", format!("#version 330\n#ifdef VERTEX\n{vertex}\n#else\n{PAINT}#endif"));
    fixture
}

#[test]
fn patterns_give_stages_and_variants_however_the_file_is_saved() {
    let fixture = project();
    let expected = [
        "post/blur.glsl:faint fragment",
        "post/blur.glsl:strong fragment",
        "post/tint.fx fragment",
        "sky.glsl vertex",
        "sky.glsl fragment",
    ];
    for text in [
        SAMPLE.to_owned(),
        format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n")),
        SAMPLE.replace("\"fragment\"", "'FS'"),
    ] {
        fixture.write(RULES, text);
        assert_eq!(fixture.listing(), expected);
        assert_eq!(
            fixture.open().notes(),
            [format!("passed over 1 file (excluded by {RULES}): shaders/old/a.frag")]
        );
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn defines_reach_the_code_and_the_most_particular_wins() {
    let mut fixture = project();
    let levels = |fixture: &Fixture| {
        let level = |module| {
            [0.125, 0.25, 0.5, 0.75].into_iter().find(|&value| has_constant(module, value)).unwrap()
        };
        fixture.modules().iter().map(level).collect::<Vec<_>>()
    };
    assert_eq!(levels(&fixture), [0.125, 0.75, 0.125, 0.5, 0.125]);
    fixture.options.defines = vec!["LEVEL=0.25".parse().unwrap()];
    assert_eq!(levels(&fixture), [0.25, 0.75, 0.25, 0.5, 0.25]);
    fixture.write("../first/level.h", "float level() { return 0.5; }");
    fixture.options.include_folders = vec![fixture.path("../first")];
    assert_eq!(levels(&fixture), [0.5; 5]);

    fixture.write("post/blur.glsl", "\n#ifdef WIDE\nint a = oops;\n#endif\nvoid main() {}");
    assert_says(fixture.problem(), "shaders/post/blur.glsl:3: 'oops'");
}

#[test]
fn an_opengl_driver_gets_the_defines_the_headers_and_every_stage() {
    let fixture = project();
    let programs: Vec<_> =
        fixture.open().shaders().iter().map(|shader| shader.load_gl_program()).collect();
    let strong = &programs[1].as_ref().unwrap().shaders[0].source;
    assert!(strong.starts_with("#version 330\n#define LEVEL 0.75\n#define WIDE 1\n"), "{strong}");
    assert!(strong.contains("return LEVEL") && !strong.contains("#include"), "{strong}");
    assert_says(programs[2].as_ref().unwrap_err(), "takes only GLSL");
    let sky = &programs[3].as_ref().unwrap().shaders;
    let stages =
        sky.iter().map(|shader| (&*shader.stage, shader.source.contains("#define VERTEX")));
    assert_eq!(Vec::from_iter(stages), [("vertex", true), ("fragment", false)]);
}

#[test]
fn a_part_of_a_corpus_has_the_rules_of_the_whole() {
    let fixture = project();
    let hashes = |argument: &str| {
        let corpus = Corpus::open(&[fixture.path(argument)], &fixture.options).unwrap();
        assert!(corpus.notes().iter().all(|note| !note.contains("matches no file")));
        corpus.shaders()[..2]
            .iter()
            .map(|shader| shader.fingerprint().unwrap().hash)
            .collect::<Vec<_>>()
    };
    for part in ["post", "post/blur.glsl", "lib/../post/blur.glsl"] {
        assert_eq!(hashes(part), hashes(""));
    }
    fixture.write(
        &format!("post/{RULES}"),
        "version = 1\n[[shaders]]\nfiles = 'blur.glsl'\nstage = 'vertex'",
    );
    assert_eq!(fixture.listing()[0], "post/blur.glsl vertex");
}

#[test]
fn a_pattern_or_an_option_with_no_effect_is_named() {
    let mut fixture = Fixture::with(RULES, "version = 1\n[[shaders]]\nfiles = '*.frg'");
    fixture.write("a.spv", module(&[(VERTEX, "main")]));
    assert_says(&fixture.open().notes()[0], "`*.frg` matches no file");
    let error =
        |fixture: &Fixture| Corpus::open(&[fixture.path("")], &fixture.options).unwrap_err();
    fixture.options.defines = vec!["A".parse().unwrap()];
    assert_says(error(&fixture), "the corpus has none");
    fixture.options.include_folders = vec![fixture.path("gone")];
    assert_says(error(&fixture), "gone: no such file or folder");
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let table = |keys: &str| format!("version = 1\n[[shaders]]\nfiles = '*'\n{keys}");
    for (text, expected) in [
        ("defines = []".to_owned(), ": it must start with `version = 1`"),
        ("version = 2\nnew = 1".to_owned(), ": it has version 2"),
        ("version = 1\n[[shader]]".to_owned(), ":2: unknown field `shader`"),
        ("version = 1\ninclude = ['gone']".to_owned(), ": the include folder gone does not exist"),
        ("version = 1\nexclude = '['".to_owned(), ":2: error parsing glob"),
        (table("stage = 'fragmant'"), ":4: `fragmant` is no stage"),
        (table("defines = ['-DA']"), ":4: a define is NAME or NAME=VALUE"),
        (table("entry = '-o x'"), ":4: `-o x` is no name of a function"),
        (table("variants = { 'a:b' = [] }"), ":4: a variant's name"),
        (table("hlsl_version = 6"), ":4: a version of HLSL is a year"),
        (table("dxc_flags = ['-HV 2018']"), ":4: the flag `-HV 2018` must be one word"),
        (table("glslang_flags = ['-o', '/a']"), ":4: the flag `/a` names a path"),
        (table("glsl_version = 3.3"), ":4: give it as `#version` does"),
        (table("stage = 'vs'\nentries = [{}]"), ": [[shaders]] number 1 has `entries`"),
    ] {
        let fixture = Fixture::with(RULES, text);
        let error = Corpus::open(&[fixture.path("")], &fixture.options).unwrap_err();
        assert_says(error, &format!("{RULES}{expected}"));
    }
    for define in ["", "=1", "1A", "A B", "A=1 // one", "A=1\n#error", "A=\\"] {
        assert!(define.parse::<Define>().is_err(), "{define}");
    }
}

#[test]
fn a_pattern_is_checked_against_all_the_files_that_follow_its_rules() {
    let fixture = Fixture::with("post/a.frag", "");
    fixture.write("../tools/b.frag", "");
    fixture.write("own/c.frag", "");
    fixture.write(&format!("own/{RULES}"), "version = 1");
    for (pattern, notes) in
        [("post/*", 1), ("shaders/own/*", 1), ("*c.frag", 1), ("shaders/post/*", 0), ("*b.frag", 0)]
    {
        let rules = format!("version = 1\n[[shaders]]\nfiles = '{pattern}'");
        fixture.write(&format!("../{RULES}"), rules);
        for argument in ["", "post/a.frag"] {
            let corpus = Corpus::open(&[fixture.path(argument)], &fixture.options).unwrap();
            assert_eq!(corpus.notes().len(), notes, "{pattern} for `{argument}`");
        }
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn standalone_source_is_the_same_shader_with_no_rules_beside_it() {
    for shader in project().open().shaders() {
        let name = format!("alone.{}", shader.path().unwrap().extension().unwrap().display());
        let alone = Fixture::with(&name, shader.standalone_source().unwrap().unwrap());
        let code = |module: &_| instructions(module, spirv::Op::Constant);
        let ([own], original) = (&alone.modules()[..], shader.load().unwrap()) else { panic!() };
        assert_eq!((own.stage(), own.entry()), (original.stage(), original.entry()));
        assert_eq!(code(own), code(&original));
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_file_s_own_rules_are_obeyed_or_refused() {
    let file = |keys: &str| {
        let code = "out float colour; void main() { colour = LEVEL; }";
        Fixture::with("a.glsl", format!("#version 330\n  //shaderstat-corpus: {keys}\n{code}"))
    };
    assert!(has_constant(&file("stage = 'fs', glslang_flags = ['-DLEVEL=0.5']").modules()[0], 0.5));
    assert_says(file("stag = 'fs'").problem(), "a.glsl:2: unknown field `stag`");
}

proptest! {
    #![proptest_config(Config { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_rules_give_an_error_that_names_them_or_a_corpus(at in 0..SAMPLE.len(), cut in 0..12_usize, with in "[\"'=,{}\\[\\]a-z*\n]{0,3}") {
        let fixture = project();
        fixture.write("a.frag", "");
        fixture.write(RULES, [&SAMPLE[..at], &with, SAMPLE.get(at + cut..).unwrap_or("")].concat());
        match Corpus::open(&[fixture.path("")], &fixture.options) {
            Ok(corpus) => prop_assert!(corpus.shaders()[0].name().starts_with("shaders/a.frag")),
            Err(error) => assert_says(error, RULES),
        }
    }
}
