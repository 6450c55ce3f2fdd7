//! Turns Fossilize's JSON into C structures, by the registry's description of them.
//!
//! A member that the JSON lacks is zero. A key that is no member is refused, as is a count that
//! disagrees with its array, so a driver is never given less than was recorded or told to read more.
#![expect(unsafe_code, reason = "a conversion is made from the address of its structure")]

use std::collections::BTreeMap;

use ash::vk::StructureType;
use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde_json::Value;
use shaderstat_common::pipeline::hash;
use shaderstat_common::text::excerpt;

use super::spelling::{is_key_of, reshape};
use super::values::check_enumerant;
use crate::problem::{Problem, Result};
use crate::vulkan::abilities::Abilities;
use crate::vulkan::registry::{Member, REGISTRY, Structure, Type};

/// The most elements in one array.
const MAX_ELEMENTS: u64 = 1 << 20;
/// The largest count with no array behind it, such as that of viewports which are dynamic state.
const MAX_BARE_COUNT: u64 = 256;

/// Arrays for which null means "none", whatever their count.
pub const OPTIONAL_ARRAYS: [&str; 4] = [
    "pImmutableSamplers",
    "pResolveAttachments",
    "pColorAttachmentLocations",
    "pColorAttachmentInputIndices",
];
/// Structures whose arrays Fossilize leaves out where they are dynamic state. The driver gets zeros
/// for them, so that it has something to read even if the recording is wrong about that.
const WITH_DYNAMIC_ARRAYS: [&str; 5] = [
    "VkPipelineViewportStateCreateInfo",
    "VkPipelineColorBlendStateCreateInfo",
    "VkPipelineColorWriteCreateInfoEXT",
    "VkPipelineDiscardRectangleStateCreateInfoEXT",
    "VkSampleLocationsInfoEXT",
];

/// Gives the handles that structures hold.
pub trait Handles {
    /// The object of this type, such as `VkSampler`, that was recorded with this hash.
    fn find(&mut self, type_name: &str, hash: u64) -> Result<u64>;

    /// Makes a sampler's conversion.
    ///
    /// # Safety
    ///
    /// A whole `VkSamplerYcbcrConversionCreateInfo` must be at this address during the call.
    unsafe fn make_conversion(&mut self, address: usize) -> Result<u64>;
}

/// Builds one structure.
pub struct Encoder<'a> {
    abilities: &'a Abilities,
    handles: &'a mut dyn Handles,
    blocks: Vec<Vec<u64>>,
}

impl<'a> Encoder<'a> {
    /// Gives the address of a structure, and the memory that holds it and all that it points to.
    pub fn encode(
        name: &'static str,
        value: &Value,
        abilities: &'a Abilities,
        handles: &'a mut dyn Handles,
    ) -> Result<(usize, Vec<Vec<u64>>)> {
        let mut encoder = Self { abilities, handles, blocks: Vec::new() };
        let bytes = encoder.structure(name, &REGISTRY.structures[name], value)?;
        Ok((encoder.store(&bytes), encoder.blocks))
    }

    fn store(&mut self, bytes: &[u8]) -> usize {
        let word = |part: &[u8]| std::array::from_fn(|at| part.get(at).copied().unwrap_or(0));
        let words = bytes.chunks(8).map(|part| u64::from_ne_bytes(word(part)));
        // The last word ends a string, and gives an empty array an address.
        self.blocks.push_mut(words.chain([0]).collect()).as_ptr().expose_provenance()
    }

    fn structure(&mut self, name: &str, structure: &Structure, value: &Value) -> Result<Vec<u8>> {
        self.abilities.require(name, structure.needs)?;
        let value = reshape(name, value);
        let fields = value.as_object().ok_or_else(|| wrong(name, &value))?;
        let (layout, offsets) = structure.layout();
        let mut bytes = vec![0; layout.size()];
        let mut put = |index: usize, member: &[u8]| {
            bytes[offsets[index]..][..member.len()].copy_from_slice(member);
        };
        let mut counts = BTreeMap::new();
        for (key, field) in fields {
            let index = structure.members.iter().position(|member| is_key_of(member, key));
            let index = index.ok_or_else(|| {
                Problem::unsupported(format!("`{}` of {name} is not known", excerpt(key)))
            })?;
            let member = &structure.members[index];
            let (encoded, elements) = self.member(member, field)?;
            put(index, &encoded);
            if let Some(count) = member.count
                && *counts.entry(count).or_insert(elements) != elements
            {
                return Err(Problem::failed(format!("two arrays of {name} differ in length")));
            }
        }
        for (index, member) in structure.members.iter().enumerate() {
            let stated = |counter: &str| fields.get(counter).and_then(Value::as_u64);
            if let Some(&found) = counts.get(member.name) {
                if let Some(stated) = stated(member.name).filter(|&stated| stated != found) {
                    return Err(Problem::failed(format!(
                        "{} of {name} is {stated}, and its array has {found} elements",
                        member.name
                    )));
                }
                put(index, &self.element(member, &found.into())?);
            } else if let Some(counter) = member.count
                && let Some(count @ 1..) = counts.get(counter).copied().or(stated(counter))
                && !fields.keys().any(|key| is_key_of(member, key))
                && !OPTIONAL_ARRAYS.contains(&member.name)
            {
                if !WITH_DYNAMIC_ARRAYS.contains(&name) || count > MAX_BARE_COUNT {
                    let reason = format!("{counter} of {name} is {count}, and it has no array");
                    return Err(Problem::failed(reason));
                }
                let zeros = vec![0; count as usize * member.ty().layout().size()];
                put(index, &self.store(&zeros).to_ne_bytes());
            }
        }
        if let Some(structure_type) = structure.structure_type {
            put(0, &structure_type.to_ne_bytes());
        }
        Ok(bytes)
    }

