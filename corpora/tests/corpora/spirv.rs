//! SPIR-V files.

use shaderstat_common::Stage;
use shaderstat_corpora::ProblemKind;

use crate::fixture::*;

#[test]
fn several_entry_points_are_named_and_hashed_apart() {
    let fixture = Fixture::with(
        "a.spv",
        module(&[(VERTEX, "main"), (FRAGMENT, "main"), (COMPUTE, "blur"), (COMPUTE, "sum")]),
    );
    assert_eq!(
        fixture.listing(),
        ["a.spv:main vertex", "a.spv:main fragment", "a.spv:blur compute", "a.spv:sum compute"]
    );
    let modules = fixture.modules();
    assert_eq!((modules[2].stage(), modules[2].entry()), (Stage::Compute, "blur"));
    assert_ne!(modules[0].content_hash(), modules[1].content_hash());
    assert_ne!(modules[2].content_hash(), modules[3].content_hash());
}

#[test]
fn a_byte_swapped_file_is_the_same_shader() {
    let clean = module(&[(FRAGMENT, "shade")]);
    let swapped: Vec<u8> = clean.chunks(4).flat_map(|word| word.iter().rev().copied()).collect();
    let modules = Fixture::with("a.spv", swapped).modules();
    assert_eq!((modules[0].entry(), modules[0].spirv()), ("shade", &clean[..]));
}

#[test]
fn a_file_cut_at_any_byte_is_called_truncated() {
    let whole = module(&[(VERTEX, "a"), (FRAGMENT, "b")]);
    let fixture = Fixture::new();
    for length in 4..whole.len() {
        fixture.write("a.spv", &whole[..length]);
        fixture
            .load()
            .into_iter()
            .for_each(|loaded| assert_says(loaded.unwrap_err(), "truncated SPIR-V"));
    }
}

#[test]
fn other_faults_are_named_and_spare_the_next_file() {
    let mut zero_length = module(&[(VERTEX, "main")]);
    zero_length[22] = 0;
    for (contents, kind, reason) in [
        (Vec::new(), ProblemKind::Failed, "the file is empty"),
        (b"#version 450\nvoid main() {}\n".to_vec(), ProblemKind::Failed, "not SPIR-V"),
        (zero_length, ProblemKind::Failed, "a length of zero"),
        (module(&[(VERTEX, "a"), (VERTEX, "a")]), ProblemKind::Failed, "two vertex entry points"),
        (module(&[]), ProblemKind::Unsupported, "no entry point"),
        (module(&[(999, "main")]), ProblemKind::Unsupported, "execution model 999"),
    ] {
        let fixture = Fixture::with("a.spv", contents);
        fixture.write("b.spv", module(&[(VERTEX, "main")]));
        assert_eq!(fixture.listing(), ["a.spv ?", "b.spv vertex"]);
        assert_eq!(fixture.problem().kind(), kind);
        assert_says(fixture.problem(), reason);
    }
}
