//! Where Fossilize's JSON departs from the names and shapes of Vulkan's structures.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use crate::vulkan::registry::Member;

/// Whether a key of the JSON stands for this member. A pointer `pStages` is spelled `stages`.
pub fn is_key_of(member: &Member, key: &str) -> bool {
    match member.name {
        "pVertexAttributeDescriptions" => key == "attributes",
        "pVertexBindingDescriptions" => key == "bindings",
        "pDynamicStates" => key == "dynamicState",
        name if member.is_pointer && name != "pNext" => name[1..].eq_ignore_ascii_case(key),
        name => name == key,
    }
}

/// Gives a value the shape of its structure: an object with a field for each member.
pub fn reshape<'a>(structure: &str, value: &'a Value) -> Cow<'a, Value> {
    Cow::Owned(match (structure, value) {
        ("VkRect2D", Value::Object(fields)) => {
            let is_offset = |(key, _): &(String, Value)| key == "x" || key == "y";
            let (offset, extent): (Map<_, _>, Map<_, _>) =
                fields.clone().into_iter().partition(is_offset);
            json!({ "offset": offset, "extent": extent })
        }
        ("VkComponentMapping", Value::Array(all)) if all.len() == 4 => {
            json!({ "r": all[0], "g": all[1], "b": all[2], "a": all[3] })
        }
        ("VkClearColorValue", Value::Array(_)) => json!({ "uint32": value }),
        ("VkMutableDescriptorTypeListEXT", Value::Array(_)) => json!({ "descriptorTypes": value }),
        _ => return Cow::Borrowed(value),
    })
}
