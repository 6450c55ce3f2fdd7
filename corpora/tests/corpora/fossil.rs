//! Fossilize archives that are sound, and the builders of their entries.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use flate2::{Compression, write::ZlibEncoder};
use serde_json::{Value, json};

use crate::fixture::*;

pub fn archive(entries: &[Vec<u8>]) -> Vec<u8> {
    [b"\x81FOSSILIZEDB\0\0\0\x06", &entries.concat()[..]].concat()
}

pub fn entry(tag: u32, hash: u64, payload: &[u8], compressed: bool) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(payload).unwrap();
    let (stored, checksum) = match encoder.finish().unwrap() {
        packed if compressed => (packed.clone(), crc32fast::hash(&packed)),
        _ => (payload.to_vec(), 0),
    };
    let numbers = [stored.len() as u32, 1 + u32::from(compressed), checksum, payload.len() as u32];
    [
        format!("{tag:024x}{hash:016x}").as_bytes(),
        numbers.map(u32::to_le_bytes).as_flattened(),
        &stored,
    ]
    .concat()
}

fn document(map: &str, hash: u64, object: Value) -> Vec<u8> {
    json!({ "version": 6, map: { format!("{hash:016x}"): object } }).to_string().into_bytes()
}

pub fn module_payload(hash: u64, object: Value, tail: &[u8]) -> Vec<u8> {
    [&document("shaderModules", hash, object)[..], &[0], tail].concat()
}

pub fn module_entry(hash: u64, spirv: &[u8], compressed: bool) -> Vec<u8> {
    let mut tail = vec![0xff; 3];
    for &word in spirv.as_chunks().0 {
        let mut word = u32::from_le_bytes(word);
        while word > 0x7f {
            tail.push(word as u8 | 0x80);
            word >>= 7;
        }
        tail.push(word as u8);
    }
    let object =
        json!({ "codeSize": spirv.len(), "varintOffset": 3, "varintSize": tail.len() - 3 });
    entry(4, hash, &module_payload(hash, object, &tail), compressed)
}

pub fn stage(bit: u32, module: u64, name: &str) -> Value {
    json!({ "stage": bit, "module": format!("{module:016x}"), "name": name, "flags": 0 })
}

pub fn compute(hash: u64, stage: Value) -> Vec<u8> {
    entry(7, hash, &document("computePipelines", hash, json!({ "stage": stage })), false)
}

pub fn graphics(hash: u64, stages: &[Value], libraries: &[u64]) -> Vec<u8> {
    let libraries: Vec<_> = libraries.iter().map(|hash| format!("{hash:016x}")).collect();
    let object = json!({ "stages": stages, "pNext": [{ "sType": 1 }, { "sType": 1_000_290_000, "libraries": libraries }] });
    entry(6, hash, &document("graphicsPipelines", hash, object), true)
}

pub fn all_stages() -> Vec<u8> {
    module(&[(VERTEX, "v"), (FRAGMENT, "f"), (COMPUTE, "c")])
}

#[test]
fn each_stage_of_each_pipeline_is_a_shader_wherever_its_module_lies() {
    let kernel = module(&[(COMPUTE, "main")]);
    let in_base64 =
        module_payload(2, json!({ "codeSize": kernel.len(), "code": BASE64.encode(&kernel) }), &[]);
    let entries = [
        graphics(0xa, &[stage(1, 1, "v"), stage(16, 1, "f")], &[]),
        entry(99, 1, b"an unknown tag", false),
        module_entry(1, &all_stages(), true),
        module_entry(1, &kernel, true),
        entry(4, 2, &in_base64, false),
        compute(0xb, stage(32, 2, "main")),
    ];
    let fixture = Fixture::with("a.foz", archive(&entries));
    assert_eq!(
        fixture.listing(),
        [
            "a.foz:000000000000000a vertex",
            "a.foz:000000000000000a fragment",
            "a.foz:000000000000000b compute"
        ]
    );
    let modules = fixture.modules();
    let loaded: Vec<_> = modules.iter().map(|module| (module.entry(), module.spirv())).collect();
    assert_eq!(loaded, [("v", &all_stages()[..]), ("f", &all_stages()), ("main", &kernel)]);
    assert_eq!(fixture.open().notes(), [""; 0]);
}

#[test]
fn specialisation_is_sliced_from_its_data_and_counts_in_the_hash() {
    let mut specialised = stage(32, 1, "c");
    specialised["specializationInfo"] = json!({
        "dataSize": 10,
        "data": BASE64.encode([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]),
        "mapEntries": [{ "constantID": 7, "offset": 0, "size": 4 }, { "constantID": 2, "offset": 2, "size": 8 }],
    });
    let entries = [
        module_entry(1, &all_stages(), true),
        compute(1, specialised),
        compute(2, stage(32, 1, "c")),
        compute(3, stage(32, 1, "c")),
    ];
    let modules = Fixture::with("a.foz", archive(&entries)).modules();
    assert_eq!(modules[0].specialization(), [(2, 0x0a09_0807_0605_0403), (7, 0x0403_0201)]);
    assert_ne!(modules[0].content_hash(), modules[1].content_hash());
    assert_eq!(modules[1].content_hash(), modules[2].content_hash());
}

#[test]
fn a_library_counts_under_the_pipelines_that_link_it_or_else_alone() {
    let entries = [
        module_entry(1, &all_stages(), true),
        graphics(1, &[stage(16, 1, "f")], &[2]),
        graphics(2, &[], &[3]),
        graphics(3, &[stage(1, 1, "v")], &[]),
        graphics(4, &[stage(1, 1, "v")], &[]),
    ];
    let expected = [
        "a.foz:0000000000000001 fragment",
        "a.foz:0000000000000001 vertex",
        "a.foz:0000000000000004 vertex",
    ];
    assert_eq!(Fixture::with("a.foz", archive(&entries)).listing(), expected);
}

#[test]
fn stages_that_repeat_in_a_ray_tracing_pipeline_are_numbered() {
    let pipeline =
        |hash, object| entry(9, hash, &document("raytracingPipelines", hash, object), true);
    let entries = [
        pipeline(
            1,
            json!({ "stages": [stage(0x800, 1, "a")], "libraryInfo": { "libraries": ["0000000000000002"] } }),
        ),
        pipeline(2, json!({ "stages": [stage(0x800, 1, "b")] })),
    ];
    assert_eq!(
        Fixture::with("a.foz", archive(&entries)).listing(),
        ["a.foz:0000000000000001 miss", "a.foz:0000000000000001.2 miss"]
    );
}

#[test]
fn a_last_entry_cut_at_any_byte_is_left_out_with_a_note() {
    let last = compute(2, stage(32, 1, "c"));
    let whole = archive(&[
        module_entry(1, &all_stages(), true),
        compute(1, stage(32, 1, "c")),
        last.clone(),
    ]);
    let fixture = Fixture::new();
    for missing in 1..last.len() {
        fixture.write("a.foz", &whole[..whole.len() - missing]);
        assert_eq!(fixture.modules().len(), 1);
        assert_eq!(
            fixture.open().notes(),
            ["shaders/a.foz: the last entry is cut off, and is left out"]
        );
    }
}
