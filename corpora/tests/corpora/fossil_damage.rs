//! Damage to a fossil costs only the shaders that it touches.

use serde_json::json;
use shaderstat_corpora::{Problem, ProblemKind};

use crate::{fixture::*, fossil::*};

const STORED_SIZE: usize = 40;
const SIZE: usize = 52;

/// The one problem of an archive that has these entries, and then a sound pipeline.
#[track_caller]
fn problem_of(entries: &[Vec<u8>]) -> Problem {
    let sound = [module_entry(9, &all_stages(), true), compute(9, stage(32, 9, "c"))];
    let fixture = Fixture::with("a.foz", archive(&[entries, &sound].concat()));
    assert_eq!(fixture.load().iter().flatten().count(), 1);
    fixture.problem()
}

#[track_caller]
fn problem_of_module(module: Vec<u8>) -> Problem {
    problem_of(&[module, compute(1, stage(32, 1, "c"))])
}

fn with_number(mut entry: Vec<u8>, offset: usize, number: u32) -> Vec<u8> {
    entry[offset..][..4].copy_from_slice(&number.to_le_bytes());
    entry
}

#[test]
fn a_wrong_checksum() {
    let mut module = module_entry(1, &all_stages(), true);
    module[60] ^= 1;
    assert_eq!(
        problem_of_module(module).reason(),
        "module 0000000000000001: its checksum is wrong"
    );
}

#[test]
fn lengths_that_lie() {
    let module = module_entry(1, &all_stages(), true);
    for (offset, number, reason) in [
        (STORED_SIZE, u32::MAX, "runs into the next entry"),
        (STORED_SIZE, module.len() as u32, "runs into the next entry"),
        (SIZE, u32::MAX, "larger than the limit of 128 MiB"),
        (SIZE, 100_000, "does not have its declared size"),
    ] {
        assert_says(problem_of_module(with_number(module.clone(), offset, number)), reason);
    }
    let pipeline = with_number(compute(1, stage(32, 9, "c")), STORED_SIZE, u32::MAX);
    assert_says(problem_of(&[pipeline]), "pipeline 0000000000000001: its stored size runs into");
}

#[test]
fn a_bomb_is_unpacked_no_further_than_it_declares() {
    let mut bomb = with_number(entry(4, 1, &vec![0; 1 << 20], true), SIZE, 10);
    // Whoever unpacked all of it would meet this damage first.
    *bomb.last_mut().unwrap() ^= 1;
    assert_says(
        problem_of_module(with_number(bomb, 48, 0)),
        "does not have its declared size of 10 bytes",
    );
}

#[test]
fn code_that_is_not_as_described() {
    for (size, offset, tail, reason) in [
        (8, 0, &[1_u8][..], "does not have the declared 8 bytes"),
        (4, 0, &[1, 1], "does not have the declared 4 bytes"),
        (1_u64 << 40, 0, &[1], "larger than the limit of 64 MiB"),
        (4, u64::MAX, &[1], "lies outside the entry"),
        (4, 0, &[0x80], "badly encoded"),
        (4, 0, &[0xff, 0xff, 0xff, 0xff, 0x1f], "badly encoded"),
        (4, 0, &[1], "not SPIR-V"),
    ] {
        let object = json!({ "codeSize": size, "varintOffset": offset, "varintSize": tail.len() });
        assert_says(problem_of_module(entry(4, 1, &module_payload(1, object, tail), true)), reason);
    }
}

#[test]
fn pipelines_that_cannot_be_resolved() {
    let mut outside = stage(32, 9, "c");
    outside["specializationInfo"] =
        json!({ "data": "AAAA", "mapEntries": [{ "constantID": 5, "offset": 1, "size": 4 }] });
    for (entry, reason) in [
        (compute(1, stage(32, 2, "c")), "module 0000000000000002 is not in the archive"),
        (compute(1, stage(32, 9, "v")), "no compute entry point named `v`"),
        (compute(1, outside), "constant 5 lies outside its data"),
        (graphics(1, &[], &[2]), "library 0000000000000002 is not in the archive"),
        (graphics(1, &[], &[1]), "its libraries form a cycle"),
        (entry(7, 1, b"{", false), "its JSON is wrong"),
    ] {
        assert_says(problem_of(&[entry]), reason);
    }
    assert_eq!(problem_of(&[compute(1, stage(32, 0, "c"))]).kind(), ProblemKind::Unsupported);
}

#[test]
fn libraries_that_multiply() {
    let entries = [graphics(1, &[], &[2; 300]), graphics(2, &[], &[3; 300]), graphics(3, &[], &[])];
    assert_says(problem_of(&entries), "more than the limit of 65536 stages and libraries");
}

#[test]
fn a_wrecked_header_leaves_a_row_behind() {
    let mut pipeline = compute(1, stage(32, 9, "c"));
    pipeline[5] = b'?';
    assert_says(
        problem_of(&[pipeline.clone()]),
        &format!("{} damaged bytes belong to no entry", pipeline.len()),
    );
}

#[test]
fn other_files_and_versions() {
    assert_says(
        Fixture::with("a.foz", "version https://git-lfs").problem(),
        "not a Fossilize archive",
    );
    assert_eq!(
        Fixture::with("a.foz", b"\x81FOSSILIZEDB\0\0\0\x07").problem().kind(),
        ProblemKind::Unsupported
    );
}
