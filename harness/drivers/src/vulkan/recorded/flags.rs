//! The flags with which a pipeline is replayed.

use ash::vk::{PipelineCreateFlags as Flags, StructureType};
use serde_json::Value;

use super::{chained, number};

const WIDE_FLAGS: StructureType = StructureType::PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR;
/// `VK_PIPELINE_CREATE_2_CAPTURE_DATA_BIT_KHR`
const CAPTURE_DATA: u64 = 1 << 31;

/// Asks for statistics, and drops what concerns only the application's own caches. As in
/// Fossilize's replayer, a derivative becomes an ordinary pipeline.
pub fn prepare_for_replay(pipeline: &mut Value, with_text: bool) {
    let text = Flags::CAPTURE_INTERNAL_REPRESENTATIONS_KHR;
    let dropped = Flags::DERIVATIVE
        | Flags::ALLOW_DERIVATIVES
        | Flags::FAIL_ON_PIPELINE_COMPILE_REQUIRED
        | Flags::EARLY_RETURN_ON_FAILURE
        | text;
    let added = Flags::CAPTURE_STATISTICS_KHR | if with_text { text } else { Flags::empty() };
    let adjust = |flags: &mut Value| {
        if let Some(recorded) = flags.as_u64() {
            let kept = recorded & !(u64::from(dropped.as_raw()) | CAPTURE_DATA);
            *flags = (kept | u64::from(added.as_raw())).into();
        }
    };
    let Some(fields) = pipeline.as_object_mut() else { return };
    fields.remove("basePipelineHandle");
    fields.insert("basePipelineIndex".to_owned(), (-1).into());
    adjust(fields.entry("flags").or_insert(0.into()));
    let chain = fields.get_mut("pNext").and_then(Value::as_array_mut).into_iter().flatten();
    let wide = chain.filter(|next| next["sType"] == WIDE_FLAGS.as_raw());
    wide.flat_map(|wide| wide.get_mut("flags")).for_each(adjust);
}

pub fn is_library(pipeline: &Value) -> bool {
    let flags = chained(pipeline, WIDE_FLAGS).get("flags").unwrap_or(&pipeline["flags"]);
    number(flags) & u64::from(Flags::LIBRARY_KHR.as_raw()) != 0
}
