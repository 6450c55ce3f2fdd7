//! Destroys what was made for a pipeline, however its compile ends.

use std::rc::Rc;

use ash::prelude::VkResult;
use ash::{Device, vk};

use crate::problem::Result;

type Destroy<Handle> = unsafe fn(&Device, Handle, Option<&vk::AllocationCallbacks>);

pub struct Objects {
    device: Rc<Device>,
    destructors: Vec<Box<dyn FnOnce()>>,
}

impl Objects {
    pub fn new(device: &Rc<Device>) -> Self {
        Self { device: device.clone(), destructors: Vec::new() }
    }

    pub fn keep<Handle: Copy + 'static>(
        &mut self,
        made: VkResult<Handle>,
        destroy: Destroy<Handle>,
    ) -> Result<Handle> {
        let (device, handle) = (self.device.clone(), made?);
        self.on_drop(move || unsafe { destroy(&device, handle, None) });
        Ok(handle)
    }

    pub fn on_drop(&mut self, destroy: impl FnOnce() + 'static) {
        self.destructors.push(Box::new(destroy));
    }

    pub fn module(&mut self, words: &[u32]) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        let made = unsafe { self.device.create_shader_module(&info, None) };
        self.keep(made, Device::destroy_shader_module)
    }

    /// Given no cache, a driver uses one of its own, which has the shaders before this one.
    pub fn empty_cache(&mut self) -> Result<vk::PipelineCache> {
        let made = unsafe { self.device.create_pipeline_cache(&Default::default(), None) };
        self.keep(made, Device::destroy_pipeline_cache)
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.destructors.drain(..).rev().for_each(|destroy| destroy());
    }
}
