//! What Khronos's registry says of Vulkan: the members of structures, and what each thing needs of a
//! device. The example `vulkan_tables` writes `tables.json`.

mod layout;
mod needs;

use std::alloc::Layout;
use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

pub use layout::Type;
pub use needs::Needs;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let tables = serde_json::from_str(include_str!("tables.json"));
    tables.expect("the tables are as their generator wrote them")
});

type ByName<T> = BTreeMap<&'static str, T>;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Registry {
    /// The structures that Fossilize records.
    pub structures: ByName<Structure>,
    pub enumerations: ByName<Enumeration>,
    /// SPIR-V's, by number.
    pub capabilities: BTreeMap<u32, Needs>,
    pub spirv_extensions: ByName<Needs>,
    /// The structures of the features that can matter to a compiler.
    pub features: ByName<FeatureStructure>,
    /// Every extension of a device, with what it depends on.
    pub extensions: ByName<Needs>,
    /// By `sType`, every structure that can be in a chain, recorded or not.
    structure_names: BTreeMap<u64, &'static str>,
}

/// A C structure or union.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'static"))]
pub struct Structure {
    #[serde(rename = "type")]
    pub structure_type: Option<u32>,
    pub needs: Needs,
    pub is_union: bool,
    pub members: Vec<Member>,
    #[serde(skip)]
    layout: OnceLock<(Layout, Vec<usize>)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Member {
    pub name: &'static str,
    #[serde(rename = "type")]
    pub type_name: &'static str,
    pub is_pointer: bool,
    /// The member that says how many elements this one points to.
    pub count: Option<&'static str>,
    /// The length of an array that is part of the structure.
    pub length: Option<usize>,
    #[serde(skip)]
    ty: OnceLock<Type>,
}

/// A C enumeration, or a set of flags.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'static"))]
pub struct Enumeration {
    /// It has 64 bits.
    pub is_wide: bool,
    /// The values that every device knows.
    pub core: Vec<u64>,
    /// The other values, each with its name.
    pub added: Vec<(u64, &'static str, Needs)>,
}

/// A structure whose members are all features.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'static"))]
pub struct FeatureStructure {
    /// `VkPhysicalDeviceFeatures` has none.
    #[serde(rename = "type")]
    pub structure_type: Option<u32>,
    pub needs: Needs,
    pub names: Vec<&'static str>,
}

impl Registry {
    /// The recorded structure with this `sType`, if it can be in a chain.
    pub fn chained_structure(&self, structure_type: u64) -> Option<(&'static str, &Structure)> {
        let name = *self.structure_names.get(&structure_type)?;
        Some((name, self.structures.get(name)?))
    }

    /// The name of the structure with this `sType`, for messages.
    pub fn structure_name(&self, structure_type: u64) -> String {
        match self.structure_names.get(&structure_type) {
            Some(name) => (*name).to_owned(),
            None => format!("with sType {structure_type}"),
        }
    }
}
