//! Destroys what was made for one shader, however its compile ends.

use ash::prelude::VkResult;
use ash::{Device, vk};

use crate::serve::vulkan::problem::Result;

type Destroy<Handle> = unsafe fn(&Device, Handle, Option<&vk::AllocationCallbacks>);

pub struct Objects<'a> {
    device: &'a Device,
    destructors: Vec<Box<dyn FnOnce() + 'a>>,
}

impl<'a> Objects<'a> {
    pub fn new(device: &'a Device) -> Self {
        Self { device, destructors: Vec::new() }
    }

    pub fn keep<Handle: Copy + 'a>(
        &mut self,
        made: VkResult<Handle>,
        destroy: Destroy<Handle>,
    ) -> Result<Handle> {
        let (device, handle) = (self.device, made?);
        self.destructors.push(Box::new(move || unsafe { destroy(device, handle, None) }));
        Ok(handle)
    }
}

impl Drop for Objects<'_> {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
