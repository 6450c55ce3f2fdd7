//! Runs `spirv-opt` and `spirv-val`, within the time that is left.

use std::process::Command;

use anyhow::{Context, Result, bail};
use shaderstat_common::system::process::{Bytes, Limits, Process};
use shaderstat_common::text::excerpt;

use crate::tasks::reduce::Deadline;

/// The most lenient rules for the layout of buffers that a device may offer.
pub const ANY_LAYOUT: &str = "--scalar-block-layout";

/// The strictest first. A module for OpenGL keeps only the rules of SPIR-V itself.
const ENVIRONMENTS: [&str; 2] = ["vulkan1.3", "spv1.6"];
const MEMORY: Bytes = Bytes(2 << 30);

pub struct Tools<'a> {
    /// Whose rules every candidate must keep.
    environment: &'static str,
    deadline: &'a Deadline,
}

pub fn check_installed() -> Result<()> {
    for program in ["spirv-reduce", "spirv-opt", "spirv-val"] {
        let found = which::which(program).ok();
        found.with_context(|| {
            format!("reducing SPIR-V needs {program}, from the package spirv-tools")
        })?;
    }
    Ok(())
}

impl<'a> Tools<'a> {
    /// Holds candidates to the strictest rules that the original keeps.
    pub fn for_module(original: &[u8], deadline: &'a Deadline) -> Result<Self> {
        let mut why = String::new();
        for environment in ENVIRONMENTS {
            let tools = Self { environment, deadline };
            match tools.validate(original)? {
                Err(error) if !deadline.has_passed() => why = error,
                _ => return Ok(tools),
            }
        }
        bail!("only a valid module can be reduced, and spirv-val says: {why}")
    }

    pub fn is_valid(&self, module: &[u8]) -> Result<bool> {
        Ok(self.validate(module)?.is_ok())
    }

    /// Gives nothing if the module is not valid.
    pub fn optimise(&self, module: &[u8], passes: &[&str]) -> Result<Option<Vec<u8>>> {
        Ok(self.run(Command::new("spirv-opt").args(passes).args(["-o", "-"]), module)?.ok())
    }

    fn validate(&self, module: &[u8]) -> Result<Result<Vec<u8>, String>> {
        self.run(Command::new("spirv-val").args(["--target-env", self.environment]), module)
    }

    /// The program's output, or why it failed.
    fn run(&self, command: &mut Command, module: &[u8]) -> Result<Result<Vec<u8>, String>> {
        if self.deadline.has_passed() {
            return Ok(Err("there is no more time".into()));
        }
        let limits = Limits { time: self.deadline.remaining(), memory: MEMORY };
        let finished =
            Process::spawn(command.args([ANY_LAYOUT, "-"]))?.finish(module, limits, |_| false);
        Ok(match finished.status {
            Ok(status) if status.success() => Ok(finished.stdout),
            Ok(_) => Err(excerpt(String::from_utf8_lossy(&finished.stderr).trim())),
            Err(fault) => Err(fault.to_string()),
        })
    }
}
