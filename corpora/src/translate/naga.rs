//! WGSL through the naga library, in this process or in a helper.

use std::{
    error::Error,
    ffi::OsString,
    io::{self, Read, Write},
    iter,
    panic::{self, AssertUnwindSafe},
    process::Command,
    thread,
    time::Duration,
};

use naga::{
    ImageClass, TypeInner,
    back::{pipeline_constants::process_overrides, spv},
    proc::{BoundsCheckPolicies, BoundsCheckPolicy},
    valid::{Capabilities, ValidationFlags, Validator},
};
use serde::{Deserialize, Serialize};

use super::{Output, program::run, workgroup_types};
use crate::{ContentHash, Problem};

/// naga recurses once for each operator of an expression and each `else if`.
const STACK_BYTES: usize = 256 << 20;

/// All that decides naga's output: the manifest pins its version, and these files hold the rest.
pub(super) const VERSION: [&str; 3] =
    [include_str!("../../Cargo.toml"), include_str!("naga.rs"), include_str!("workgroup_types.rs")];

#[derive(Serialize, Deserialize)]
pub(crate) struct Job {
    pub source: String,
    pub entry: String,
}

/// Why naga refuses a shader. It names no file, so that copies of the shader share it.
#[derive(Serialize, Deserialize)]
struct Refusal {
    is_valid_wgsl: bool,
    line: Option<u32>,
    message: String,
}

/// Translates the WGSL shader that another process sends. See [`Options::helper`](crate::Options::helper).
pub fn serve_translation(mut input: impl Read, mut output: impl Write) -> io::Result<()> {
    let mut request = Vec::new();
    input.read_to_end(&mut request)?;
    let job: Job = serde_json::from_slice(&request)?;
    output.write_all(&job.run_here().map_err(io::Error::other)?.into_bytes())?;
    output.flush()
}

impl Job {
    pub(super) fn key(&self) -> ContentHash {
        let fields = VERSION.into_iter().chain([&*self.entry, &self.source]);
        ContentHash::of(&Vec::from_iter(fields.map(str::as_bytes)))
    }

    pub(super) fn run_in(
        &self,
        program: &OsString,
        arguments: &[OsString],
        time: Duration,
    ) -> Result<Output, Problem> {
        let request = serde_json::to_vec(self).expect("strings serialise");
        let finished =
            run("naga", Command::new(program).args(arguments), &request, time, |code| code == 0)?;
        Ok(Output::from_bytes(finished.stdout))
    }

    pub fn run_here(&self) -> Result<Output, Problem> {
        let translated = thread::scope(|scope| {
            let thread = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || self.translate());
            thread.map_err(Problem::failed)?.join().map_err(|_| Problem::failed("naga crashed"))
        });
        Ok(match translated? {
            Ok(words) => Output::Spirv(words.into_iter().flat_map(u32::to_le_bytes).collect()),
            Err(refusal) => {
                Output::Refusal(serde_json::to_string(&refusal).expect("a refusal serialises"))
            }
        })
    }

    fn translate(&self) -> Result<Vec<u32>, Refusal> {
        let source = &self.source;
        let invalid = |place: Option<naga::SourceLocation>, message| Refusal {
            is_valid_wgsl: false,
            line: place.map(|place| place.line_number),
            message,
        };
        let unsupported = |error: &dyn Error| Refusal {
            is_valid_wgsl: true,
            line: None,
            message: with_causes(error),
        };
        let module = naga::front::wgsl::parse_str(source)
            .map_err(|error| invalid(error.location(source), error.message().to_owned()))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::all())
            .validate(&module)
            .map_err(|error| {
                // Spans run from the whole function down to the expression at fault.
                invalid(
                    error.spans().last().map(|(span, _)| span.location(source)),
                    with_causes(error.as_inner()),
                )
            })?;
        let entry = module.entry_points.iter().find(|entry| entry.name == self.entry);
        let shader_stage = entry
            .ok_or_else(|| invalid(None, format!("no entry point is named `{}`", self.entry)))?
            .stage;
        let (module, info) = process_overrides(
            &module,
            &info,
            Some((shader_stage, &self.entry)),
            &Default::default(),
        )
        .map_err(|error| unsupported(&error))?;
        let pipeline = spv::PipelineOptions { shader_stage, entry_point: self.entry.clone() };
        let lacking = |what: &str| Refusal {
            is_valid_wgsl: true,
            line: None,
            message: format!("naga cannot write SPIR-V for {what}"),
        };
        let is_external = |inner: &TypeInner| {
            matches!(inner, TypeInner::Image { class: ImageClass::External, .. })
        };
        if module.types.iter().any(|(_, ty)| is_external(&ty.inner)) {
            return Err(lacking("`texture_external`, which each browser lowers in its own way"));
        }
        let write = || -> Result<_, Refusal> {
            let words = spv::write_vec(&module, &info, &writer_options(), Some(&pipeline));
            let words = words.map_err(|error| unsupported(&error))?;
            workgroup_types::without_layouts(&words).map_err(|error| unsupported(&error))
        };
        // The source has passed validation, so a panic is no fault of the shader's.
        panic::catch_unwind(AssertUnwindSafe(write)).map_err(|_| lacking("this valid shader"))?
    }
}

/// Says a refusal of the file that the user knows as `name`.
pub(crate) fn explain(refusal: &str, name: &str) -> Problem {
    match serde_json::from_str(refusal) {
        Ok(Refusal { is_valid_wgsl: true, message, .. }) => {
            Problem::unsupported(format!("{name}: {message}"))
        }
        Ok(Refusal { line: Some(line), message, .. }) => {
            Problem::failed(format!("{name}:{line}: {message}"))
        }
        Ok(Refusal { message, .. }) => Problem::failed(format!("{name}: {message}")),
        Err(cause) => Problem::failed(format!("the helper's answer cannot be read: {cause}")),
    }
}

/// The code that the author wrote, for a device with robust buffer access: indices are clamped, and
/// no guard that only a browser needs is added. naga's default flags differ between debug and
/// release builds.
fn writer_options() -> spv::Options<'static> {
    spv::Options {
        lang_version: (1, 3),
        flags: spv::WriterFlags::empty(),
        bounds_check_policies: BoundsCheckPolicies {
            index: BoundsCheckPolicy::Restrict,
            buffer: BoundsCheckPolicy::Unchecked,
            image_load: BoundsCheckPolicy::Unchecked,
            binding_array: BoundsCheckPolicy::Unchecked,
        },
        zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::Native,
        force_loop_bounding: false,
        ..spv::Options::default()
    }
}

fn with_causes(error: &dyn Error) -> String {
    let messages: Vec<_> =
        iter::successors(Some(error), |&error| error.source()).map(ToString::to_string).collect();
    messages.join(": ")
}
