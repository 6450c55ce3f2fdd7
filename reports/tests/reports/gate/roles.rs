//! Roles name each driver's own statistics, in `-m`, lists and policies.

use super::drivers::DRIVERS;
use super::*;

const ROLES: [&str; 6] = ["instructions", "cycles", "spills", "fills", "occupancy", "registers"];

/// For each of `DRIVERS`, the statistics that play each of `ROLES`.
const PLAYERS: &[&str] = &[
    "Code Size||Spilled VGPRs+Spilled SGPRs||Max Waves|VGPRS+SGPRS",
    "Instructions|Latency+Inverse Throughput|Spilled VGPRs+Spilled SGPRs||Subgroups per SIMD|VGPRs+SGPRs",
    "instructions|cycles||||temps",
    "dw|alu_groups||||gprs",
    "instructions|sstall+systall|stp|ldp|waves|full+half",
    "Instruction Count|Estimated cycles stalled on SS+Estimated cycles stalled on SY|STP Count|LDP Count|Max Waves Per Core|Registers used",
    "instructions|cycles|spills|fills||",
    "Instructions|Cycles|Spills|Fills|Max dispatch width|Max live registers",
    "Instruction Count|Cycle Count|Spill Count|Fill Count||",
    "instructions|||||temps",
    "instructions||local|||gpr",
    "Instruction count|Static cycle count|Spills to memory|Fills from memory|Max warps/SM|Number of GPRs",
    "instrs|alu|spills|fills|threads|gprs",
    "instructions|bundles|spills|fills|threads|registers",
    "instrs|cycles|spills|fills|threads|registers used",
    "instructions||spills|fills||",
    "instructions|inst-and-stalls|spills|fills|threads|max-temps",
    "Instruction Count|QPU Read Stalls|TMU Spills|TMU Fills|Thread Count|",
    "instructions|estimated-cycles|||threads|max-temps",
    "Code size|Inst group count|Spill count|||Temp count",
];

#[test]
fn each_role_names_the_right_statistics_of_each_driver() {
    assert_eq!(DRIVERS.len(), PLAYERS.len());
    for ((driver, statistics), expected) in DRIVERS.iter().zip(PLAYERS) {
        let side = log([format!("1 {}", statistics.replace(", ", ", 1 "))]);
        let found = ROLES.map(|role| {
            let output = try_report(&side, &side, |options| options.metrics = names(&[role]));
            let text = output.map(|output| output.text).unwrap_or_default();
            let shown = text.lines().filter_map(|line| line.split_once(" in affected programs"));
            Vec::from_iter(shown.map(|(name, _)| name)).join("+")
        });
        assert_eq!(found.join("|"), *expected, "{driver}");
    }
}

fn radv(sgprs: u64, vgprs: u64) -> String {
    fossil_csv("Instructions,Spilled SGPRs,Spilled VGPRs", [format!("a1,vertex,9,{sgprs},{vgprs}")])
}

#[test]
fn a_rule_or_waiver_on_a_role_covers_every_statistic_that_plays_it() {
    let rule = "[[rule]]\nmetric = 'spills'\nlimit = '50%'\n";
    // The rule replaces the default limit of 1% on both.
    judge(&radv(10, 10), &radv(12, 12), rule, Pass);
    assert_has(&judge(&radv(10, 10), &radv(20, 10), rule, Fail), "FAIL: total Spilled SGPRs");
    assert_has(&judge(&radv(10, 10), &radv(10, 20), rule, Fail), "FAIL: total Spilled VGPRs");
    judge(&radv(10, 10), &radv(20, 20), "[[waiver]]\nmetric = 'spills'\nreason = 'Known.'", Pass);
    let text = judge(&radv(1, 1), &radv(1, 1), &rule.replace("spills", "fills"), CannotTell);
    assert_has(&text, "the metric `fills`, which neither side has");
}

#[test]
fn lists_take_a_role_and_name_the_statistic() {
    let text = report(radv(1, 2), radv(3, 4), |options| {
        (options.worst, options.absolute_changes) =
            (Some(names(&["spills"])), Some(names(&["Spills"])));
        options.metrics = names(&["spills", "SpillVGPRs"]);
    })
    .text;
    for list in ["WORST SHADERS", "ABSOLUTE REGRESSIONS"] {
        for metric in ["SpillSGPRs", "SpillVGPRs"] {
            assert_eq!(text.matches(&format!("{list} - {metric}")).count(), 1, "{text}");
        }
    }
    let listed = CATALOGUE.describe();
    assert_eq!(Vec::from_iter(listed[..6].iter().map(|role| &role.name)), ROLES);
    assert_eq!(listed[2].aliases[1], "spilled vgprs + spilled sgprs");
}
