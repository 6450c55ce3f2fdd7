//! The names that `--target` takes beside those of a compiler: Mesa's drivers, and sets of targets.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};

use super::config::{self, Tables};
use super::definition::Definition;
use super::driver::DriverTarget;

fn built_in() -> Tables {
    toml::from_str(include_str!("drivers.toml")).expect("the built-in presets are valid")
}

/// The definitions that have a `driver` table: the built-in ones, and the user's over them.
pub fn presets() -> Result<BTreeMap<String, Definition>> {
    let mut presets = built_in().compilers;
    presets.extend(config::drivers()?);
    Ok(presets)
}

/// What `DRIVER:GPU` stands for.
pub fn driver_target(target: &str) -> Result<(Definition, DriverTarget)> {
    let (name, gpu) = target.split_once(':').unwrap_or((target, ""));
    let mut presets = presets()?;
    let Some(preset) = presets.keys().find(|known| known.eq_ignore_ascii_case(name)).cloned()
    else {
        bail!(
            "unknown driver `{name}`; the drivers are: {}",
            Vec::from_iter(presets.into_keys()).join(", ")
        );
    };
    let definition = presets.remove(&preset).expect("it was just found");
    let driver = definition.driver.clone().expect("a preset has a driver");
    let target = DriverTarget { preset, gpu: gpu.to_lowercase(), driver, prefers_no_shim: false };
    target.check_gpu()?;
    Ok((definition, target))
}

/// Replaces each name of a set with its targets. A target that two sets share is kept once.
pub fn expand_sets(given: &[String]) -> Result<Vec<String>> {
    let mut sets = built_in().targets;
    sets.extend(config::target_sets()?);
    let mut targets = Vec::new();
    for (index, name) in given.iter().enumerate() {
        ensure!(!given[..index].contains(name), "--target {name} is given twice");
        expand(name, &sets, &mut Vec::new(), &mut targets)?;
    }
    Ok(targets)
}

/// `open` holds the sets that are being expanded. Inside itself, a set's name is a plain target.
fn expand<'a>(
    name: &'a String,
    sets: &'a BTreeMap<String, Vec<String>>,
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
        for definition in built_in().compilers.values() {
            definition.check().unwrap();
        }
        let targets = expand_sets(&["mesa-ci".into(), "v3d:default".into()]).unwrap();
        assert_eq!(targets.len(), 25);
        for name in targets {
            let (_, target) = driver_target(&name).unwrap();
            assert!(target.gpu == "default" || target.driver.gpus.contains(&target.gpu), "{name}");
        }
    }
}