    /// The bytes of a member, and the number of elements that it points to.
    fn member(&mut self, member: &Member, value: &Value) -> Result<(Vec<u8>, u64)> {
        let is_array = member.count.is_some() || member.name == "pSampleMask";
        let bytes = match (member.ty(), value) {
            (Type::Untyped, Value::Array(chain)) if member.name == "pNext" => {
                return Ok((self.chain(chain)?.to_ne_bytes().into(), 0));
            }
            (Type::Untyped, Value::String(text)) if is_array => {
                BASE64.decode(text).map_err(|_| wrong(member.name, value))?
            }
            (Type::Text, Value::String(text)) => text.as_bytes().into(),
            (_, Value::Array(all)) if is_array || member.length == Some(all.len()) => {
                if all.len() as u64 > MAX_ELEMENTS {
                    let reason = format!("{} has over {MAX_ELEMENTS} elements", member.name);
                    return Err(Problem::failed(reason));
                }
                let elements = all.iter().map(|element| self.element(member, element));
                elements.collect::<Result<Vec<_>>>()?.concat()
            }
            _ if is_array || member.length.is_some() => return Err(wrong(member.name, value)),
            _ => self.element(member, value)?,
        };
        let elements = (bytes.len() / member.ty().layout().size()) as u64;
        let bytes = if member.is_pointer { self.store(&bytes).to_ne_bytes().into() } else { bytes };
        Ok((bytes, elements))
    }

    fn element(&mut self, member: &Member, value: &Value) -> Result<Vec<u8>> {
        let ty = member.ty();
        let sized = |number: u64| match ty.layout().size() {
            2 => Some(u16::try_from(number).ok()?.to_ne_bytes().to_vec()),
            4 => Some(u32::try_from(number).ok()?.to_ne_bytes().to_vec()),
            _ => Some(number.to_ne_bytes().to_vec()),
        };
        let bytes = match (ty, value.as_u64()) {
            (Type::Structure(structure), _) => {
                return self.structure(member.type_name, structure, value);
            }
            (Type::Unsigned(_), Some(number)) => sized(number),
            (Type::Enumeration(enumeration), Some(number)) => {
                check_enumerant(member.type_name, enumeration, number, self.abilities)?;
                sized(number)
            }
            (Type::Signed, _) => {
                let number = value.as_i64().and_then(|number| i32::try_from(number).ok());
                number.map(|number| number.to_ne_bytes().into())
            }
            (Type::Float, _) => value.as_f64().map(|number| (number as f32).to_ne_bytes().into()),
            (Type::Handle, _) => match value.as_str().and_then(hash) {
                Some(hash @ 1..) => sized(self.handles.find(member.type_name, hash)?),
                null => null.and_then(sized),
            },
            _ => None,
        };
        bytes.ok_or_else(|| wrong(member.name, value))
    }

    /// The address of a chain's first structure. Fossilize records a chain as an array.
    fn chain(&mut self, chain: &[Value]) -> Result<usize> {
        const NEXT: usize = size_of::<usize>();
        let mut next = 0;
        for value in chain.iter().rev() {
            let ty = value["sType"].as_u64().filter(|_| value.get("pNext").is_none());
            let ty = ty.ok_or_else(|| wrong("pNext", value))?;
            let (name, structure) = REGISTRY.chained_structure(ty).ok_or_else(|| {
                Problem::unsupported(format!("the structure {}", REGISTRY.structure_name(ty)))
            })?;
            let mut bytes = self.structure(name, structure, value)?;
            // Fossilize records how a sampler's conversion was made, in place of its handle.
            if name == "VkSamplerYcbcrConversionCreateInfo" {
                let address = self.store(&bytes);
                bytes = StructureType::SAMPLER_YCBCR_CONVERSION_INFO.as_raw().to_ne_bytes().into();
                bytes.resize(2 * NEXT, 0);
                // SAFETY: that structure was just stored there, and `blocks` keeps it.
                bytes.extend(unsafe { self.handles.make_conversion(address) }?.to_ne_bytes());
            }
            bytes[NEXT..2 * NEXT].copy_from_slice(&usize::to_ne_bytes(next));
            next = self.store(&bytes);
        }
        Ok(next)
    }
}

fn wrong(name: &str, value: &Value) -> Problem {
    Problem::failed(format!("{name} cannot be `{}`", excerpt(&value.to_string())))
}
