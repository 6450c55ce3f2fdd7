//! HLSL files.

use std::fs;

use shaderstat_corpora::ProblemKind;
use spirv::{Decoration, Op};

use crate::fixture::*;

const TWO_STAGES: &str = "#include \"shared.hlsli\"
Texture2D picture : register(t0); SamplerState smooth : register(s0);
cbuffer Frame : register(b0) { float4 tint; };
float3 NormalVS(float3 normal) { return normal; }
Varyings Place(float4 at : POSITION) { Varyings result; result.position = at * 0.25; return result; }
float4 Paint(Varyings input) : SV_TARGET { return picture.Sample(smooth, input.position.xy) * tint * 0.75; }
";

fn two_stages(name: &str) -> Fixture {
    let fixture = Fixture::with(name, TWO_STAGES);
    fixture
        .write("shared.hlsli", "#pragma once\nstruct Varyings { float4 position : SV_Position; };");
    fixture
}

#[test]
fn entry_points_are_found_with_their_stages() {
    assert_eq!(two_stages("a.hlsl").listing(), ["a.hlsl:Place vertex", "a.hlsl:Paint fragment"]);
    let split = "#if A\nfloat4 Go() : SV_Target {\n#else\nfloat4 Go(float b : B) : SV_Target {\n#endif\nreturn 0; }";
    let hull = "struct Edges { float e[3] : SV_TessFactor; }; Edges Factors() { }
        [domain(\"tri\")] [patchconstantfunc(\"Factors\")] float4 Go() : SV_Position { }";
    for (name, code, stage) in [
        ("a.hlsl", "[RootSignature(SIG)] [numthreads(8, 8, 1)] void Go() {}", "compute"),
        ("a.hlsl", "[numthreads(1, 1, 1)] void Go() { DispatchMesh(1, 1, 1, p); }", "task"),
        ("a.hlsl", "[numthreads(1, 1, 1)] [outputtopology(\"line\")] void Go() {}", "mesh"),
        ("a.hlsl", "[maxvertexcount(3)] void Go(point float4 p[1] : SV_Position) {}", "geometry"),
        ("a.hlsl", "[shader(\"closesthit\")] void Go(inout Hit hit) {}", "closest-hit"),
        ("a.hlsl", "void Go(uint id : SV_VertexID, out float4 at : SV_Position) {}", "vertex"),
        ("a.hlsl", "void PSMain(float4 at : SV_Position) { clip(at); }", "fragment"),
        ("DepthPS.hlsl", "void main(float4 at : SV_Position) { clip(at); }", "fragment"),
        (
            "a.hlsl",
            "float4 Inner() : SV_Target { } float4 Go() : SV_Target { return Inner(); }",
            "fragment",
        ),
        ("a.hlsl", split, "fragment"),
        ("a.hlsl", hull, "tessellation-control"),
        ("a.compute", "#pragma kernel Go\n[numthreads(8, 1, 1)] void Go() {}", "compute"),
    ] {
        assert_eq!(Fixture::with(name, code).listing(), [format!("{name} {stage}")], "{code}");
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn each_entry_point_gets_its_own_code_and_each_register_its_own_binding() {
    let modules = two_stages("a.hlsl").modules();
    let constants =
        modules.iter().map(|module| [0.25, 0.75].map(|value| has_constant(module, value)));
    assert_eq!(Vec::from_iter(constants), [[true, false], [false, true]]);
    assert_eq!(modules[1].entry(), "Paint");
    let decorations = instructions(&modules[1], Op::Decorate).into_iter();
    let mut bindings: Vec<_> =
        decorations.filter(|it| it[1] == Decoration::Binding as u32).map(|it| it[2]).collect();
    bindings.sort_unstable();
    assert_eq!(bindings, [0, 128, 256]);
    // HLSL under an extension of GLSL's keeps the one row that the name gives it.
    for name in ["a.frag", "a.frag.hlsl"] {
        assert_eq!(two_stages(name).modules(), modules[1..]);
    }
}

#[test]
#[ignore = "needs glslang-tools"]
fn a_mistake_names_its_file_and_line() {
    let fixture = two_stages("a.frag.hlsl");
    fixture.write("a.frag.hlsl", TWO_STAGES.replace("* tint", "* oops"));
    assert_says(fixture.problem(), "shaders/a.frag.hlsl:6: 'oops'");
    assert_says(
        Fixture::with("a.frag.hlsl", "float helper() { return 1; }").problem(),
        "the entry point was not found",
    );
}

#[test]
fn without_dxc_a_stage_that_needs_it_is_unsupported() {
    let corpus = Fixture::with("a.hlsl", "[shader(\"miss\")] void Go() {}");
    let opened = corpus.open();
    assert_eq!(opened.shaders()[0].load().unwrap_err().kind(), ProblemKind::Unsupported);
    assert_says(&opened.notes()[0], "install dxc");
    assert_eq!(opened.translators()["DXC"], "none");
}

#[test]
fn dxc_is_used_if_it_is_there() {
    let mut fixture = two_stages("a.hlsl");
    let (log, answer) =
        (fixture.path("../log"), fixture.write("../answer", module(&[(FRAGMENT, "Paint")])));
    let body = format!(
        "[ $1 = --version ] && {{ echo 'libdxcompiler.so: 1.8'; exit; }}
         echo \"$@\" >> {log:?}
         grep -q oops 0.h && {{ printf 'In file included from 0.hlsl:1:\\n./0.h:2:7: error: no oops\\n' >&2; exit 5; }}
         cp {answer:?} module.spv"
    );
    fixture.options.dxc = Some(fixture.script("dxc", &body));
    assert_says(fixture.problem(), "no vertex entry point is named `Place`");
    assert_says(
        fs::read_to_string(log).unwrap(),
        "-spirv -fspv-target-env=vulkan1.2 -T ps_6_6 -E Paint ",
    );
    fixture.write("shared.hlsli", "\nfloat oops;");
    assert_says(fixture.load().pop().unwrap().unwrap_err(), "shaders/shared.hlsli:2: no oops");

    fixture.options.dxc = Some(fixture.path("gone"));
    let corpus = fixture.open();
    assert_eq!(corpus.shaders()[0].load().unwrap_err().kind(), ProblemKind::Unsupported);
    assert_says(corpus.notes().last().unwrap(), "SHADERSTAT_DXC names");
}

#[test]
fn entry_points_beside_a_main_have_rows_and_doubtful_ones_a_note() {
    let code = "float4 VSMain() : SV_Position { } float4 main() : SV_Target { }
        [numthreads(1, 1, 1)] void Clear() { } void Spare(float4 at : AT) { }";
    let fixture = Fixture::with("a.hlsl", code);
    assert_eq!(
        fixture.listing(),
        ["a.hlsl:VSMain vertex", "a.hlsl fragment", "a.hlsl:Clear compute"]
    );
    assert!(fixture.open().notes()[0].ends_with("): shaders/a.hlsl:Spare"));

    let fixture = Fixture::with("a.frag.hlsl", code);
    assert_eq!(fixture.listing(), ["a.frag.hlsl fragment"]);
    assert_says(&fixture.open().notes()[0], "passed over 3 functions");

    let both =
        "#if V\nfloat4 main() : SV_Position { }\n#else\nfloat4 main() : SV_Target { }\n#endif";
    assert_says(&Fixture::with("a.hlsl", both).open().notes()[0], "shaders/a.hlsl:main");
}

#[test]
#[ignore = "needs glslang-tools"]
fn an_entry_point_that_a_condition_leaves_out_says_so() {
    for (name, code, expected) in [
        (
            "a.hlsl",
            "#ifdef V\nfloat4 Go() : SV_Position { return 0; }\n#endif\nfloat a() { return 0; }",
            "a.hlsl:2: the entry point `Go` is left out by `#ifdef V`",
        ),
        (
            "a.frag",
            "#version 330\n#if 1\n#else\nvoid main() {}\n#endif",
            "a.frag:4: the entry point `main` is left out by `#else` of `#if 1`",
        ),
    ] {
        assert_says(Fixture::with(name, code).problem(), expected);
    }
}

/// The arguments of each run of a DXC that refuses the word `wanted` without 16-bit types.
fn dxc_runs(rules: &str, code: &str) -> Vec<String> {
    let mut fixture = Fixture::with("a.hlsl", format!("float4 main() : SV_Target {{ {code} }}"));
    fixture.write("shaderstat-corpus.toml", format!("version = 1\n{rules}"));
    let (log, answer) =
        (fixture.path("../log"), fixture.write("../answer", module(&[(FRAGMENT, "main")])));
    let body = format!(
        "[ $1 = --version ] && exit
         echo \"$@\" >> {log:?}
         case \"$*\" in *-enable-16bit-types*) ;; *) grep -q wanted 0.hlsl && echo 'error: type' && exit 5; esac
         cp {answer:?} module.spv"
    );
    fixture.options.dxc = Some(fixture.script("dxc", &body));
    fixture.modules();
    fs::read_to_string(log).unwrap().lines().map(String::from).collect()
}

#[test]
fn sixteen_bit_types_are_enabled_only_where_they_are_needed() {
    let has_flag =
        |code| Vec::from_iter(dxc_runs("", code).iter().map(|run| run.contains("16bit")));
    assert_eq!(has_flag("uint16_t2 wanted;"), [false, true]);
    assert_eq!(has_flag("\n#if 0\nfloat16_t spare;\n#endif\n"), [false]);
}

#[test]
fn a_corpus_gives_the_version_and_other_flags() {
    let rules = "hlsl_version = 2018\n[[shaders]]\nfiles = '*'\ndxc_flags = ['-Zpr']";
    assert_says(&dxc_runs(rules, "")[0], " all -HV 2018 -Zpr -Fo ");
}
