//! Runs glslang, DXC and naga, but only for source that they have not seen before.

mod cache;
mod dxc;
mod glslang;
mod job;
pub(crate) mod naga;
mod outside;
mod program;
mod workgroup_types;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
    time::Duration,
};

use shaderstat_common::system::digest::{digest, short};

use crate::{ContentHash, Options, Problem, Stage};
use cache::Cache;
pub(crate) use job::{ExtraFlags, Job};
pub(crate) use outside::Given;

const GLSL_NEEDS: &str = "GLSL needs the glslangValidator program";
const HLSL_NEEDS: &str = "HLSL needs the dxc or glslangValidator program";
const ADVICE: &str = "install it, on Debian or Ubuntu with `apt-get install glslang-tools`, or give its path in SHADERSTAT_GLSLANG";
const WITHOUT_DXC: &str = "HLSL is translated by glslang, which lacks much of Shader Model 6 and takes no `hlsl_version` or `dxc_flags`; install dxc, or give its path in SHADERSTAT_DXC";

/// A short limit is meant for shaders, and must not keep a translator from telling its version.
const TIME_TO_START: Duration = Duration::from_secs(5);

/// What a translator made of a shader. Both are worth keeping.
pub(crate) enum Output {
    Spirv(Vec<u8>),
    Refusal(String),
}

#[derive(Debug)]
pub(crate) struct Translator {
    pub options: Options,
    translations: Cache,
    /// What translators with no known identity have made.
    of_this_run: Cache,
    tool_versions: Cache,
    /// A translator is looked for when the first shader needs it. The error is a note for the user.
    glslang: OnceLock<Result<Tool, String>>,
    dxc: OnceLock<Result<Option<Tool>, String>>,
    validator: OnceLock<Result<Tool, String>>,
    naga_version: OnceLock<String>,
    /// A note for the user, once glslang has had HLSL that is better left to DXC.
    wants_dxc: OnceLock<String>,
}

/// An installed translator.
#[derive(Debug)]
struct Tool {
    path: PathBuf,
    version: Vec<u8>,
}

