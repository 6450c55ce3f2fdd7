//! Each rule of the validator refuses a shader that breaks it.

use super::parse;
use crate::ir::{Shader, validate};

#[test]
fn broken_shaders_are_refused() {
    let branch = "v0 = input 0\n if v0 else b2 after b3\n b1:\n v1 = not v0";
    let cases = [
        ("output v3\n return".to_owned(), "v3 is not visible"),
        ("v0 = input 0\n v0 = not v0\n return".into(), "defined twice"),
        ("v0 = iadd 1\n return".into(), "wrong number of sources"),
        ("iadd 1, 2\n return".into(), "wrong number of results"),
        ("store @0 0, 0, 1\n return".into(), "writes read-only memory"),
        ("v0 = fetch.1 @0 1\n return".into(), "wrong kind of resource"),
        ("output u0\n return".into(), "u0 is not visible"),
        ("jump b0".into(), "cannot jump"),
        ("return\n b1:\n return".into(), "outside the tree"),
        ("unreachable".into(), "wrong reachability"),
        (
            format!("{branch}\n jump b3\n b2:\n jump b3\n b3:\n output v1\n return"),
            "v1 is not visible",
        ),
        (
            format!("{branch}\n jump b3(v1)\n b2:\n jump b3\n b3(v2):\n return"),
            "b2 passes 0 values",
        ),
    ];
    for (body, expected) in cases {
        let problem =
            validate(&parse(&format!("compute\n @0 = uniform\n b0:\n {body}"))).unwrap_err();
        assert!(problem.contains(expected), "`{problem}` for\n{body}");
    }
}

#[test]
fn a_syntax_error_names_its_line() {
    let problem = "compute\nb0:\n  v0 = frobnicate 1".parse::<Shader>().unwrap_err();
    assert_eq!(problem, "line 3: unknown operation `frobnicate`");
}
