//! One of Mesa's drivers on one GPU, as `--target DRIVER:GPU` names it: the environment that
//! chooses them, and the check that they are the ones that answered.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex_lite::Regex;
use serde::Deserialize;
use shaderstat_common::protocol::{Greeting, ListingPatterns, Missing, Refusal};

use super::environment::{self, Variables};
use crate::backend::Program;
use crate::backend::worker::{DoesNotStart, WorkerBackend};
use shaderstat_drivers::mesa::SHIM_SUFFIX;

/// The GPU that a shim pretends to be unless it is told otherwise.
pub const DEFAULT_GPU: &str = "default";
/// The GPU that is in this machine.
const REAL_GPU: &str = "device";

/// The `driver` table of a definition. `docs/configuration.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub struct Driver {
    pub name: String,
    pub package: Option<String>,
    pub known_fault: Option<String>,
    pub meson: BTreeMap<String, String>,
    pub library: Option<String>,
    pub runs_on: Option<String>,
    pub shim: String,
    pub shim_env: BTreeMap<String, String>,
    pub without_shim: BTreeMap<String, String>,
    pub gpu_variable: Option<String>,
    pub default_gpu: Option<String>,
    pub gpus: Vec<String>,
    pub only_listed: bool,
    pub unlisted: Option<Unlisted>,
    pub other_ids: BTreeMap<String, String>,
    pub without_statistics: Vec<String>,
    pub device: String,
    pub device_names: BTreeMap<String, String>,
    pub disassembly: BTreeMap<String, String>,
    pub listing: Option<ListingPatterns>,
    pub hash_metric: Option<String>,
}

/// The GPUs outside a preset's list that its driver can confirm.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unlisted {
    /// A regular expression for their names.
    gpu: String,
    /// What the device's name must hold, with `$1` for a group of that expression.
    device: String,
}

#[derive(Clone)]
pub struct DriverTarget {
    /// The part of the target before the colon.
    pub preset: String,
    pub gpu: String,
    pub driver: Driver,
}

impl DriverTarget {
    pub fn name(&self) -> String {
        format!("{}:{}", self.preset, self.gpu)
    }

    pub fn is_real_gpu(&self) -> bool {
        self.gpu == REAL_GPU
    }

    pub fn gives_statistics(&self) -> bool {
        !self.driver.without_statistics.contains(&self.gpu)
    }

    /// Refuses a GPU that the shim would take although it does not exist.
    pub fn check_gpu(&self) -> Result<()> {
        let is_free =
            self.driver.gpu_variable.is_some() && !self.driver.only_listed && !self.gpu.is_empty();
        ensure!(self.is_listed() || is_free || self.confirmation()?.is_some(), self.unknown_gpu());
        Ok(())
    }

    /// The text by which a device's name confirms this GPU, if it is an unlisted one that has any.
    fn confirmation(&self) -> Result<Option<String>> {
        let Some(Unlisted { gpu, device }) = &self.driver.unlisted else { return Ok(None) };
        let pattern = Regex::new(gpu)
            .with_context(|| format!("`unlisted.gpu` of {} is no pattern", self.preset))?;
        let fits = !self.is_listed() && pattern.is_match(&self.gpu);
        Ok(fits.then(|| pattern.replace(&self.gpu, device.as_str()).into_owned()))
    }

    /// Starts a worker in the first environment in which the right GPU answers. Gives it with
    /// the name of that GPU, less whatever depends on the machine.
    pub fn start(
        &self,
        program: &Program,
        start: impl Fn(Program) -> Result<WorkerBackend>,
    ) -> Result<(WorkerBackend, String)> {
        let attempt = |variables| {
            let worker = start(Program { variables, ..program.clone() })?;
            let device = self.identify(&worker.greeting)?;
            anyhow::Ok((worker, device))
        };
        let base = &program.variables;
        let mut environments = vec![self.with_shim(base, &self.gpu)];
        environments
            .extend(self.driver.other_ids.get(&self.gpu).map(|id| self.with_shim(base, id)));
        environments.extend(self.without_shim(base));
        if self.is_real_gpu() {
            // Only this makes Mesa's loader choose zink over the GPU's own driver.
            let chosen = self.driver.shim_env.iter().filter(|_| self.driver.runs_on.is_some());
            let chosen = chosen.map(|(name, value)| (name.into(), value.into()));
            environments = vec![base.clone().into_iter().chain(chosen).collect()];
        }
        let mut causes = Vec::new();
        for variables in environments {
            match attempt(variables) {
                // No other environment would mend a mistake in the settings.
                Err(error)
                    if matches!(error.downcast_ref(), Some(Refusal { missing: None, .. })) =>
                {
                    return Err(error);
                }
                Err(error) => causes.push(error),
                started => return started,
            }
        }
        let has_crashed =
            !self.is_real_gpu() && causes.iter().any(anyhow::Error::is::<DoesNotStart>);
        let own = environment::without_choice_of_gpu(base).remove(OsStr::new("LD_PRELOAD"));
        causes.extend(own.filter(|_| has_crashed).map(|own| {
            anyhow!("LD_PRELOAD={} was added to the shim, and may be the cause", own.display())
        }));
        let default = Program { variables: self.with_shim(base, DEFAULT_GPU), ..program.clone() };
        Err(self.explain(causes, || start(default).is_ok()))
    }

