//! Damaged modules give an error or code, and never a panic.

use std::panic::catch_unwind;

use shaderstat_compiler::{Error, Options, Source, Verdict, verify};

use crate::assemble::{self, bytes};
use crate::code;

const MUTANTS: u64 = 6000;

/// A fragment shader with a little of everything.
fn varied() -> Vec<u32> {
    assemble::words(include_str!("varied.txt"))
}

#[test]
fn the_whole_module_is_checked() {
    let variants = verify(&Source::new(&bytes(&varied())), &Options::default()).unwrap();
    assert_eq!(variants[0].1.verdict, Verdict::Checked);
}

#[test]
fn both_byte_orders_give_the_same_code() {
    let swapped: Vec<u32> = varied().into_iter().map(u32::swap_bytes).collect();
    assert_eq!(code(&bytes(&swapped)).unwrap(), code(&bytes(&varied())).unwrap());
}

#[test]
fn a_module_that_is_cut_anywhere_is_invalid() {
    let whole = bytes(&varied());
    for length in 0..whole.len() {
        let result = code(&whole[..length]);
        assert!(matches!(result, Err(Error::Invalid(_))), "{length} bytes: {result:?}");
    }
    let error = code(&whole[..whole.len() - 4]).unwrap_err();
    assert_eq!(error.to_string(), "invalid SPIR-V: the module is truncated");
}

#[test]
fn other_files_are_named_as_such() {
    let glsl = b"#version 450\nvoid main() {}\n";
    for file in [&b""[..], glsl, b"; SPIR-V\n; Version: 1.0\n", b"DXBC\0\0\0\0", &[0; 64]] {
        let error = code(file).unwrap_err().to_string();
        assert_eq!(error, "invalid SPIR-V: it does not start with the magic number");
    }
}

#[test]
fn padding_is_not_an_endless_instruction() {
    let error = code(&bytes(&[varied(), vec![0]].concat())).unwrap_err();
    assert_eq!(error, Error::Invalid("an instruction has a length of zero".into()));
}

/// Most changes keep the lengths right, so that they get past the first check.
fn mutant(original: &[u32], seed: u64) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed);
    let (header, mut rest) = original.split_at(5);
    let mut instructions = Vec::new();
    while let Some(first) = rest.first() {
        instructions.push(rest.split_off(..*first as usize >> 16).unwrap().to_vec());
    }
    for _ in 0..random.u32(1..=2) {
        let [at, other] = [(); 2].map(|()| random.usize(..instructions.len()));
        let word = random.usize(..instructions[at].len());
        match random.u32(..10) {
            0 => drop(instructions.remove(at)),
            1 => instructions.insert(other, instructions[at].clone()),
            2 => instructions.swap(at, other),
            3 => instructions[at].truncate(word + 1),
            4 => instructions[at][0] = random.u32(..400),
            5 => instructions[at][word] ^= 1 << random.u32(..32),
            6 => instructions[at][word] = [0, 1 << 31, u32::MAX][random.usize(..3)],
            _ => instructions[at][word] = random.u32(..header[3]),
        }
    }
    for instruction in &mut instructions {
        instruction[0] = (instruction.len() as u32) << 16 | instruction[0] & 0xffff;
    }
    bytes(&[header, &instructions.concat()].concat())
}

#[test]
fn mutants_never_panic() {
    let original = varied();
    let (mut accepted, mut panicked) = (0, Vec::new());
    for seed in 0..MUTANTS {
        match catch_unwind(|| code(&mutant(&original, seed))) {
            Ok(result) => accepted += u64::from(result.is_ok()),
            Err(_) => panicked.push(seed),
        }
    }
    assert_eq!(panicked, [0; 0], "these seeds panic");
    let some = MUTANTS / 10..MUTANTS * 9 / 10;
    assert!(some.contains(&accepted), "{accepted} mutants compile, so one side is hardly tested");
}