impl Translator {
    pub fn new(options: &Options) -> Self {
        Self {
            options: options.clone(),
            translations: Cache::new(options, "shaders"),
            of_this_run: Cache::temporary(),
            validator: OnceLock::new(),
            tool_versions: Cache::new(options, "tools"),
            glslang: OnceLock::new(),
            dxc: OnceLock::new(),
            naga_version: OnceLock::new(),
            wants_dxc: OnceLock::new(),
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = &String> {
        let glslang = self.glslang.get().and_then(|tool| tool.as_ref().err());
        let dxc = self.dxc.get().and_then(|tool| tool.as_ref().err());
        let validator = self.validator.get().and_then(|tool| tool.as_ref().err());
        [glslang, dxc, validator, self.wants_dxc.get(), self.translations.fault.get()]
            .into_iter()
            .flatten()
    }

    /// The version of each translator that a shader has needed so far, by its name.
    pub fn versions(&self) -> BTreeMap<String, String> {
        let version = |tool: Option<&Tool>| match tool {
            Some(tool) => {
                String::from_utf8_lossy(&tool.version).lines().next().unwrap_or("").to_owned()
            }
            None => "none".to_owned(),
        };
        let versions = [
            ("glslang", self.glslang.get().map(|tool| version(tool.as_ref().ok()))),
            ("DXC", self.dxc.get().map(|tool| version(tool.iter().flatten().next()))),
            ("naga", self.naga_version.get().cloned()),
        ];
        let outside = self.options.translator.iter().chain(&self.options.preprocessor);
        versions
            .into_iter()
            .chain(outside.map(|it| (&*it.name, it.launch.get().map(|it| it.version.clone()))))
            .filter_map(|(name, version)| Some((name.to_owned(), version?)))
            .collect()
    }

    pub fn glsl(&self, job: &Job) -> Result<Output, Problem> {
        self.by_glslang(job, GLSL_NEEDS)
    }

    pub fn hlsl(&self, job: &Job) -> Result<Output, Problem> {
        match self.dxc.get_or_init(|| self.find_dxc()) {
            Ok(Some(tool)) => self.once(job.key(&tool.version, &dxc::flags(job)), || {
                dxc::translate(job, &mut Command::new(&tool.path), self.options.time_limit)
            }),
            Ok(None) => {
                let output = match job.stage <= Stage::Compute {
                    true => self.by_glslang(job, HLSL_NEEDS),
                    false => Err(Problem::unsupported(format!(
                        "a {} shader in HLSL needs the dxc program",
                        job.stage
                    ))
                    .transient()),
                };
                if !matches!(output, Ok(Output::Spirv(_))) || !job.flags.dxc.is_empty() {
                    self.wants_dxc.get_or_init(|| WITHOUT_DXC.to_owned());
                }
                output
            }
            Err(_) => Err(Problem::unsupported(HLSL_NEEDS).transient()),
        }
    }

    pub fn wgsl(&self, job: &naga::Job) -> Result<Output, Problem> {
        self.naga_version.get_or_init(|| short(digest(naga::VERSION)));
        self.once(job.key(), || match self.options.helper.split_first() {
            Some((program, arguments)) => job.run_in(program, arguments, self.options.time_limit),
            None => job.run_here(),
        })
    }

    fn by_glslang(&self, job: &Job, if_missing: &str) -> Result<Output, Problem> {
        let tool = self.glslang.get_or_init(|| self.find_glslang());
        let tool = tool.as_ref().map_err(|_| Problem::unsupported(if_missing).transient())?;
        self.once(job.key(&tool.version, &glslang::flags(job)), || {
            glslang::translate(job, &mut Command::new(&tool.path), self.options.time_limit)
        })
    }

    fn once(
        &self,
        key: ContentHash,
        run: impl FnOnce() -> Result<Output, Problem>,
    ) -> Result<Output, Problem> {
        self.translations.get_or_make(key, || run().map(Output::into_bytes)).map(Output::from_bytes)
    }

    fn find_glslang(&self) -> Result<Tool, String> {
        let path = match &self.options.glslang {
            Some(program) => which::which(program),
            None => which::which("glslangValidator").or_else(|_| which::which("glslang")),
        };
        let path = path.map_err(|_| format!("{GLSL_NEEDS}, which was not found; {ADVICE}"))?;
        self.tool(&path)
            .map_err(|cause| format!("{GLSL_NEEDS}, but {} does not run: {cause}", path.display()))
    }

    /// Gives nothing if HLSL is left to glslang.
    fn find_dxc(&self) -> Result<Option<Tool>, String> {
        let path = match &self.options.dxc {
            Some(program) if program == Path::new("none") => None,
            Some(program) => Some(which::which(program).map_err(|_| {
                format!("SHADERSTAT_DXC names {}, which was not found", program.display())
            })?),
            None => which::which("dxc").ok(),
        };
        let tool = |path: PathBuf| {
            self.tool(&path).map_err(|cause| format!("{} does not run: {cause}", path.display()))
        };
        path.map(tool).transpose()
    }

    /// Asks once for the version of each installed file, so that a run with nothing new starts no process.
    fn tool(&self, path: &Path) -> Result<Tool, Problem> {
        let file = fs::metadata(path)?;
        let identity = format!("{:?} {} {:?}", path.canonicalize()?, file.len(), file.modified()?);
        let version =
            self.tool_versions.get_or_make(ContentHash::of(&[identity.as_bytes()]), || {
                let time = self.options.time_limit.max(TIME_TO_START);
                let finished = program::run(
                    "the translator",
                    Command::new(path).arg("--version"),
                    &[],
                    time,
                    |_| true,
                )?;
                match finished.status {
                    Ok(status) if !status.success() => Err(Problem::failed(status)),
                    _ => Ok(finished.stdout),
                }
            })?;
        Ok(Tool { path: path.to_owned(), version })
    }
}

/// SPIR-V starts with its magic number, which no text does.
impl Output {
    fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Spirv(spirv) => spirv,
            Self::Refusal(log) => log.into_bytes(),
        }
    }

    fn from_bytes(bytes: Vec<u8>) -> Self {
        if bytes.starts_with(&spirv::MAGIC_NUMBER.to_le_bytes()) {
            Self::Spirv(bytes)
        } else {
            Self::Refusal(String::from_utf8_lossy(&bytes).into_owned())
        }
    }
}
