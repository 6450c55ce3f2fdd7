//! Each stated limit admits what is just inside it, and refuses what is past it by name.

use shaderstat_compiler::Error;

use crate::assemble::Compute;
use crate::code;

fn refusal(shader: Compute) -> Option<String> {
    code(&shader.assemble()).err().map(|error| {
        assert!(matches!(error, Error::TooLarge { .. }), "{error}");
        error.to_string()
    })
}

fn repeat(count: usize, text: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|at| text(at, at + 1) + "\n").collect()
}

#[test]
fn size_of_the_module() {
    let error = code(&vec![0; (64 << 20) + 4]).unwrap_err();
    assert_eq!(error.to_string(), "more than 67108864 bytes of SPIR-V");
}

#[test]
fn nested_types() {
    let nested = |levels| {
        let types = repeat(levels, |inner, outer| format!("TypeStruct %t{outer} %t{inner}"));
        refusal(Compute { declarations: &format!("TypeInt %t0 32 1; {types}"), ..<_>::default() })
    };
    assert_eq!(nested(64), None);
    assert_eq!(nested(65).unwrap(), "more than 64 levels of nested types");
}

#[test]
fn size_of_a_variable() {
    let array = |length: u32| {
        let declarations = &format!(
            "Constant %uint %length {length}; TypeArray %array %uint %length
            TypePointer %pointer Private %array; Variable %pointer %v Private"
        );
        refusal(Compute { declarations, ..Compute::default() })
    };
    assert_eq!(array(1 << 20), None);
    assert_eq!(array((1 << 20) + 1).unwrap(), "more than 1048576 scalars in one variable");
}

#[test]
fn nested_branches() {
    let nested = |levels| {
        let opening = repeat(levels, |at, _| {
            format!(
                "AccessChain %word_pointer %p{at} %buffer %0 %0
                AtomicIIncrement %uint %old{at} %p{at} %1 %0; IEqual %bool %is{at} %old{at} %7
                SelectionMerge %end{at} 0; BranchConditional %is{at} %in{at} %end{at}; Label %in{at}"
            )
        });
        let closing = repeat(levels, |_, at| format!("Branch %end{0}; Label %end{0}", levels - at));
        refusal(Compute { body: &(opening + &closing), ..Compute::default() })
    };
    // The shader and its entry point are a level each.
    assert_eq!(nested(254), None);
    assert_eq!(nested(255).unwrap(), "more than 256 levels of nested control flow and calls");
}

/// Each of `levels` functions calls the next one `calls` times.
fn call_tree(levels: usize, calls: usize) -> Option<String> {
    let function = |at: usize, next: usize| {
        let call = |index, _| format!("FunctionCall %void %r{at}_{index} %f{next}");
        let calls = repeat(if next < levels { calls } else { 0 }, call);
        format!("Function %void %f{at} 0 %procedure; Label %l{at}; {calls}; Return; FunctionEnd")
    };
    let functions = &repeat(levels, function);
    refusal(Compute { body: "FunctionCall %void %r %f0", functions, ..Compute::default() })
}

#[test]
fn nested_calls() {
    assert_eq!(call_tree(254, 1), None);
    assert_eq!(call_tree(255, 1).unwrap(), "more than 256 levels of nested control flow and calls");
}

#[test]
fn a_small_module_that_multiplies() {
    let too_many = "more than 2000000 scalar operations after inlining";
    assert_eq!(call_tree(10, 2), None);
    assert_eq!(call_tree(60, 2).unwrap(), too_many);
    let declarations = "Constant %uint %most -1; TypeArray %row %uint %most
        TypeArray %plane %row %most; TypeArray %cube %plane %most; ConstantNull %cube %zeros";
    assert_eq!(refusal(Compute { declarations, ..Compute::default() }).unwrap(), too_many);
}
