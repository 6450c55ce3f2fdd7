//! A render pass with an attachment for everything that a fragment shader reads or writes.

use ash::Device;
use ash::vk::{self, Format, FormatFeatureFlags};

use super::objects::Objects;
use super::{Driver, span};
use crate::problem::Result;
use crate::vulkan::abilities::within;
use crate::vulkan::plan::FixedFunction;

impl Driver {
    pub(super) fn render_pass(
        &self,
        state: &FixedFunction,
        input_attachments: u32,
        objects: &mut Objects,
    ) -> Result<vk::RenderPass> {
        let count = span(state.colours.keys().copied());
        let limits = &self.description.properties.limits;
        within(limits.max_color_attachments, count, "colour attachments")?;

        let mut attachments = Vec::new();
        let mut attach = |format| {
            attachments.push(
                vk::AttachmentDescription::default()
                    .format(format)
                    .samples(samples(state))
                    .initial_layout(vk::ImageLayout::GENERAL)
                    .final_layout(vk::ImageLayout::GENERAL),
            );
            let attachment = attachments.len() as u32 - 1;
            vk::AttachmentReference { attachment, layout: vk::ImageLayout::GENERAL }
        };
        let unused = vk::AttachmentReference::default().attachment(vk::ATTACHMENT_UNUSED);
        let colours: Vec<_> = (0..count)
            .map(|location| state.colours.get(&location).map_or(unused, |&format| attach(format)))
            .collect();
        let inputs: Vec<_> =
            (0..input_attachments).map(|_| attach(Format::R32G32B32A32_SFLOAT)).collect();
        let depth = attach(self.depth_stencil_format());
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colours)
            .input_attachments(&inputs)
            .depth_stencil_attachment(&depth)];

        let mut info =
            vk::RenderPassCreateInfo::default().attachments(&attachments).subpasses(&subpasses);
        let mut two_views = vk::RenderPassMultiviewCreateInfo::default().view_masks(&[0b11]);
        if state.is_multiview {
            info = info.push_next(&mut two_views);
        }
        let made = unsafe { self.device.create_render_pass(&info, None) };
        objects.keep(made, Device::destroy_render_pass)
    }

    /// Every device has one of these two.
    fn depth_stencil_format(&self) -> Format {
        let features = self.format_properties(Format::D32_SFLOAT_S8_UINT).optimal_tiling_features;
        match features.contains(FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT) {
            true => Format::D32_SFLOAT_S8_UINT,
            false => Format::D24_UNORM_S8_UINT,
        }
    }
}

pub fn samples(state: &FixedFunction) -> vk::SampleCountFlags {
    match state.is_multisampled {
        true => vk::SampleCountFlags::TYPE_4,
        false => vk::SampleCountFlags::TYPE_1,
    }
}
