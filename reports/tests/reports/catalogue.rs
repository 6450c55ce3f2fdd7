//! What metrics mean, built in and as a user adds to it.

use crate::*;

#[test]
fn directions_do_not_follow_from_the_word_max() {
    let higher = [
        "threads",
        "Thread Count",
        "Max Waves",
        "Subgroups per SIMD",
        "Max dispatch width",
        "VOPD",
        "Early preamble",
        "Max warps/SM",
        "VMEM Score",
    ];
    let lower = ["max-temps", "Max live registers", "VMEM", "never seen"];
    for (metrics, counts) in [(&higher[..], "helped: 1\nHURT: 0"), (&lower, "helped: 0\nHURT: 1")] {
        for metric in metrics {
            assert_has(
                &report(log([format!("1 {metric}")]), log([format!("2 {metric}")]), |_| {}).text,
                counts,
            );
        }
    }
}

#[test]
fn hashes_labels_and_timings_are_not_summed() {
    let side = log([
        "1 inst, 2 Hash, 3 source hash, 4 Vendor hash, 5 cached, 6 Compile Strategy, 7 PSO duration (ns), fast path",
    ]);
    assert_eq!(report(&side, &side, |_| {}).text.matches("total ").count(), 1);
    assert_has(&report(&side, &side, |o| o.metrics = names(&["PSO duration (ns)"])).text, "7 -> 7");
}

#[test]
fn two_spellings_in_one_row_are_two_metrics() {
    let text = report(log(["1 t, 5 texture"]), log(["2 t, 5 texture"]), |_| {}).text;
    assert_has(&text, "total t in shared programs: 1 -> 2");
    assert_has(&text, "total texture in shared programs: 5 -> 5");
}

#[test]
fn a_user_adds_metrics_and_changes_known_ones() {
    let mut catalogue = Catalogue::builtin();
    catalogue.extend(include_str!("samples/metrics-1.toml")).unwrap();
    let mut options = Options::default();
    options.format = Some(shaderstat_reports::Format::FossilDb);
    let mut report = Report::new(options, catalogue);
    let before = read("before", log(["4 dual issues, 9 inst, 1 seed", "4 dual issues"])).unwrap();
    let after = read("after", log(["6 duals, 8 ops, 2 seed", "3 duals"])).unwrap();
    report.add("", &before, &after).unwrap();
    assert_has(
        &report.text(),
        "Totals:\nInstrs: 9 -> 8 (-11.11%)\nDuals: 8 -> 9 (+12.50%); split: +25.00%, -12.50%\n\n",
    );
}

#[test]
fn a_slip_in_a_definition_is_an_error_with_its_line() {
    let error =
        Catalogue::builtin().extend("[metrics.x]\nbeter = 'higher'").unwrap_err().to_string();
    assert_has(&error, "line 2");
    assert_has(&error, "unknown field `beter`");
}

#[test]
fn the_version_is_checked_and_other_tables_are_left_to_their_readers() {
    let extend = |document| Catalogue::builtin().extend(document);
    extend("version = 1\n[compilers.v3d]\ncommand = ['run', '{}']").unwrap();
    for (document, cause) in [
        ("version = 2\nmetrics = 'laid out anew'", "use a newer one"),
        ("version = 0", "versions start at 1"),
        ("version = 'one'", "line 1"),
    ] {
        assert_has(&extend(document).unwrap_err().to_string(), cause);
    }
}

