//! Where C puts the members of a structure.

use std::alloc::Layout;

use super::{Enumeration, Member, REGISTRY, Structure};

/// What a member holds, or points to.
#[derive(Clone, Copy)]
pub enum Type {
    Unsigned(Layout),
    Signed,
    Float,
    /// A string.
    Text,
    /// Bytes, or the chain in `pNext`.
    Untyped,
    Enumeration(&'static Enumeration),
    Structure(&'static Structure),
    Handle,
}

impl Type {
    pub fn layout(self) -> Layout {
        match self {
            Self::Unsigned(layout) => layout,
            Self::Text | Self::Untyped => Layout::new::<u8>(),
            Self::Handle | Self::Enumeration(Enumeration { is_wide: true, .. }) => {
                Layout::new::<u64>()
            }
            Self::Signed | Self::Float | Self::Enumeration(_) => Layout::new::<u32>(),
            Self::Structure(structure) => structure.layout().0,
        }
    }
}

impl Member {
    pub fn ty(&self) -> Type {
        *self.ty.get_or_init(|| self.look_up_type())
    }

    fn look_up_type(&self) -> Type {
        match self.type_name {
            "uint16_t" => Type::Unsigned(Layout::new::<u16>()),
            "uint32_t" => Type::Unsigned(Layout::new::<u32>()),
            "uint64_t" => Type::Unsigned(Layout::new::<u64>()),
            "size_t" => Type::Unsigned(Layout::new::<usize>()),
            "int32_t" => Type::Signed,
            "float" => Type::Float,
            "char" => Type::Text,
            "void" => Type::Untyped,
            name => match (REGISTRY.enumerations.get(name), REGISTRY.structures.get(name)) {
                (Some(enumeration), _) => Type::Enumeration(enumeration),
                (_, Some(structure)) => Type::Structure(structure),
                _ => Type::Handle,
            },
        }
    }

    fn layout(&self) -> Layout {
        let one = if self.is_pointer { Layout::new::<usize>() } else { self.ty().layout() };
        one.repeat_packed(self.length.unwrap_or(1)).expect("arrays are short")
    }
}

impl Structure {
    /// Its size and alignment, and the offset of each member.
    pub fn layout(&self) -> &(Layout, Vec<usize>) {
        self.layout.get_or_init(|| {
            let (mut size, mut align, mut offsets) = (0_usize, 1, Vec::new());
            for member in self.members.iter().map(Member::layout) {
                let offset = if self.is_union { 0 } else { size.next_multiple_of(member.align()) };
                offsets.push(offset);
                (size, align) = (size.max(offset + member.size()), align.max(member.align()));
            }
            let layout = Layout::from_size_align(size, align).expect("structures are small");
            (layout.pad_to_align(), offsets)
        })
    }
}

#[cfg(test)]
mod tests {
    use ash::vk;

    use super::*;

    macro_rules! layouts {
        ($($name:ident)*) => { [$((concat!("Vk", stringify!($name)), Layout::new::<vk::$name>())),*] };
    }

    #[test]
    fn layouts_are_those_of_the_bindings() {
        let known = layouts!(
            GraphicsPipelineCreateInfo ComputePipelineCreateInfo RayTracingPipelineCreateInfoKHR
            RayTracingShaderGroupCreateInfoKHR SamplerCreateInfo SamplerCustomBorderColorCreateInfoEXT
            PipelineColorBlendStateCreateInfo PipelineDepthStencilStateCreateInfo MemoryBarrier2
            PipelineSampleLocationsStateCreateInfoEXT SpecializationMapEntry SubpassDescription2
            PipelineFragmentShadingRateStateCreateInfoKHR DescriptorSetLayoutBinding Rect2D
        );
        for (name, layout) in known {
            assert_eq!(REGISTRY.structures[name].layout().0, layout, "{name}");
        }
    }

    #[test]
    fn only_handles_have_a_type_that_is_not_in_the_tables() {
        let members = REGISTRY.structures.values().flat_map(|structure| &structure.members);
        let handles = members.filter(|member| matches!(member.ty(), Type::Handle));
        let names = std::collections::BTreeSet::from_iter(handles.map(|member| member.type_name));
        let expected = "VkDescriptorSetLayout VkPipeline VkPipelineLayout VkRenderPass VkSampler \
            VkShaderModule";
        assert_eq!(Vec::from_iter(names).join(" "), expected);
    }
}