    fn is_listed(&self) -> bool {
        [DEFAULT_GPU, REAL_GPU].contains(&&*self.gpu) || self.driver.gpus.contains(&self.gpu)
    }

    fn unknown_gpu(&self) -> String {
        let gpus =
            [DEFAULT_GPU, REAL_GPU].into_iter().chain(self.driver.gpus.iter().map(String::as_str));
        format!(
            "{} has no GPU `{}`; its GPUs are: {}",
            self.preset,
            self.gpu,
            Vec::from_iter(gpus).join(", ")
        )
    }

    fn with_shim(&self, base: &Variables, gpu: &str) -> Variables {
        let Driver { shim, shim_env, gpu_variable, default_gpu, .. } = &self.driver;
        let mut variables = environment::without_choice_of_gpu(base);
        environment::add_to_list(
            &mut variables,
            "LD_PRELOAD",
            ':',
            &format!("lib{shim}{SHIM_SUFFIX}"),
        );
        variables.extend(shim_env.iter().map(|(name, value)| (name.into(), value.into())));
        let gpu = if gpu == DEFAULT_GPU { default_gpu.as_deref() } else { Some(gpu) };
        variables
            .extend(gpu_variable.as_ref().zip(gpu).map(|(name, gpu)| (name.into(), gpu.into())));
        variables
    }

    fn without_shim(&self, base: &Variables) -> Option<Variables> {
        let (mut variables, added) =
            (environment::without_choice_of_gpu(base), &self.driver.without_shim);
        let gpu = if self.gpu == DEFAULT_GPU { self.driver.gpus.first()? } else { &self.gpu };
        variables.extend(
            added.iter().map(|(name, value)| (name.into(), value.replace("{gpu}", gpu).into())),
        );
        (!added.is_empty()).then_some(variables)
    }

    /// Fails unless the driver and the GPU are the ones that were asked for.
    fn identify(&self, greeting: &Greeting) -> Result<String> {
        let Driver { name, device, device_names, .. } = &self.driver;
        let [version, full_name] =
            [&greeting.version, &greeting.device].map(|text| text.as_deref().unwrap_or_default());
        let answered = format!("{} ({version}) answered instead", full_name.trim());
        ensure!(version.to_lowercase().starts_with(&format!("{} ", name.to_lowercase())), answered);
        let pattern = Regex::new(device)
            .with_context(|| format!("`device` of {} is no pattern", self.preset))?;
        let is_named = ![DEFAULT_GPU, REAL_GPU].contains(&&*self.gpu);
        let Some(found) = pattern.captures(full_name) else {
            return if is_named { bail!(answered) } else { Ok(full_name.trim().to_owned()) };
        };
        if let Some(confirmation) = self.confirmation()? {
            ensure!(full_name.contains(&confirmation), answered);
            return Ok(found[0].trim().to_owned());
        }
        let expected = device_names.get(&self.gpu).unwrap_or(&self.gpu);
        match found.get(1) {
            Some(gpu) if is_named && !gpu.as_str().eq_ignore_ascii_case(expected) => {
                bail!(answered)
            }
            // The driver does not name its GPU, which is then known only by what the shim was told.
            None if is_named => Ok(format!("{} {expected}", found[0].trim())),
            _ => Ok(found[0].trim().to_owned()),
        }
    }

