//! The right driver and GPU answer, or there is an error.

use crate::fixture::{Fixture, assert_says};

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_gives_each_gpu_its_own_numbers_and_records_which_answered() {
    let fixture = Fixture::new();
    for (corpus, targets) in [
        ("spirv", [("radv:navi31", "RADV NAVI31"), ("radv:polaris10", "RADV POLARIS10")]),
        ("spirv", [("turnip:750", "Adreno (TM) 750"), ("turnip:618", "Adreno (TM) 618")]),
        (
            "gl",
            [("radeonsi:navi31", "radeonsi, navi31"), ("radeonsi:pitcairn", "radeonsi, pitcairn")],
        ),
        ("gl", [("nouveau:162", "NV162"), ("nouveau:c0", "NVC0")]),
    ] {
        let [first, second] = targets.map(|(target, device)| {
            let table = fixture.results(&format!("{corpus} --target {target}"));
            let provenance = table.provenance();
            assert_eq!(provenance.target.as_deref(), Some(target));
            assert_eq!(provenance.device.as_deref(), Some(device));
            assert_says(provenance.version.as_ref().unwrap(), " Mesa 26.");
            table.rows().next().unwrap().metrics
        });
        assert_ne!(first, second, "{targets:?}");
    }
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_is_not_led_to_another_gpu_by_inherited_variables() {
    let fixture = Fixture::new();
    let inherited = "AMDGPU_GPU_ID=polaris10 LD_PRELOAD=libnouveau_noop_drm_shim.so";
    for (flags, device) in
        [("--target radv:default", "RADV RENOIR"), ("--target radv:navi31", "RADV NAVI31")]
    {
        fixture.run(&format!("{inherited} run spirv {flags} -o a.jsonl"), 0);
        assert_eq!(fixture.table("a.jsonl").provenance().device.as_deref(), Some(device));
    }
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_names_an_unknown_gpu_a_missing_driver_and_a_wrong_answer() {
    let fixture = Fixture::new();
    fixture.write(
        "shaderstat.toml",
        "version = 1
         [compilers.absent]
         interface = 'vulkan'
         env = { VK_LOADER_DRIVERS_SELECT = 'absent*' }
         driver = { name = 'absent', shim = 'amdgpu', device = 'Absent', package = 'absent-drivers' }
         [compilers.deaf]
         interface = 'gl'
         driver = { name = 'radeonsi', shim = 'amdgpu', device = 'radeonsi, (\\w+)', gpu-variable = 'UNREAD', gpus = ['navi31'] }",
    );
    for (target, message) in [
        ("radv:navi99", "radv has no GPU `navi99`; its GPUs are: default, device, renoir,"),
        ("freedreno:999", "freedreno has no GPU `999`"),
        ("absent:default", "install absent-drivers"),
        ("deaf:navi31", "(radeonsi, renoir, "),
    ] {
        assert_says(&fixture.run(&format!("run gl --target {target}"), 2).stderr, message);
    }
    fixture.run("run gl --target deaf:default", 0);
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_lists_what_works() {
    let printed = Fixture::new().run("list targets", 0);
    for target in [
        "radv",
        "radeonsi",
        "turnip",
        "freedreno",
        "nvk",
        "nouveau",
        "r300",
        "r600",
        "asahi",
        "honeykrisp",
    ] {
        assert_says(&printed.stdout, &format!("\n{target}:default "));
    }
    assert_says(&printed.stderr, "lima:default");
}

#[test]
#[ignore = "needs Mesa 26"]
fn mesa_26_runs_a_driver_with_no_statistics_and_leaves_it_out_of_a_comparison() {
    let fixture = Fixture::new();
    let targets = "gl --target nouveau:40 --target r300:0x7140 --target nouveau:a3";
    assert_says(&fixture.run(&format!("run {targets} -o out/"), 0).stderr, "gives no statistics");
    assert_eq!(fixture.table("out/r300-0x7140.jsonl").len(), 2);
    let printed = fixture.run(&format!("compare {targets} --before results=out --gate"), 0);
    assert_says(&printed.stderr, "note: left out nouveau:40");
}

#[test]
#[ignore = "needs RADV"]
fn radv_by_name_needs_no_shim_on_an_old_mesa() {
    let table = Fixture::new().results("spirv --target radv:navi21");
    assert_eq!(table.provenance().device.as_deref(), Some("RADV NAVI21"));
    assert_eq!(table.rows().next().unwrap().outcome, shaderstat_reports::Outcome::Compiled);
}

#[test]
#[ignore = "needs Mesa 26 and a C compiler"]
fn mesa_26_adds_a_user_s_preload_to_the_shim_and_blames_it_for_a_crash() {
    let fixture = Fixture::new();
    let flags = "gl --target r300:rv530 --set env.LD_PRELOAD";
    assert_eq!(fixture.results(&format!("{flags}=libm.so.6")).len(), 2);
    fixture.write("bad.c", "__attribute__((constructor)) void f(void) { __builtin_trap(); }");
    let mut cc = std::process::Command::new("cc");
    cc.current_dir(fixture.path("")).args(["-shared", "-fPIC", "bad.c", "-o", "bad.so"]);
    assert!(cc.status().unwrap().success());
    let stderr = fixture.run(&format!("run {flags}=./bad.so"), 2).stderr;
    assert_says(&stderr, "LD_PRELOAD=./bad.so was added to the shim");
}
