//! Names of drivers, GPUs and sets, and the files of several targets. No driver is needed.

use crate::fixture::{Fixture, assert_says};

const NO_SUCH_SHIM: &str = "version = 1
    [compilers.orchard]
    interface = 'gl'
    driver = { name = 'orchard', shim = 'orchard', device = 'Orchard' }";

#[test]
fn a_wrong_name_is_answered_with_the_right_ones() {
    let fixture = Fixture::new();
    for (flags, message) in [
        ("--target radeon:navi31", "unknown driver `radeon`; the drivers are: anv, asahi,"),
        ("--target nouveau:125", "nouveau has no GPU `125`; its GPUs are: default, device, f0,"),
        ("--target vc4:71", "vc4 has no GPU `71`; its GPUs are: default, device\n"),
        ("--target radv:navi31 --set registers=32", "error: unknown option `registers`"),
        (
            "--target v3d:default --target lima:default --verify --skip-missing -o out/",
            "error: --verify cannot",
        ),
        ("--target navi31 --set compiler=vulkan", "give --target radv:navi31"),
        ("--target radv:", "radv has no GPU ``"),
        ("--target radv:navi31 --set env.AMDGPU_GPU_ID=navi21", "leave out env.AMDGPU_GPU_ID"),
        ("--target radv:navi31 --set compiler=vulkan", "leave out compiler=vulkan"),
    ] {
        assert_says(&fixture.run(&format!("run gl {flags}"), 2).stderr, message);
    }
}

#[test]
fn a_missing_shim_is_an_error_unless_the_user_goes_on_without_it() {
    let fixture = Fixture::new();
    fixture.write("shaderstat.toml", NO_SUCH_SHIM);
    let run = "run spirv --target v3d --target orchard:default=gl -o out/";
    let message = "orchard:default needs liborchard_noop_drm_shim.so, which is not installed";
    assert_says(&fixture.run(run, 2).stderr, message);
    assert!(!fixture.path("out/v3d.jsonl").exists());
    let stderr = fixture.run(&format!("{run} --skip-missing"), 0).stderr;
    assert_says(&stderr, &format!("note: left out orchard:default: {message}"));
    assert_eq!(fixture.table("out/v3d.jsonl").len(), 1);
    fixture.run("run spirv --target v3d --target nouveau:125 --skip-missing -o out/", 2);
}

#[test]
fn a_set_of_targets_is_saved_in_a_folder_and_compared_with_it() {
    let fixture = Fixture::new();
    fixture.write(
        "shaderstat.toml",
        "version = 1\n[targets]\nmobile = ['v3d', 'bifrost']\nall = ['mobile', 'v3d', 'maxwell']",
    );
    assert_says(&fixture.run("run spirv --target all", 2).stderr, "need -o FOLDER/");
    assert_says(&fixture.run("run spirv --target all -o all.jsonl", 2).stderr, "Name a FOLDER/");
    fixture.run("run spirv --target all -o main/", 0);
    for target in ["v3d", "bifrost", "maxwell"] {
        let table = fixture.table(&format!("main/{target}.jsonl"));
        assert_eq!(table.provenance().target.as_deref(), Some(target));
    }
    let compare = "compare spirv --target mobile --before results=main --save-after branch/ --gate";
    assert_says(&fixture.run(compare, 0).stdout, "v3d\ntotal instructions");
    assert_eq!(std::fs::read_dir(fixture.path("branch")).unwrap().count(), 2);
}

#[test]
fn a_table_that_has_no_effect_is_refused() {
    let fixture = Fixture::new();
    for (text, message) in [
        ("[metrcs]", "unknown field `metrcs`"),
        ("[compiler.mine]", "unknown field `compiler`"),
        ("[compilers.builtin]\nworker = ['x']", "[compilers.builtin] is reserved"),
        ("[targets", "shaderstat.toml: TOML parse error at line 2"),
    ] {
        fixture.write("shaderstat.toml", format!("version = 1\n{text}"));
        assert_says(&fixture.run("run spirv", 2).stderr, message);
    }
}

#[test]
fn a_tilde_in_identity_is_the_home_folder() {
    let script = "for file; do echo \"$file - FS shader: $(cat ~/count) inst\"; done";
    let fixture = Fixture::new();
    fixture.write("cc.sh", script);
    fixture.write(
        "shaderstat.toml",
        "version = 1\n[compilers.x]\ncommand = ['sh', 'cc.sh', '{}']\nidentity = ['~/count']",
    );
    for count in ["11", "222"] {
        fixture.write("count", count);
        assert_says(&fixture.run("run gl --set compiler=x", 0).stdout, &format!(" {count} inst"));
    }
}

#[test]
fn shards_with_other_inherited_driver_variables_do_not_merge() {
    let fixture = Fixture::new();
    fixture.write("cc.sh", "for file; do echo \"$file - FS shader: 1 inst\"; done");
    let shard = |variable: &str, index| {
        fixture.run(
            &format!(
                "{variable} run gl --set 'command=sh cc.sh {{}}' --shard {index}/2 -o {index}.jsonl"
            ),
            0,
        )
    };
    shard("", 1);
    for (variable, status) in [
        ("NOUVEAU_CHIPSET=162", 2),
        ("ETNA_SHIM_GPU=GC400", 2),
        ("radv_invariant_geom=true", 2),
        ("EDITOR=ed", 0),
    ] {
        shard(variable, 2);
        fixture.run("merge 1.jsonl 2.jsonl -o all.jsonl", status);
    }
}
