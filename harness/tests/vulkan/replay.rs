//! Whole pipelines from fossils, against what Fossilize's replayer makes of them.

use std::collections::BTreeSet;
use std::fs;

use serde_json::json;
use shaderstat_reports::{Catalogue, Outcome, Row, Table, Value};

use crate::archive::{NAMES, archive, entries, recorded};
use crate::fixture::{Folder, RADV};

const NAVI31: &str = "--target radv:navi31 --no-cache";
const TURNIP: &str = "--target turnip:750 --no-cache";
/// In `engine.foz` and in `state.foz`, whose applications differ.
const KERNEL: &str = "4b9e0907972c3a63";

fn folder_with(names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names.iter().map(|name| format!("{name}.foz")) {
        folder.add(&name, recorded(&name));
    }
    folder
}

fn read(folder: &Folder, file: &str) -> Vec<Row> {
    Table::read(&folder.path(file), &Catalogue::builtin()).unwrap().rows().collect()
}

fn run(folder: &Folder, flags: &str) -> (Vec<Row>, String) {
    let (_, stderr) = folder.shaderstat(&format!("run shaders {flags} -o a.jsonl"), 0);
    (read(folder, "a.jsonl"), stderr)
}

fn metric(rows: &[Row], shader: &str, name: &str) -> Value {
    let row = rows.iter().find(|row| row.shader.ends_with(shader)).expect(shader);
    row.metrics.iter().find(|(found, _)| found == name).expect(&row.reason).1.clone()
}

/// The lines of a CSV file in sorted order, each with the cells in these columns.
fn cells(csv: &str, columns: impl Fn(usize) -> bool) -> Vec<String> {
    let line = |line: &str| {
        let kept = line.split(',').enumerate().filter(|(column, _)| columns(*column));
        Vec::from_iter(kept.map(|(_, cell)| cell)).join(",")
    };
    let mut lines: Vec<_> = csv.lines().map(line).collect();
    lines.sort();
    lines
}

#[test]
#[ignore = "needs Mesa 26"]
fn on_mesa_26_the_csv_is_the_replayers() {
    let folder = folder_with(&NAMES);
    for (target, file) in [(NAVI31, "radv-navi31.csv"), (TURNIP, "turnip-750.csv")] {
        folder.shaderstat(&format!("run shaders {target} -o a.csv"), 0);
        run(&folder, target);
        // Another release of Mesa makes other code of the same executables.
        let is_same_release =
            fs::read_to_string(folder.path("a.jsonl")).unwrap().contains("Mesa 26.1.6");
        let columns = |column| !(3..6).contains(&column) && (is_same_release || column < 8);
        let expected = String::from_utf8(recorded(file)).unwrap();
        let ours = fs::read_to_string(folder.path("a.csv")).unwrap();
        assert_eq!(cells(&ours, columns), cells(&expected, columns), "{file}");
    }
}

#[test]
#[ignore = "needs Mesa 26"]
fn on_mesa_26_what_a_device_lacks_is_unsupported_by_name() {
    let (rows, _) = run(&folder_with(&NAMES), TURNIP);
    let lost = rows.iter().filter(|row| row.outcome != Outcome::Compiled);
    let lost: Vec<_> = lost.map(|row| (row.outcome, row.reason.as_str())).collect();
    assert!(lost.iter().all(|(outcome, _)| *outcome == Outcome::Unsupported), "{lost:?}");
    for name in ["MeshShadingEXT", "RayTracingKHR", "subgroup size of 32", "DiscardRectangle"] {
        assert!(lost.iter().any(|(_, reason)| reason.contains(name)), "{name}: {lost:?}");
    }
}

#[test]
#[ignore = "needs Mesa 26"]
fn on_mesa_26_the_application_reaches_the_driver_and_the_cache() {
    let folder = Folder::new();
    let mut entries = entries("engine");
    folder.add("vkd3d.foz", archive(&entries));
    let application = entries.iter().position(|entry| entry.tag == 0).unwrap();
    entries[application].json["physicalDeviceFeatures"]["robustBufferAccess"] = json!(0);
    folder.add("unchecked.foz", archive(&entries));
    entries[application].json["applicationInfo"]["engineName"] = json!("sprout");
    folder.add("sprout.foz", archive(&entries));
    let hashes = |way: &str, name: &str| {
        let (rows, _) = run(&folder, &format!("--target radv:navi21 --set pipelines={way}"));
        ["vkd3d", "unchecked", "sprout"]
            .map(|it| metric(&rows, &format!("{it}.foz:{KERNEL}"), name))
    };
    // RADV has a workaround for gathers in vkd3d.
    for way in ["whole", "stages"] {
        let [_, vkd3d, sprout] = hashes(way, "Hash");
        assert_ne!(vkd3d, sprout, "{way}");
    }
    let [robust, unchecked, _] = hashes("whole", "Driver pipeline hash");
    assert_ne!(robust, unchecked);
}

#[test]
#[ignore = "needs Mesa 26"]
fn on_mesa_26_a_crash_costs_one_pipeline() {
    let folder = Folder::new();
    let mut entries = entries("state");
    let broken = entries.iter_mut().find(|entry| entry.tag == 7).unwrap();
    let name = format!("shaders/a.foz:{:016x}", broken.hash);
    broken.info()["layout"] = json!("0");
    folder.add("a.foz", archive(&entries));
    let (rows, _) = run(&folder, &format!("{NAVI31} -j 1"));
    let lost = rows.iter().filter(|row| row.outcome != Outcome::Compiled);
    assert_eq!(
        Vec::from_iter(lost.map(|row| (&row.shader, row.outcome))),
        [(&name, Outcome::Crashed)]
    );
    assert_eq!(rows.len(), 33);
}

