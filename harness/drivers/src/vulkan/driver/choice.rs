//! Picks the device to compile for.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use ash::khr::{driver_properties, pipeline_executable_properties};
use ash::{Instance, vk};

use super::text;
use crate::vulkan::settings::Settings;

#[derive(Clone, Default)]
pub struct Description {
    pub name: String,
    /// The driver's name and version, such as `radv Mesa 25.0.7`.
    pub driver: String,
    pub properties: vk::PhysicalDeviceProperties,
    pub extensions: BTreeSet<String>,
}

impl Description {
    fn query(instance: &Instance, device: vk::PhysicalDevice) -> Result<Self> {
        let properties = unsafe { instance.get_physical_device_properties(device) };
        let extensions = unsafe { instance.enumerate_device_extension_properties(device) }?;
        let mut description = Self {
            name: text(properties.device_name_as_c_str()),
            driver: format!("driver {:#x}", properties.driver_version),
            properties,
            extensions: extensions
                .iter()
                .map(|extension| text(extension.extension_name_as_c_str()))
                .collect(),
        };
        if description.has(driver_properties::NAME) {
            let mut driver = vk::PhysicalDeviceDriverProperties::default();
            let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
            unsafe { instance.get_physical_device_properties2(device, &mut all) };
            let words = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()];
            description.driver = words.map(text).join(" ");
        }
        Ok(description)
    }

    pub fn has(&self, extension: &std::ffi::CStr) -> bool {
        self.extensions.contains(&*extension.to_string_lossy())
    }

    fn label(&self) -> String {
        format!("{} ({})", self.name, self.driver)
    }

    fn gives_statistics(&self) -> bool {
        self.has(pipeline_executable_properties::NAME)
            && self.properties.api_version >= vk::API_VERSION_1_1
    }
}

pub fn choose(
    instance: &Instance,
    settings: &Settings,
) -> Result<(vk::PhysicalDevice, Description)> {
    // The loader gives an error when no driver has a device.
    let devices = unsafe { instance.enumerate_physical_devices() }.unwrap_or_default();
    let mut descriptions = devices
        .iter()
        .map(|&device| Description::query(instance, device))
        .collect::<Result<Vec<_>>>()?;
    let index = pick(&descriptions, settings)?;
    Ok((devices[index], descriptions.swap_remove(index)))
}

/// Taking the first of several would measure a driver that the user may not have changed.
fn pick(devices: &[Description], settings: &Settings) -> Result<usize> {
    let is_wanted = |device: &Description| {
        device.gives_statistics()
            && settings.device.iter().all(|part| device.label().to_lowercase().contains(part))
    };
    let wanted: Vec<usize> = (0..devices.len()).filter(|&i| is_wanted(&devices[i])).collect();
    let is_like = |first: usize, other: usize| devices[first].label() == devices[other].label();
    let problem = match wanted[..] {
        [first, ..] if wanted.iter().all(|&other| is_like(first, other)) => return Ok(first),
        [_, ..] => "several Vulkan devices would do; choose one with --set device=PART_OF_ITS_NAME",
        [] if settings.device.is_some() => "no Vulkan device with statistics has that name",
        [] => "no Vulkan device gives statistics; RADV needs no GPU with --target radv:navi21",
    };
    let found = devices.iter().map(|device| match device.gives_statistics() {
        true => format!("\n  {}", device.label()),
        false => format!("\n  {}, which gives no statistics", device.label()),
    });
    bail!("{problem}{}", found.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picked(names: &[&str], setting: Option<(&str, &str)>) -> Result<usize> {
        let device = |name: &&str| {
            let mut device = Description { name: (*name).to_owned(), ..Description::default() };
            device.properties.api_version = vk::API_VERSION_1_3;
            if *name != "llvmpipe" {
                device.extensions.insert("VK_KHR_pipeline_executable_properties".to_owned());
            }
            device
        };
        let given = Vec::from_iter(setting.map(|(key, value)| (key.to_owned(), value.to_owned())));
        pick(&Vec::from_iter(names.iter().map(device)), &Settings::parse(&given)?)
    }

    #[test]
    fn the_only_device_that_fits_is_picked() {
        let laptop = ["llvmpipe", "Intel Xe", "RADV NAVI21"];
        assert_eq!(picked(&laptop[..2], None).unwrap(), 1);
        assert_eq!(picked(&laptop, Some(("device", "INTEL"))).unwrap(), 1);
        assert_eq!(picked(&["Intel Xe", "Intel Xe"], None).unwrap(), 0);
    }

    #[test]
    fn a_choice_is_never_guessed() {
        let laptop = ["llvmpipe", "Intel Xe", "RADV NAVI21"];
        for (devices, setting, expected) in [
            (&laptop[..], None, "several Vulkan devices"),
            (&laptop[..], Some(("device", "llvmpipe")), "has that name"),
            (&laptop[..1], None, "llvmpipe (), which gives no statistics"),
        ] {
            let error = picked(devices, setting).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
    }
}
