//! The options of `compiler=vulkan`.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

#[derive(Debug, PartialEq, Eq)]
pub struct Settings {
    /// Part of the name of the device or its driver.
    pub device: Option<String>,
    pub robustness: bool,
    pub match_workgroup_size: bool,
    /// Replay the pipelines of fossils, and not their stages one by one.
    pub whole_pipelines: bool,
}

impl Settings {
    /// Of two with one key, the later wins.
    pub fn parse(given: &[(String, String)]) -> Result<Self> {
        let mut settings = Self {
            device: None,
            robustness: false,
            match_workgroup_size: true,
            whole_pipelines: false,
        };
        for (key, value) in given {
            match key.as_str() {
                "device" => settings.device = Some(word(key, value)?),
                "robustness" => settings.robustness = switch(key, value)?,
                "match-workgroup-size" => settings.match_workgroup_size = switch(key, value)?,
                "pipelines" => match word(key, value)?.as_str() {
                    way @ ("whole" | "stages") => settings.whole_pipelines = way == "whole",
                    _ => bail!("`{key}` is whole or stages, not `{value}`"),
                },
                _ => bail!(
                    "unknown option `{key}`; the options of compiler=vulkan are: device, \
                     robustness, match-workgroup-size, pipelines"
                ),
            }
        }
        Ok(settings)
    }

    /// The value of each option that is not a way to choose the device.
    pub fn values(&self) -> BTreeMap<String, String> {
        let word = |is_on| if is_on { "on" } else { "off" }.to_owned();
        let mut values = BTreeMap::from([
            ("robustness".to_owned(), word(self.robustness)),
            ("match-workgroup-size".to_owned(), word(self.match_workgroup_size)),
        ]);
        values.extend(self.whole_pipelines.then(|| ("pipelines".to_owned(), "whole".to_owned())));
        values
    }
}

fn word(key: &str, value: &str) -> Result<String> {
    ensure!(!value.is_empty(), "`{key}` needs a value");
    Ok(value.to_lowercase())
}

fn switch(key: &str, value: &str) -> Result<bool> {
    match value.to_lowercase().as_str() {
        "on" => Ok(true),
        "off" => Ok(false),
        _ => bail!("`{key}` is on or off, not `{value}`"),
    }
}