/// The counts that each kind of GPU reports through Vulkan in Mesa 26.1. A `+` marks one for which
/// higher is better, and `=` gives the display name, which in lower case is also a name for it.
const MESA_STATISTICS: &[&str] = &[
    // Adreno
    "+Max Waves Per Core=MaxWaves, Instruction Count=Instrs, Code size=CodeSize, NOPs Count=NOPs, \
     MOV Count=MOVs, COV Count=COVs, Registers used=Full, Half-registers used=Half, \
     Last interpolation instruction=Last-baryf, Last helper instruction=Last helper, \
     Instructions with SS sync bit=(ss), Instructions with SY sync bit=(sy), \
     Estimated cycles stalled on SS=(ss)-stall, Estimated cycles stalled on SY=(sy)-stall, \
     cat0 instructions=Cat0, cat1 instructions=Cat1, cat2 instructions=Cat2, \
     cat3 instructions=Cat3, cat4 instructions=Cat4, cat5 instructions=Cat5, \
     cat6 instructions=Cat6, cat7 instructions=Cat7, Loops, STP Count=STPs, LDP Count=LDPs, \
     Preamble Instruction Count=Preamble inst, +Early preamble=Early-preamble, \
     Const file size=Constlen",
    // AGX2
    "Instructions=Instrs, ALU, FSCIB, IC, Code size, GPRs, Uniforms, Scratch, +Threads, \
     Loops, Spills, Fills, Preamble instructions=Preamble inst",
    // Midgard
    "Instructions=Inst, Bundles, Registers, +Threads, Quadwords, Loops, Spills, Fills",
    // Bifrost
    "Instructions=Instrs, Tuples, Clauses, Cycles, Arithmetic=Arith, Texture=T, \
     Load/store=LDST, Varying=V, Preloads, +Threads, Code size, Loops, Spills, Fills, \
     Spill cost, Registers used, Uniforms used",
    // Valhall
    "Instructions=Instrs, Cycles, FMA, CVT, SFU, Varying=V, Texture=T, Load/store=LS, \
     Code size, +Threads, Loops, Spills, Fills, Spill cost, Registers used, Uniforms used",
    // VideoCore VI
    "Instruction Count=Instrs, +Thread Count, Spill Size, TMU Spills=Spills, \
     TMU Fills=Fills, QPU Read Stalls=Read Stalls",
    // AMD
    "SGPRs, VGPRs, Spilled SGPRs=SpillSGPRs, Spilled VGPRs=SpillVGPRs, Code size=CodeSize, \
     LDS size=LDS, Scratch size=Scratch, +Subgroups per SIMD=MaxWaves, \
     Combined inputs=Inputs, Combined outputs=Outputs, Instructions=Instrs, Copies, \
     Branches, Latency, Inverse Throughput=InvThroughput, VMEM Clause=VClause, \
     SMEM Clause=SClause, Pre-Sched SGPRs=PreSGPRs, Pre-Sched VGPRs=PreVGPRs, VALU, SALU, \
     VMEM, SMEM, +VOPD",
    // GenISA
    "Instructions=Instrs, Code size=CodeSize, SENDs=Send messages, Loops=Loop count, \
     Cycles=Cycle count, Spills=Spill count, Fills=Fill count, \
     Scratch Memory Size, GRF registers, +Max dispatch width, Max live registers, \
     Workgroup Memory Size, Non SSA regs after NIR",
    // Rogue
    "Code size, Scratch size, Spill count, Temp count, Vtxin count, Loop count, \
     Inst group count, Main inst group count, Bitwise inst group count, \
     Control inst group count",
];

#[test]
fn each_statistic_of_mesa_has_its_display_name_direction_and_gl_name() {
    for statistics in MESA_STATISTICS {
        let statistics = Vec::from_iter(statistics.split(", ").map(|entry| {
            let names = entry.trim_start_matches('+');
            let (name, display) = names.split_once('=').unwrap_or((names, names));
            (name, display, entry.starts_with('+'))
        }));
        let vulkan = Vec::from_iter(statistics.iter().map(|(name, ..)| format!("2 {name}")));
        let gl = Vec::from_iter(statistics.iter().map(|s| format!("3 {}", s.1.to_lowercase())));
        let (before, after) = (log([vulkan.join(", ")]), log([gl.join(", ")]));
        let totals = in_format(Format::FossilDb, &before, &after);
        let changes = report(&before, &after, |o| o.ignore_loops = true).text;
        for (name, display, is_higher_better) in statistics {
            assert_has(&totals, &format!("\n{display}: 2 -> 3"));
            let word = if is_higher_better { "helped" } else { "HURT" };
            assert_has(&format!("\n{changes}"), &format!("\n{name} {word}: "));
        }
    }
}

#[test]
fn a_users_display_name_holds_for_every_driver() {
    let mut catalogue = Catalogue::builtin();
    catalogue.extend("[metrics]\ninstructions = { display = 'Ops' }").unwrap();
    let mut options = Options::default();
    options.format = Some(Format::FossilDb);
    let mut report = Report::new(options, catalogue);
    let side = |count| read("log", log([format!("{count} inst, 1 bundles")])).unwrap();
    report.add("", &side(2), &side(3)).unwrap();
    assert_has(&report.text(), "\nOps: 2 -> 3");
}
