//! Makes each table from the registry.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::xml::*;

/// Masks of stages and accesses may name what a device lacks, with no effect on any code.
const UNCHECKED_MASKS: [&str; 3] = ["VkShaderStageFlag", "VkPipelineStageFlag", "VkAccessFlag"];

pub type Table = BTreeMap<String, Value>;

pub struct Registry<'a> {
    /// Every element that applies to Vulkan itself.
    elements: Vec<Node<'a, 'a>>,
    pub types: BTreeMap<&'a str, Node<'a, 'a>>,
    /// The number and the type of each enumerant.
    enumerants: BTreeMap<&'a str, (i64, &'a str)>,
    /// For each type and enumerant, the versions and extensions that provide it or an alias of it.
    providers: BTreeMap<&'a str, BTreeSet<String>>,
}

impl<'a> Registry<'a> {
    pub fn new(document: &'a Document) -> Self {
        let elements: Vec<_> = document.descendants().filter(is_for_vulkan).collect();
        let (mut types, mut enumerants, mut aliases) =
            <(BTreeMap<_, _>, BTreeMap<_, _>, BTreeMap<_, _>)>::default();
        for &node in &elements {
            match (node.tag_name().name(), node.attribute("alias")) {
                ("type" | "enum", Some(alias)) => _ = aliases.insert(name(node), alias),
                ("type", _) if node.has_attribute("category") => _ = types.insert(name(node), node),
                ("enum", _) => enumerants.extend(enumerant(node).map(|found| (name(node), found))),
                _ => {}
            }
        }
        let mut providers: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for &node in &elements {
            if let Some(block) = node.parent().filter(|parent| parent.has_tag_name("require")) {
                let mut provided = name(node);
                while let Some(alias) = aliases.get(provided) {
                    provided = alias;
                }
                let provider = block.parent().map_or("", name);
                let condition = all_of(&[Some(provider), block.attribute("depends")]);
                providers.entry(provided).or_default().insert(condition);
            }
        }
        // A value that only an alias brings is part of its type from the start.
        let blocks = elements.iter().filter(|node| node.has_tag_name("require"));
        let required = BTreeSet::from_iter(blocks.flat_map(Node::children).map(name));
        providers.retain(|name, _| required.contains(name));
        Self { elements, types, enumerants, providers }
    }

    /// Empty if every device has it. The layouts for presenting make no difference to code.
    fn needs(&self, name: &str) -> String {
        let providers = Vec::from_iter(self.providers.get(name).into_iter().flatten().cloned());
        let is_everywhere = |it: &String| it == "VK_VERSION_1_0" || it == "VK_KHR_swapchain";
        if providers.iter().any(is_everywhere) { String::new() } else { providers.join(",") }
    }

    fn structure_type(&self, structure: Node) -> Option<i64> {
        let value = members(structure).find_map(|member| member.attribute("values"))?;
        Some(self.enumerants.get(value)?.0)
    }

    /// Adds a type and all inside it, and gives the name by which members refer to it.
    pub fn add_type(&self, name: &str, structures: &mut Table, enumerations: &mut Table) -> String {
        let Some(&node) = self.types.get(name) else { return name.to_owned() };
        let bits = node.attribute("requires").or(node.attribute("bitvalues"));
        let is_wide = child(node, "type") == "VkFlags64";
        let is_checked = !UNCHECKED_MASKS.iter().any(|mask| name.starts_with(mask));
        match (node.attribute("category"), bits) {
            (Some("struct" | "union"), _) => {
                let member = |member| self.member(member, structures, enumerations);
                let members: Vec<_> = members(node).map(member).collect();
                let structure = json!({
                    "type": self.structure_type(node),
                    "needs": self.needs(name),
                    "is_union": node.attribute("category") == Some("union"),
                    "members": members,
                });
                structures.insert(name.to_owned(), without_defaults(structure));
            }
            (Some("bitmask"), Some(bits)) if is_checked => {
                enumerations.insert(bits.to_owned(), self.enumeration(bits, is_wide));
                return bits.to_owned();
            }
            (Some("enum"), _) if is_checked => {
                enumerations.insert(name.to_owned(), self.enumeration(name, false));
            }
            (Some("handle"), _) => {}
            _ => return if is_wide { "uint64_t" } else { "uint32_t" }.to_owned(),
        }
        name.to_owned()
    }