#[test]
#[ignore = "needs Mesa 26"]
fn on_mesa_26_shards_and_split_archives_give_the_same_rows() {
    let folder = Folder::new();
    let all = [entries("libraries"), entries("rays")].concat();
    let is_new =
        |entry: &&crate::archive::ArchiveEntry| entry.tag >= 6 && entry.hash.is_multiple_of(2);
    folder.add("a.foz", archive(all.iter().filter(|entry| !is_new(entry))));
    folder.add("a.1.foz", archive(all.iter().filter(is_new)));
    let mut pipelines = Vec::new();
    for shard in 1..=2 {
        folder.shaderstat(&format!("run shaders {NAVI31} --shard {shard}/2 -o {shard}.jsonl"), 0);
        let rows = read(&folder, &format!("{shard}.jsonl"));
        pipelines.push(BTreeSet::from_iter(rows.into_iter().map(|row| row.shader)));
    }
    assert!(pipelines[0].is_disjoint(&pipelines[1]) && pipelines.iter().all(|it| it.len() > 1));
    folder.shaderstat("merge 1.jsonl 2.jsonl -o a.csv", 0);
    let whole = folder_with(&["libraries", "rays"]);
    whole.shaderstat(&format!("run shaders {NAVI31} -o a.csv"), 0);
    let [merged, whole] = [folder, whole].map(|it| fs::read_to_string(it.path("a.csv")).unwrap());
    let columns = |column| column > 0 && !(3..6).contains(&column);
    assert_eq!(cells(&merged, columns), cells(&whole, columns));
}

#[test]
#[ignore = "needs Mesa 26 and glslang"]
fn on_mesa_26_each_loose_ray_tracing_shader_is_kept_whole() {
    let folder = folder_with(&["rays"]);
    let files = ["eye.rgen", "sky.rmiss", "bark.rchit", "leaf.rahit", "berry.rint", "fog.rcall"];
    for file in files {
        fs::write(folder.path(file), recorded(&format!("shaders/{file}"))).unwrap();
        assert_cmd::Command::new("glslangValidator")
            .current_dir(folder.path(""))
            .args(["--target-env", "vulkan1.2", file, "-o", &format!("shaders/{file}.spv")])
            .assert()
            .success();
    }
    let (rows, stderr) = run(&folder, NAVI31);
    assert!(rows.iter().all(|row| row.outcome == Outcome::Compiled), "{stderr}");
    for file in files {
        assert!(
            matches!(metric(&rows, &format!("{file}.spv"), "Instructions"), Value::Unsigned(20..)),
            "{file}"
        );
    }
    // The first executable of the recorded library is the same miss shader.
    assert_eq!(metric(&rows, "sky.rmiss.spv", "VALU"), metric(&rows, "f43a95aa8d7151f4", "VALU"));
}

#[test]
#[ignore = "needs RADV"]
fn pipelines_are_whole_only_on_request_and_then_reported_as_fossil_db() {
    let folder = folder_with(&["engine"]);
    let stages = |flags| Vec::from_iter(folder.run(flags).0.0.into_iter().map(|row| row.stage));
    assert_eq!(stages("--no-cache"), ["vertex", "fragment", "compute"]);
    assert_eq!(stages("--no-cache --set pipelines=whole").len(), 3);
    let sides = format!("{RADV} --no-cache --set pipelines=whole --before env.ACO_DEBUG=nosched");
    let (report, _) = folder.shaderstat(&format!("compare shaders {sides}"), 0);
    assert!(report.contains(" of 3) affected shaders:\n"), "{report}");
    for name in [KERNEL.to_owned(), format!("0x{}", KERNEL.to_uppercase())] {
        let (text, _) = folder.shaderstat(&format!("diff {name} shaders {sides} --full"), 0);
        assert!(text.starts_with(&format!("shaders/engine.foz:{KERNEL}\n")), "{text}");
        assert!(text.contains("s_endpgm") && !text.contains("duration"), "{text}");
    }
}

#[test]
#[ignore = "needs RADV and glslang"]
fn a_capability_of_another_vendor_is_unsupported() {
    let folder = folder_with(&["engine"]);
    folder.add_glsl(
        "core.comp",
        "#extension GL_NV_shader_sm_builtins : require
        layout(binding = 0) buffer B { uint core; }; void main() { core = gl_SMIDNV; }",
    );
    let (rows, _) = folder.run("--no-cache");
    let row = rows.of("core.comp");
    assert_eq!(row.outcome, Outcome::Unsupported);
    assert!(row.reason.starts_with("the device lacks ShaderSMBuiltinsNV"), "{}", row.reason);
}

#[test]
#[ignore = "needs Mesa 26 and spirv-tools"]
fn on_mesa_26_a_preprocessor_is_given_each_module_of_a_pipeline() {
    let folder = folder_with(&["engine"]);
    let table =
        "translators.opt.command = ['spirv-opt', '--strip-debug', '-O', '{in}', '-o', '{out}']";
    fs::write(folder.path("shaderstat.toml"), format!("version = 1\n{table}")).unwrap();
    let (plain, _) = run(&folder, NAVI31);
    let (rewritten, _) = run(&folder, &format!("{NAVI31} --set preprocess=opt"));
    assert!(!plain.is_empty() && plain.len() == rewritten.len());
    for (old, new) in plain.iter().zip(&rewritten) {
        assert_eq!(new.outcome, Outcome::Compiled, "{}", new.reason);
        assert_ne!(old.content_hash, new.content_hash);
    }
}
