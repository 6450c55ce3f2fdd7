//! Plants faults in final code. The symbolic checker and the simulator must each catch them alone.

use super::{compile, parse};
use crate::ir::{Inst, Op, Operand, Place, Reg, Shader};
use crate::verify::{Verdict, check_allocation, check_encoding, compare_runs};

/// Twelve inputs are live across a texture request, so that eight registers must spill.
fn shader() -> Shader {
    let inputs =
        (0..12).map(|n| format!("v{n} = input.1 #{} 0\n v{} = fmul v{n}, 1.5\n", n * 4, n + 20));
    let sums = (0..12).map(|n| format!("v{} = fsub v{}, v{}\n", n + 41, n + 40, n + 20));
    let (inputs, sums): (String, String) = (inputs.collect(), sums.collect());
    parse(&format!(
        "fragment\n @0 = texture\n b0:\n {inputs} v60 = flt v0, v1\n if v60 else b2 after b3\n\
         b1:\n v61 = sample.1 @0 v2, v3\n jump b3(v61)\n b2:\n jump b3(v4)\n\
         b3(v40):\n {sums} output v52\n return"
    ))
}

/// Applies `plant` to the instructions around the last `op`, given its position among them.
fn assert_caught(op: Op, plant: impl Fn(&mut Vec<Inst<Reg>>, usize)) {
    let shader = shader();
    let output = compile(&shader, "registers=8 merge-instructions=off accumulators=off").remove(0);
    assert_eq!(output.verify(&shader).verdict, Verdict::Checked);
    let mut code = output.program.code;
    let mut places = code.blocks.iter_mut().rev().filter_map(|block| {
        let at = block.insts.iter().rposition(|inst| inst.op == op)?;
        Some((&mut block.insts, at))
    });
    let (insts, at) = places.next().expect("the code has the operation");
    plant(insts, at);
    let scheduled = output.stages.expect("stages are kept when validating").scheduled;
    assert!(check_allocation(&scheduled, &code).is_err(), "the checker missed it in\n{code}");
    let verdict = compare_runs(&shader, &code).verdict;
    assert!(matches!(verdict, Verdict::Miscompiled(_)), "the simulator missed it in\n{code}");
}

fn remove(insts: &mut Vec<Inst<Reg>>, at: usize) {
    insts.remove(at);
}

#[test]
fn a_wrong_register_is_caught() {
    assert_caught(Op::FSub, |insts, at| {
        insts[at].srcs[1] = insts[at].srcs[1].map(|reg| Reg::new((reg.index() + 1) % 8));
    });
}

#[test]
fn a_dropped_fill_is_caught() {
    assert_caught(Op::Fill, remove);
}

#[test]
fn a_dropped_spill_is_caught() {
    assert_caught(Op::Spill, remove);
}

#[test]
fn a_wrong_slot_is_caught() {
    assert_caught(Op::Fill, |insts, at| insts[at].offset ^= 1);
}

#[test]
fn a_missing_wait_is_caught() {
    assert_caught(Op::Wait, remove);
}

#[test]
fn swapped_operands_are_caught() {
    assert_caught(Op::FSub, |insts, at| insts[at].srcs.swap(0, 1));
}

#[test]
fn a_wrong_uniform_is_caught() {
    assert_caught(Op::LoadUniform, |insts, at| insts[at].srcs[0] = Operand::Imm(2.5_f32.to_bits()));
}

#[test]
fn a_shader_that_always_discards_is_not_checked() {
    let shader = parse("fragment\n b0:\n v0 = input 0\n output v0\n discard");
    let verdict = compile(&shader, "")[0].verify(&shader).verdict;
    assert!(matches!(verdict, Verdict::NotChecked(_)), "{verdict:?}");
}

#[test]
fn a_shader_that_never_ends_is_not_checked() {
    let shader =
        parse("compute\n b0:\n loop after b2\n b1:\n output 1\n jump b1\n b2:\n unreachable");
    let verdict = compile(&shader, "")[0].verify(&shader).verdict;
    assert!(matches!(verdict, Verdict::NotChecked(_)), "{verdict:?}");
}

/// Plants a fault that the simulator cannot see, in the code for a target.
fn assert_refused(target: &str, expected: &str, plant: impl Fn(&mut Inst<Reg>)) {
    let shader = shader();
    let mut output = compile(&shader, &format!("target={target} registers=8")).remove(0);
    let allocated = &mut output.stages.as_mut().unwrap().allocated;
    for code in [allocated, &mut output.program.code] {
        code.blocks.iter_mut().flat_map(|block| &mut block.insts).for_each(&plant);
    }
    let verdict = output.verify(&shader).verdict;
    assert!(matches!(&verdict, Verdict::Miscompiled(why) if why.contains(expected)), "{verdict:?}");
}

#[test]
fn code_that_the_target_could_not_run_is_caught() {
    assert_refused("maxwell", "signals no barrier", |inst| inst.control.read_signals = 0);
    assert_refused("maxwell", "before its wait", |inst| {
        inst.control.read_signals = inst.control.read_signals.min(1) << 7
    });
    assert_refused("v3d", "the word of", |inst| inst.control.joins_previous = inst.op == Op::FSub);
}

#[test]
fn an_accumulator_does_not_survive_a_wait() {
    let mut program = compile(&shader(), "registers=8").remove(0).program;
    for (between, is_kept) in [("", true), ("wait.1", false)] {
        let text =
            format!("fragment\n b0:\n nop\n nop\n r8 = mov 1\n {between}\n output r8\n return");
        program.code = text.parse().unwrap();
        assert_eq!(check_encoding(&program).is_ok(), is_kept);
    }
}

#[test]
fn a_switch_needs_a_word_to_signal_it_and_two_slots() {
    let mut program = compile(&shader(), "registers=8").remove(0).program;
    for (first, is_legal) in [("nop", true), ("", false), ("r0 = mov 1", false)] {
        program.code =
            format!("fragment\n b0:\n {first}\n nop\n nop\n wait.1\n return").parse().unwrap();
        assert_eq!(check_encoding(&program).is_ok(), is_legal, "{first}");
    }
}
