//! What the compiler lacks is named, and told apart from what is invalid.

use shaderstat_compiler::{Error, Options, Source, Stage, compile};

use crate::assemble::{Compute, bytes, words};
use crate::code;

fn refusal(declarations: &str, body: &str) -> Error {
    code(&Compute { declarations, body, ..Compute::default() }.assemble()).unwrap_err()
}

#[test]
fn a_missing_feature_is_named() {
    let long = "TypeInt %long 64 0";
    let pointers = "AccessChain %word_pointer %p %buffer %0 %0";
    for (declarations, body, feature) in [
        ("TypeFloat %double 64", "", "64-bit floats"),
        ("TypeInt %nibble 4 0", "", "4-bit integers"),
        ("TypeRayQueryKHR %query", "", "OpTypeRayQueryKHR"),
        ("DecorationGroup %group; GroupDecorate %group %buffer", "", "decoration groups"),
        ("65000", "", "opcode 65000"),
        ("", "EmitVertex", "OpEmitVertex"),
        ("", "ExtInst %uint %r %glsl 999 %0", "GLSL.std.450 instruction 999"),
        (
            r#"ExtInstImport %other "OpenCL.std""#,
            "ExtInst %uint %r %other 1 %0",
            "the instruction set OpenCL.std",
        ),
        (long, "SDot %long %r %0 %0 0", "OpSDot on 64-bit integers"),
        (
            "TypePointer %pointer CrossWorkgroup %uint; Variable %pointer %v CrossWorkgroup",
            "",
            "the storage class CrossWorkgroup",
        ),
        ("", &format!("{pointers}; Select %word_pointer %q %true %p %p"), "variable pointers"),
        ("", "Branch %again; Label %again; Branch %again; Label %end", "unstructured control flow"),
    ] {
        assert_eq!(refusal(declarations, body), Error::Unsupported(feature.into()));
    }
}

#[test]
fn a_broken_rule_is_named() {
    let vector = "TypeVector %pair %uint 2; ConstantNull %pair %zeros";
    for (declarations, body, problem) in [
        ("", "IAdd %uint %r %0 %nowhere", "is not defined"),
        ("", "IAdd %uint %r %0", "OpIAdd lacks an operand"),
        ("", "IAdd %0 %r %0 %0", "is not a type"),
        ("", "Store %0 %1", "is not a pointer"),
        ("", "FunctionCall %void %r %main", "is recursive"),
        ("", "Branch %0; Label %end", "is no block"),
        (vector, "IAdd %uint %r %zeros %zeros", "OpIAdd has operands that do not fit its type"),
        (vector, "CompositeExtract %uint %r %zeros 2", "has an index out of range"),
    ] {
        let error = refusal(declarations, body);
        assert!(matches!(&error, Error::Invalid(text) if text.contains(problem)), "{error}");
    }
}

#[test]
fn an_entry_point_is_chosen_by_name_and_stage() {
    let spirv = bytes(&words(
        r#"EntryPoint Geometry %f "strip"; EntryPoint Vertex %f "main"
        EntryPoint Fragment %f "main"; TypeVoid %void; TypeFunction %procedure %void
        Function %void %f 0 %procedure; Label %start; Return; FunctionEnd"#,
    ));
    let stage_of = |entry, stage| {
        let mut source = Source::new(&spirv);
        (source.entry, source.stage) = (entry, stage);
        compile(&source, &Options::default()).map(|variants| variants[0].stage())
    };
    assert_eq!(stage_of(None, None), Err(Error::Unsupported("Geometry shaders".into())));
    assert_eq!(stage_of(Some("main"), None), Ok("MESA_SHADER_VERTEX"));
    assert_eq!(stage_of(Some("main"), Some(Stage::Fragment)), Ok("MESA_SHADER_FRAGMENT"));
    assert_eq!(stage_of(Some("mian"), None), Err(Error::Invalid("no entry point `mian`".into())));
}
