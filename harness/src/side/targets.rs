//! The names that `--target` takes beside those of a compiler: Mesa's drivers, and sets of targets.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::config::Config;
use super::definition::Definition;
use super::driver::{Driver, DriverTarget};

impl Config {
    /// The `driver` table of each preset: the built-in ones, and the user's over them.
    pub fn presets(&self) -> BTreeMap<&str, &Driver> {
        let all = self.built_in.compilers.iter().chain(&self.own.compilers);
        all.filter_map(|(name, table)| Some((name.as_str(), table.driver.as_ref()?))).collect()
    }

    /// What `DRIVER:GPU` stands for. Any other target is a model, which its compiler knows.
    pub(super) fn driver_target(&self, target: &str) -> Result<Option<(Definition, DriverTarget)>> {
        let Some((name, gpu)) = target.split_once(':') else { return Ok(None) };
        let presets = self.presets();
        let Some((&preset, &driver)) =
            presets.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
        else {
            bail!(
                "unknown driver `{name}`; the drivers are: {}",
                Vec::from_iter(presets.into_keys()).join(", ")
            );
        };
        let definition = match self.own.compilers.get(preset) {
            Some(own) if own.driver.is_some() => self.compiler(preset)?,
            _ => self.built_in.compilers[preset].check(&self.here)?,
        };
        let target =
            DriverTarget { preset: preset.into(), gpu: gpu.to_lowercase(), driver: driver.clone() };
        target.check_gpu()?;
        Ok(Some((definition, target)))
    }

    /// Replaces each name of a set with its targets. A target that two sets share is kept once.
    pub fn expand_sets(&self, given: &[String]) -> Result<Vec<String>> {
        let sets = self.built_in.targets.iter().chain(&self.own.targets).collect();
        let mut targets = Vec::new();
        for (index, name) in given.iter().enumerate() {
            ensure!(!given[..index].contains(name), "--target {name} is given twice");
            expand(name, &sets, &mut Vec::new(), &mut targets)?;
        }
        Ok(targets)
    }
}

/// `open` holds the sets that are being expanded. Inside itself, a set's name is a plain target.
fn expand<'a>(
    name: &'a String,
    sets: &BTreeMap<&'a String, &'a Vec<String>>,
    open: &mut Vec<&'a String>,
    targets: &mut Vec<String>,
) -> Result<()> {
    match sets.get(name).filter(|_| !open.contains(&name)) {
        Some(members) => {
            ensure!(!members.is_empty(), "the set of targets `{name}` is empty");
            open.push(name);
            members.iter().try_for_each(|member| expand(member, sets, open, targets))?;
            open.pop();
        }
        None if targets.contains(name) => {}
        None => targets.push(name.clone()),
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_preset_is_sound_and_mesa_ci_names_25_of_their_gpus() {
        let config = Config::find().unwrap();
        for table in config.built_in.compilers.values() {
            table.check(&config.here).unwrap();
        }
        let targets = config.expand_sets(&["mesa-ci".into(), "v3d:default".into()]).unwrap();
        assert_eq!(targets.len(), 25);
        for name in targets {
            let (_, target) = config.driver_target(&name).unwrap().unwrap();
            assert!(target.gpu == "default" || target.driver.gpus.contains(&target.gpu), "{name}");
        }
    }
}
