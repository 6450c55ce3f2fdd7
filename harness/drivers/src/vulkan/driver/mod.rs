//! Calls a Vulkan driver, through the loader that is installed.
//!
//! The calls are unsafe because a driver trusts its caller. Every pointer that is passed here is
//! a borrow that outlives the call, and every handle is alive. Nothing can vouch for a user's
//! shader, which is why this code runs in a worker process of its own.
#![expect(unsafe_code, reason = "Vulkan is a C interface")]

mod choice;
mod create;
mod executables;
mod features;
mod graphics;
mod objects;
mod pipeline;
mod properties;
mod ray_tracing;
mod render_pass;
mod replay;

use std::ffi::{CStr, CString};
use std::rc::Rc;

use anyhow::{Context, Result};
use ash::{Entry, Instance, khr, vk};

pub use choice::Description;
pub use executables::Executable;
pub use replay::Replayed;

use super::abilities::Abilities;
use super::application::Application;
use super::settings::Settings;
use features::Features;
use properties::Properties;

/// With it, even an application of Vulkan 1.0 can ask for features and properties.
const INSTANCE_EXTENSION: &CStr = khr::get_physical_device_properties2::NAME;

/// A device that is open for one application.
pub struct Driver {
    pub description: Description,
    pub abilities: Abilities,
    properties: Properties,
    /// Dropping it would unload the loader.
    _entry: Entry,
    instance: Instance,
    physical: vk::PhysicalDevice,
    device: Rc<ash::Device>,
    executables: khr::pipeline_executable_properties::Device,
    maintenance3: khr::maintenance3::Device,
    ray_tracing: khr::ray_tracing_pipeline::Device,
    render_pass2: khr::create_renderpass2::Device,
    ycbcr: khr::sampler_ycbcr_conversion::Device,
    kept: Option<replay::Kept>,
}

impl Driver {
    pub fn open(settings: &Settings, application: &Application) -> Result<Self> {
        let entry = unsafe { Entry::load() }
            .context("cannot load Vulkan; on Debian, install libvulkan1 and mesa-vulkan-drivers")?;
        let instance = create_instance(&entry, application)?;
        let (physical, description) = choice::choose(&instance, settings)?;

        let mut features = Features::choose(&instance, physical, &description, application);
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let extensions = features.extensions().map(CString::new).collect::<Result<Vec<_>, _>>()?;
        let extensions: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo { p_next: features.chain().cast(), ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        let device = unsafe { instance.create_device(physical, &info, None) }
            .with_context(|| format!("cannot open {}", description.name))?;
        let properties = Properties::query(&instance, physical, &description);
        features.abilities.enabled.extend(&properties.names);
        Ok(Self {
            executables: khr::pipeline_executable_properties::Device::new(&instance, &device),
            maintenance3: khr::maintenance3::Device::new(&instance, &device),
            ray_tracing: khr::ray_tracing_pipeline::Device::new(&instance, &device),
            render_pass2: khr::create_renderpass2::Device::new(&instance, &device),
            ycbcr: khr::sampler_ycbcr_conversion::Device::new(&instance, &device),
            description,
            abilities: features.abilities,
            properties,
            _entry: entry,
            instance,
            physical,
            device: Rc::new(device),
            kept: None,
        })
    }

    fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format) }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        self.kept = None;
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

fn create_instance(entry: &Entry, application: &Application) -> Result<Instance> {
    let names = &application.names;
    // A driver reads a name only as far as its first NUL.
    let [name, engine] = [&names.application_name, &names.engine_name]
        .map(|name| CString::new(name.as_ref()?.split('\0').next()?).ok());
    let [p_application_name, p_engine_name] =
        [&name, &engine].map(|name| name.as_deref().map_or(std::ptr::null(), CStr::as_ptr));
    let application =
        vk::ApplicationInfo { p_application_name, p_engine_name, ..Default::default() }
            .application_version(names.application_version)
            .engine_version(names.engine_version)
            .api_version(application.api_version.unwrap_or(vk::make_api_version(0, 1, 4, 0)));
    let extensions = [INSTANCE_EXTENSION.as_ptr()];
    let info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_extension_names(&extensions);
    unsafe { entry.create_instance(&info, None) }
        .context("no Vulkan driver starts; on Debian, install mesa-vulkan-drivers")
}

/// One more than the highest number, which is how many places it takes to hold them all.
fn span(numbers: impl Iterator<Item = u32>) -> u32 {
    numbers.max().map_or(0, |highest| highest.saturating_add(1))
}

fn text(name: std::result::Result<&std::ffi::CStr, impl Sized>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