    fn member(&self, member: Node, structures: &mut Table, enumerations: &mut Table) -> Value {
        let text: String =
            member.children().filter(Node::is_text).flat_map(|it| it.text()).collect();
        let ty = match child(member, "type") {
            "VkStructureType" => "uint32_t".to_owned(),
            ty => self.add_type(ty, structures, enumerations),
        };
        without_defaults(json!({
            "name": name(member),
            "type": ty,
            "is_pointer": text.contains('*'),
            "count": member.attribute("len").filter(|len| words(len).eq([*len])),
            "length": text.split(['[', ']']).nth(1).and_then(|it| it.parse::<u32>().ok()),
        }))
    }

    /// A dynamic state may have a feature of its own, whose name ends in the state's.
    fn enumeration(&self, ty: &str, is_wide: bool) -> Value {
        let (mut core, mut added) = (BTreeSet::new(), Vec::new());
        for (name, (value, _)) in self.enumerants.iter().filter(|(_, (_, of))| *of == ty) {
            let state = name.strip_prefix("VK_DYNAMIC_STATE_").and_then(|it| it.rsplit_once('_'));
            let feature = state.and_then(|(state, _)| {
                let mut features = self.types.values().flat_map(|&it| members(it)).map(self::name);
                features.find(|feature| {
                    let ending =
                        feature.strip_prefix("extendedDynamicState").and_then(|it| it.get(1..));
                    ending.is_some_and(|it| it.eq_ignore_ascii_case(&state.replace('_', "")))
                })
            });
            match feature.map_or(self.needs(name), str::to_owned) {
                needs if needs.is_empty() => _ = core.insert(value),
                needs => added.push(json!([value, name, needs])),
            }
        }
        without_defaults(json!({ "is_wide": is_wide, "core": core, "added": added }))
    }

    /// What each capability or extension of SPIR-V needs.
    pub fn spirv(&self, tag: &str, key: impl Fn(&str) -> Option<String>) -> Table {
        let condition = |way: Node| {
            let bit = way.attribute("value").filter(|value| *value != "VK_TRUE");
            let named = ["version", "extension", "feature", "member"].map(|it| way.attribute(it));
            all_of(&[bit.or(named.into_iter().flatten().next()), way.attribute("requires")])
        };
        let mut ways: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &node in self.elements.iter().filter(|node| node.has_tag_name(tag)) {
            if let Some(key) = key(name(node)) {
                ways.entry(key)
                    .or_default()
                    .extend(node.children().filter(Node::is_element).map(condition));
            }
        }
        ways.into_iter().map(|(key, ways)| (key, ways.join(",").into())).collect()
    }

    /// The structures of features that are in core Vulkan, or in one of these extensions.
    pub fn features(&self, extensions: &BTreeSet<&str>) -> Table {
        let mut table = Table::new();
        for (&name, &node) in &self.types {
            let needs = self.needs(name);
            let extends = node.attribute("structextends").unwrap_or_default();
            let is_wanted = words(&needs).any(|word| extensions.contains(word));
            if (extends.contains("VkPhysicalDeviceFeatures2") && is_wanted)
                || name == "VkPhysicalDeviceFeatures"
            {
                let flags = members(node).filter(|&member| child(member, "type") == "VkBool32");
                let names: Vec<_> = flags.map(self::name).collect();
                let features =
                    json!({ "type": self.structure_type(node), "needs": needs, "names": names });
                table.insert(name.to_owned(), without_defaults(features));
            }
        }
        table
    }

    /// What each extension of a device depends on.
    pub fn extensions(&self) -> Table {
        let is_of_device =
            |it: &&Node| it.has_tag_name("extension") && it.attribute("type") == Some("device");
        let entry = |&it| (name(it).to_owned(), all_of(&[it.attribute("depends")]).into());
        self.elements.iter().filter(is_of_device).map(entry).collect()
    }

    /// The name of each structure that an application, or Fossilize, can put in a chain.
    pub fn structure_names(&self) -> Table {
        let is_input = |it: Node| {
            (it.has_attribute("structextends") && !it.has_attribute("returnedonly"))
                || name(it) == "VkSamplerYcbcrConversionCreateInfo"
        };
        let inputs = self.types.iter().filter(|(_, node)| is_input(**node));
        inputs
            .filter_map(|(&name, &node)| {
                Some((self.structure_type(node)?.to_string(), name.into()))
            })
            .collect()
    }
}
