//! Runs glslang and naga, but only for source that they have not seen before.

pub(crate) mod glslang;
pub(crate) mod naga;
mod program;

use std::{
    collections::HashMap,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use shaderstat_common::system::{create_ignored_folder, store::Store};

use crate::{ContentHash, Options, Problem};

const MISSING: &str = "GLSL needs the glslangValidator program";
const ADVICE: &str = "install it, on Debian or Ubuntu with `apt-get install glslang-tools`, or give its path in SHADERSTAT_GLSLANG";

/// What a translator made of a shader. Both are worth keeping.
pub(crate) enum Output {
    Spirv(Vec<u8>),
    Refusal(String),
}

#[derive(Debug)]
pub(crate) struct Translator {
    helper: Vec<OsString>,
    cache_folder: Option<PathBuf>,
    /// By [`Cached`]. Each is opened when the first shader needs it.
    stores: [OnceLock<Store>; 2],
    program: Option<PathBuf>,
    /// Looked for when the first GLSL shader is loaded. The error is a note for the user.
    tool: OnceLock<Result<Tool, String>>,
    cache_fault: OnceLock<String>,
    /// A lock for each job under way, so that identical jobs wait for the cache.
    running: Mutex<HashMap<ContentHash, Arc<Mutex<()>>>>,
}

/// What is kept between runs.
#[derive(Clone, Copy)]
enum Cached {
    Translation,
    ToolVersion,
}

#[derive(Debug)]
struct Tool {
    path: PathBuf,
    version: Vec<u8>,
}

impl Translator {
    pub fn new(options: &Options) -> Self {
        let cache_folder = options.cache_folder.as_ref().filter(|_| options.cache_translations);
        Self {
            cache_folder: cache_folder.map(|folder| folder.join("translations-v1")),
            stores: Default::default(),
            program: options.glslang.clone(),
            helper: options.helper.clone(),
            tool: OnceLock::new(),
            cache_fault: OnceLock::new(),
            running: Mutex::default(),
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = &String> {
        self.tool
            .get()
            .and_then(|tool| tool.as_ref().err())
            .into_iter()
            .chain(self.cache_fault.get())
    }

    pub fn glsl(&self, job: &glslang::Job) -> Result<Output, Problem> {
        let tool = self.tool().map_err(|_| Problem::unsupported(MISSING).transient())?;
        self.once(job.key(&tool.version), || job.run(&tool.path))
    }

    pub fn wgsl(&self, job: &naga::Job) -> Result<Output, Problem> {
        self.once(job.key(), || match self.helper.split_first() {
            Some((program, arguments)) => job.run_in(program, arguments),
            None => job.run_here(),
        })
    }

    /// A crash or a time-out may be the machine's fault, so it is not kept.
    fn once(
        &self,
        key: ContentHash,
        run: impl FnOnce() -> Result<Output, Problem>,
    ) -> Result<Output, Problem> {
        let running = || self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = running().entry(key).or_default().clone();
        let _turn = lock.lock();
        let bytes = self.cached(Cached::Translation, key, || run().map(Output::into_bytes));
        running().remove(&key);
        bytes.map(Output::from_bytes).map_err(Problem::transient)
    }

    fn tool(&self) -> Result<&Tool, &str> {
        let find = || {
            let path = match &self.program {
                Some(program) => which::which(program),
                None => which::which("glslangValidator").or_else(|_| which::which("glslang")),
            };
            let path = path.map_err(|_| format!("{MISSING}, which was not found; {ADVICE}"))?;
            let version = self.version(&path).map_err(|cause| {
                format!("{MISSING}, but {} does not run: {cause}", path.display())
            })?;
            Ok(Tool { path, version })
        };
        self.tool.get_or_init(find).as_ref().map_err(String::as_str)
    }

    /// Asks once for each installed file, so that a run with nothing new starts no process.
    fn version(&self, path: &Path) -> io::Result<Vec<u8>> {
        let file = fs::metadata(path)?;
        let identity = format!("{:?} {} {:?}", path.canonicalize()?, file.len(), file.modified()?);
        self.cached(Cached::ToolVersion, ContentHash::of(&[identity.as_bytes()]), || {
            glslang::version(path)
        })
    }

    fn cached<E>(
        &self,
        what: Cached,
        key: ContentHash,
        make: impl FnOnce() -> Result<Vec<u8>, E>,
    ) -> Result<Vec<u8>, E> {
        let Some(folder) = &self.cache_folder else {
            return make();
        };
        let cache = self.stores[what as usize].get_or_init(|| {
            // If this fails then so does the first write, which reports it.
            _ = create_ignored_folder(folder);
            Store::open(folder.join(["shaders", "tools"][what as usize]))
        });
        if let Some(value) = cache.get(key.0).next() {
            return Ok(value);
        }
        let value = make()?;
        if let Err(cause) = cache.put(key.0, &value) {
            self.cache_fault.get_or_init(|| {
                format!("translations cannot be kept in {}: {cause}", folder.display())
            });
        }
        Ok(value)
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
