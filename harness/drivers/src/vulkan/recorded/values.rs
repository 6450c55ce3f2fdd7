//! Refuses enumerants and flags that a device does not know.

use crate::problem::{Problem, Result};
use crate::vulkan::abilities::Abilities;
use crate::vulkan::registry::Enumeration;

pub fn check_enumerant(
    type_name: &str,
    enumeration: &Enumeration,
    value: u64,
    abilities: &Abilities,
) -> Result<()> {
    let check = |value: u64| match enumeration.added.iter().find(|added| added.0 == value) {
        Some(&(_, name, needs)) => abilities.require(name, needs),
        None if enumeration.core.contains(&value) || may_be_ignored(type_name) => Ok(()),
        None => Err(Problem::unsupported(format!("{value:#x} is not a known {type_name}"))),
    };
    // A heap's mapping only selects among a shader's resources with these, and DXVK sets them all.
    if type_name.starts_with("VkSpirvResourceTypeFlagBits") {
        return Ok(());
    } else if !type_name.contains("FlagBits") {
        return check(value);
    }
    (0..u64::BITS).map(|bit| value & 1 << bit).filter(|&flag| flag != 0).try_for_each(check)
}

/// Applications leave any number in a member that their other state tells the driver to ignore.
fn may_be_ignored(type_name: &str) -> bool {
    !["VkDynamicState", "VkDescriptorType", "VkFormat"].contains(&type_name)
        && !type_name.contains("CreateFlagBits")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vulkan::registry::REGISTRY;

    #[test]
    fn a_mask_of_all_resource_types_needs_nothing_but_other_flags_do() {
        let check = |name| {
            check_enumerant(name, &REGISTRY.enumerations[name], 0x7fff_ffff, &Abilities::default())
        };
        assert!(check("VkSpirvResourceTypeFlagBitsEXT").is_ok());
        assert!(check("VkDependencyFlagBits").is_err());
    }
}
