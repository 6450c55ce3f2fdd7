//! Calls a Vulkan driver, through the loader that is installed.
//!
//! The calls are unsafe because a driver trusts its caller. Every pointer that is passed here is
//! a borrow that outlives the call, and every handle is alive. Nothing can vouch for a user's
//! shader, which is why this code runs in a worker process of its own.
#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod choice;
mod executables;
mod features;
mod graphics;
mod objects;
mod pipeline;
mod render_pass;

use anyhow::Context;
use ash::khr::pipeline_executable_properties;
use ash::{Entry, Instance, vk};

pub use choice::Description;
pub use executables::Executable;

use super::problem::{Problem, Result};
use super::settings::Settings;
use super::spirv::Module;
use features::Features;

/// An open device. It lasts as long as the process, so nothing in it is destroyed.
pub struct Driver {
    pub description: Description,
    /// Dropping it would unload the loader.
    _entry: Entry,
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    executables: pipeline_executable_properties::Device,
    features: Features,
}

impl Driver {
    pub fn open(settings: &Settings) -> anyhow::Result<Self> {
        let entry = unsafe { Entry::load() }
            .context("cannot load Vulkan; on Debian, install libvulkan1 and mesa-vulkan-drivers")?;
        let application = vk::ApplicationInfo::default()
            .application_name(c"shaderstat")
            .api_version(vk::make_api_version(0, 1, 4, 0));
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { entry.create_instance(&info, None) }
            .context("no Vulkan driver starts; on Debian, install mesa-vulkan-drivers")?;
        let (physical, description) = choice::choose(&instance, settings)?;

        let mut features = Features::query(&instance, physical, &description, settings.robustness);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = features.extension_names();
        let mut enabled = features.chain();
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .push_next(&mut enabled);
        let device = unsafe { instance.create_device(physical, &info, None) }
            .with_context(|| format!("cannot open {}", description.name))?;
        Ok(Self {
            executables: pipeline_executable_properties::Device::new(&instance, &device),
            description,
            _entry: entry,
            instance,
            physical,
            device,
            features,
        })
    }

    /// Refuses a module that needs what the device lacks, on which a driver may crash.
    pub fn check(&self, module: &Module) -> Result<()> {
        let (major, minor) = module.version();
        if (major, minor) > self.features.spirv_version {
            return Err(Problem::unsupported(format!("the device lacks SPIR-V {major}.{minor}")));
        }
        match module.capabilities.iter().find(|wanted| self.features.lacking.contains(wanted)) {
            Some(lacking) => Err(Problem::unsupported(format!("the device lacks {lacking:?}"))),
            None => Ok(()),
        }
    }

    fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format) }
    }
}

/// Refuses a pipeline that needs more of something than the device has.
fn within(limit: u32, needed: u32, what: &str) -> Result<()> {
    if needed > limit {
        let reason = format!("it needs {needed} {what}, and the device has {limit}");
        return Err(Problem::unsupported(reason));
    }
    Ok(())
}

/// One more than the highest number, which is how many places it takes to hold them all.
fn span(numbers: impl Iterator<Item = u32>) -> u32 {
    numbers.max().map_or(0, |highest| highest.saturating_add(1))
}

fn text(name: std::result::Result<&std::ffi::CStr, impl Sized>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
