//! What an open device can do, and the refusal of whatever needs more.
//!
//! A driver that is given what it never offered may crash, or compile something else.

use std::collections::BTreeSet;

use shaderstat_common::module;
use spirv::{Capability, Op};

use super::registry::{Needs, REGISTRY};
use crate::problem::{Problem, Result};

/// Extensions that give a capability although the registry does not say so. Fossilize's filter
/// takes these too.
const UNREGISTERED: [(Capability, &str); 3] = [
    (Capability::Groups, "VK_AMD_shader_ballot"),
    (Capability::ShaderLayer, "VK_EXT_shader_viewport_index_layer"),
    (Capability::ShaderViewportIndex, "VK_EXT_shader_viewport_index_layer"),
];

#[derive(Default)]
pub struct Abilities {
    /// The registry's names for its versions, extensions, features and properties.
    pub enabled: BTreeSet<&'static str>,
    /// What the device offers but was opened without, because of what the application asked for.
    pub left_off: BTreeSet<&'static str>,
}

impl Abilities {
    pub fn has(&self, name: &str) -> bool {
        self.enabled.contains(name)
    }

    pub fn require(&self, what: &str, needs: Needs) -> Result<()> {
        if needs.are_met(&|name| self.has(name)) {
            return Ok(());
        }
        let is_offered = |name: &str| self.has(name) || self.left_off.contains(name);
        let missing = needs.names().filter(|name| !self.has(name));
        let (missing, verdict): (BTreeSet<_>, _) = if needs.are_met(&is_offered) {
            (missing.filter(|name| is_offered(name)).collect(), "the application did not enable")
        } else {
            (missing.collect(), "the device lacks")
        };
        let missing = Vec::from_iter(missing).join(", ");
        let detail = if missing == what { String::new() } else { format!(" ({missing})") };
        Err(Problem::unsupported(format!("{verdict} {what}{detail}")))
    }

    /// Requires one feature or extension.
    pub fn require_named(&self, name: &'static str) -> Result<()> {
        self.require(name, Needs(name))
    }

    /// Checks a module's version, capabilities and extensions.
    pub fn check_module(&self, words: &[u32]) -> Result<()> {
        let [_, major, minor, _] = words[1].to_be_bytes();
        let version = format!("SPIR-V {major}.{minor}");
        let needs = match (major, minor) {
            (..=1, 0) => "",
            (1, ..=3) => "VK_VERSION_1_1",
            (1, 4) => "VK_VERSION_1_2,VK_KHR_spirv_1_4",
            (1, 5) => "VK_VERSION_1_2",
            (1, 6) => "VK_VERSION_1_3",
            _ => return Err(Problem::unsupported(format!("the device lacks {version}"))),
        };
        self.require(&version, Needs(needs))?;
        let is_unregistered =
            |number| UNREGISTERED.iter().any(|&(it, by)| it as u32 == number && self.has(by));
        for number in capabilities(words).filter(|&number| !is_unregistered(number)) {
            let known = Capability::from_u32(number).map(|known| format!("{known:?}"));
            let name = known.unwrap_or_else(|| format!("capability {number}"));
            let needs = REGISTRY.capabilities.get(&number);
            let lacking = || Problem::unsupported(format!("the device lacks {name}"));
            self.require(&name, *needs.ok_or_else(lacking)?)?;
        }
        for (name, _) in declarations(words, Op::Extension).map(module::string) {
            // One that the registry does not name adds nothing without a capability.
            let needs = REGISTRY.spirv_extensions.get(name.as_str());
            self.require(&name, needs.copied().unwrap_or_default())?;
        }
        Ok(())
    }
}

/// The numbers of the capabilities that a module declares.
pub fn capabilities(words: &[u32]) -> impl Iterator<Item = u32> {
    declarations(words, Op::Capability).flatten().copied()
}

/// The operands of each instruction with this opcode at the top of a module.
fn declarations(words: &[u32], op: Op) -> impl Iterator<Item = &[u32]> {
    let top = module::instructions(words).flatten().take_while(|it| it.op != Some(Op::MemoryModel));
    top.filter(move |found| found.op == Some(op)).map(|found| found.operands)
}

/// Refuses a pipeline that needs more of something than the device has.
pub fn within(limit: u32, needed: impl Into<u64>, what: &str) -> Result<()> {
    let needed = needed.into();
    if needed > limit.into() {
        let reason = format!("it needs {needed} {what}, and the device has {limit}");
        return Err(Problem::unsupported(reason));
    }
    Ok(())
}