    /// Tells apart a missing shim, a missing driver and a GPU that they do not have.
    fn explain(
        &self,
        mut causes: Vec<anyhow::Error>,
        starts_on_default: impl FnOnce() -> bool,
    ) -> anyhow::Error {
        let (target, Driver { shim, package, known_fault, .. }) = (self.name(), &self.driver);
        let is_shim = |cause: &mut anyhow::Error| {
            matches!(cause.downcast_ref(), Some(Refusal { missing: Some(Missing::Shim), .. }))
        };
        let lacks_shim = causes.extract_if(.., is_shim).count() > 0;
        let mut has_crashed = !lacks_shim && causes.iter().any(anyhow::Error::is::<DoesNotStart>);
        let causes = causes.iter().map(|cause| format!("\n{cause:#}")).collect::<String>();
        let has_driver = !lacks_shim && self.gpu != REAL_GPU && starts_on_default();
        // A shim aborts on a GPU that it does not know.
        has_crashed &= !has_driver;
        let message = if has_crashed {
            let fault = known_fault.as_ref().map(|fault| format!(". {fault}"));
            format!("{target} crashes or hangs as it starts{}", fault.unwrap_or_default())
        } else if self.is_real_gpu() {
            format!("{target} finds no such GPU in this machine")
        } else if !self.is_listed() && (lacks_shim || has_driver) {
            return anyhow::Error::msg(self.unknown_gpu());
        } else if lacks_shim {
            format!(
                "{target} needs lib{shim}{SHIM_SUFFIX}, which is not installed. Install mesa-drm-shim if \
                 your distribution has it there, or run shaderstat in a Mesa checkout, which builds it"
            )
        } else if has_driver {
            format!("this Mesa does not give {target}")
        } else if let Some(fault) = known_fault {
            format!("{target} does not start, or is not installed. {fault}")
        } else {
            let install = package.as_ref().map(|name| format!(", or on Debian install {name}"));
            format!(
                "{target} needs the {} driver: build Mesa with it{}",
                self.preset,
                install.unwrap_or_default()
            )
        };
        DoesNotStart { message: message + &causes, is_missing: !has_crashed }.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn driver_target(name: &str) -> DriverTarget {
        super::super::Config::find().unwrap().driver_target(name).unwrap().unwrap().1
    }

    fn identified(target: &str, version: &str, device: &str) -> Option<String> {
        let greeting = Greeting {
            version: Some(version.into()),
            device: Some(device.into()),
            ..Greeting::default()
        };
        driver_target(target).identify(&greeting).ok()
    }

    #[test]
    fn a_gpu_s_name_leaves_out_the_host() {
        for host in ["AMD EPYC 7B13", "AMD Ryzen 9 7950X 16-Core Processor"] {
            let device = format!("{host} (RADV RAPHAEL_MENDOCINO)");
            let name = identified("radv:raphael_mendocino", "radv Mesa 26.1.6", &device);
            assert_eq!(name.as_deref(), Some("RADV RAPHAEL_MENDOCINO"));
        }
    }

    #[test]
    fn v3d_is_the_same_gpu_whichever_its_shim_prefers() {
        let variables = driver_target("v3d:default").with_shim(&Variables::new(), DEFAULT_GPU);
        assert_eq!(variables[OsStr::new("V3D_GPU_ID")], "42");
    }

    #[test]
    fn a_driver_with_a_known_fault_is_not_said_to_be_missing() {
        let why = |target| driver_target(target).explain(Vec::new(), || false).to_string();
        assert!(why("v3d:default").contains("needs the v3d driver"));
        assert!(why("v3dv:default").contains("its shim has only a render node"));
    }

    #[test]
    fn another_gpu_or_driver_is_refused() {
        for (target, version, device, is_accepted) in [
            ("radv:navi31", "radv Mesa 26.2.0", "AMD Radeon Graphics (RADV RENOIR)", false),
            ("radv:raven", "radv Mesa 26.1.6", "AMD Radeon Graphics (RADV RAVEN2)", false),
            ("radv:default", "llvmpipe Mesa 26.1.6", "llvmpipe (LLVM 19.1.7, 256 bits)", false),
            ("nouveau:162", "zink Mesa 26.1.6", "zink Vulkan 1.4(NV162)", false),
            ("r300:0x5460", "r300 Mesa 26.1.6", "ATI RV370", true),
            ("r300:0x5460", "r300 Mesa 26.1.6", "ATI RV515", false),
            ("iris:skl", "iris Mesa 26.1.6", "Mesa Intel(R) HD Graphics 530 (SKL GT2)", true),
            ("v3d:42", "v3d Mesa 26.1.6", "V3D 4.2.14.0", true),
            ("v3d:71", "v3d Mesa 26.1.6", "V3D 4.2.14.0", false),
            ("panfrost:c800:4", "panfrost Mesa 26.1.6", "Mali-G720 (Panfrost)", true),
            ("etnaviv:7000:6204:70003:11", "etnaviv Mesa 26.3.0", "Vivante GC7000 rev 6204", true),
            ("etnaviv:7000:6204:70003:11", "etnaviv Mesa 26.1.6", "Vivante GC2000 rev 5108", false),
            (
                "pvr:4.40.2.51",
                "Imagination open-source Mesa driver Mesa 26.1.6",
                "PowerVR B-Series BXS-4-64",
                false,
            ),
        ] {
            assert_eq!(
                identified(target, version, device).is_some(),
                is_accepted,
                "{target} as {device}"
            );
        }
    }
}
