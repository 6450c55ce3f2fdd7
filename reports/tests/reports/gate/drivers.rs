//! The default gate on each driver's own statistics, against the table in the manual.

use super::*;

/// Each row of the manual's table, and the counts that those drivers print in Mesa 26.1.
pub(super) const DRIVERS: &[(&str, &str)] = &[
    (
        "radeonsi",
        "SGPRS, VGPRS, Code Size, LDS, Scratch, Max Waves, Spilled SGPRs, \
      Spilled VGPRs, PrivMem VGPRs, PSOutputs, InlineUniforms, DivergentLoop",
    ),
    (
        "RADV",
        "SGPRs, VGPRs, Spilled SGPRs, Spilled VGPRs, Code size, LDS size, Scratch size, \
      Subgroups per SIMD, Combined inputs, Instructions, Copies, Branches, Latency, \
      Inverse Throughput, VMEM Clause, Pre-Sched SGPRs, VALU, SALU, VMEM, SMEM, VOPD",
    ),
    (
        "r300",
        "inst, vinst, sinst, predicate, flowcontrol, loops, tex, presub, omod, temps, \
      consts, lits, cycles",
    ),
    ("r600", "dw, gprs, alu_groups, loops, cf, stack"),
    (
        "freedreno",
        "inst, nops, non-nops, mov, cov, dwords, last-baryf, last-helper, half, full, \
      constlen, cat0, stp, ldp, sstall, (ss), systall, (sy), waves, loops, preamble-inst, \
      early-preamble",
    ),
    (
        "Turnip",
        "Max Waves Per Core, Instruction Count, Code size, NOPs Count, Registers used, \
      Instructions with SS sync bit, Estimated cycles stalled on SS, \
      Estimated cycles stalled on SY, Loops, STP Count, LDP Count, Preamble Instruction Count, \
      Early preamble, Const file size",
    ),
    ("iris, crocus", "inst, loops, cycles, spills, fills, sends"),
    (
        "ANV",
        "Instructions, Code size, SENDs, Loops, Cycles, Spills, Fills, Scratch Memory Size, \
      GRF registers, Max dispatch width, Max live registers, Workgroup Memory Size",
    ),
    (
        "HasVK",
        "Instruction Count, SEND Count, Loop Count, Cycle Count, Spill Count, Fill Count, \
      Scratch Memory Size",
    ),
    ("i915, etnaviv, softpipe", "inst, tex, tex_indirect, temps, const, immediates, loops, imm"),
    ("nouveau", "local, shared, gpr, inst, loops, bytes"),
    (
        "NVK",
        "Instruction count, Static cycle count, Max warps/SM, Spills to memory, \
      Fills from memory, Spills to reg, Fills from reg, Code size, Number of GPRs, SLM size",
    ),
    (
        "asahi, Honeykrisp",
        "instrs, alu, fscib, ic, code size, gprs, uniforms, scratch, threads, \
      loops, spills, fills, preamble inst",
    ),
    ("panfrost on Midgard", "inst, bundles, registers, threads, quadwords, loops, spills, fills"),
    (
        "panfrost, PanVK",
        "instrs, tuples, clauses, cycles, arith, fma, cvt, sfu, t, ldst, v, \
      preloads, threads, code size, loops, spills, fills, spill cost, registers used",
    ),
    ("lima", "inst, loops, spills, fills"),
    (
        "v3d",
        "inst, threads, loops, uniforms, max-temps, spills, fills, sfu-stalls, \
      inst-and-stalls, nops",
    ),
    (
        "V3DV",
        "Instruction Count, Thread Count, Spill Size, TMU Spills, TMU Fills, \
      QPU Read Stalls",
    ),
    ("vc4", "inst, threads, uniforms, max-temps, estimated-cycles"),
    (
        "PowerVR",
        "Code size, Scratch size, Spill count, Temp count, Vtxin count, Loop count, \
      Inst group count, Main inst group count",
    ),
];

/// The gated metrics of a driver's row in the manual, of which the last group must not fall.
fn gated_in_manual(driver: &str) -> Vec<(String, bool)> {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/gate.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let row = manual.lines().find(|line| line.starts_with(&format!("| {driver} |")));
    let cells = row.expect(driver).split('|').skip(2).enumerate();
    let names = cells.flat_map(|(column, cell)| {
        cell.split('`').skip(1).step_by(2).map(move |name| (name.to_owned(), column == 3))
    });
    names.collect()
}

#[test]
fn just_the_metrics_that_the_manual_lists_fail_the_gate_when_they_get_worse() {
    for (driver, metrics) in DRIVERS {
        let side = |changed: &str, value: u64| {
            let field = |name| format!("{} {name}", if name == changed { value } else { 1000 });
            log([Vec::from_iter(metrics.split(", ").map(field)).join(", ")])
        };
        let mut failed = Vec::new();
        for metric in metrics.split(", ") {
            for (value, falls) in [(1100, false), (900, true)] {
                let report = gated(&side("", 0), &side(metric, value), "", |_| {});
                assert_ne!(report.verdict(), Some(CannotTell), "{}", report.text());
                failed.extend((report.verdict() == Some(Fail)).then(|| (metric.into(), falls)));
            }
        }
        let mut listed = gated_in_manual(driver);
        listed.sort();
        failed.sort();
        assert_eq!(failed, listed, "{driver}");
    }
}

/// The first figures are those of V3D's move of uniforms to their first use, a clear gain.
#[test]
fn stalls_must_also_grow_by_a_thousandth_of_the_instructions() {
    let side = |stalls| log([format!("156000 Instruction Count, {stalls} QPU Read Stalls")]);
    judge(&side(396), &side(453), "", Pass);
    judge(&side(396), &side(396 + 156), "", Pass);
    let text = judge(&side(396), &side(396 + 157), "", Fail);
    assert_has(&text, "limit 0.5% and 0.1% of instructions");
    judge(&side(100_000), &side(100_500), "", Pass);
    judge(&side(100_000), &side(100_501), "", Fail);
}
