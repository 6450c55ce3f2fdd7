//! Runs a program with Mesa and Fossilize told to save its shaders, then adds those to a corpus.

mod keep;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use shaderstat_common::note;

use keep::Count;

/// How long a program has to end once this process is told to stop.
const TIME_TO_END: Duration = Duration::from_secs(3);

const VARIABLES: [(&str, &str); 5] = [
    // A shader that is found in a cache is not read, and so not saved.
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("VK_ENABLE_PIPELINE_CACHE", "false"),
    ("ANV_ENABLE_PIPELINE_CACHE", "false"),
    // The loader adds the layer if it is installed. It must write before a crash can come.
    ("FOSSILIZE", "1"),
    ("FOSSILIZE_DUMP_SYNC", "1"),
];

const LIKELY_CAUSES: &str = "The likely causes:
  it ended before it made a shader, or left that to a process that outlived it
  its driver is not one of Mesa's, and for Vulkan, Fossilize's layer is not installed
  it runs in a sandbox, as under Flatpak or Steam, which hides the variables or TMPDIR
  it uses only fixed-function OpenGL, or loads programs from a cache of its own";

/// Gives a summary of what was captured.
pub fn run(command: &[OsString], corpus: &Path) -> Result<String> {
    let cannot_write = || format!("cannot write to {}", corpus.display());
    // This is no time to find out after an hour's play.
    fs::create_dir_all(corpus)
        .and_then(|()| tempfile::tempfile_in(corpus))
        .with_context(cannot_write)?;
    let mut raw = tempfile::Builder::new().prefix("shaderstat-capture-").tempdir()?;
    let [gl, spirv, fossils] = ["gl", "spirv", "fossils"].map(|name| raw.path().join(name));
    [&gl, &spirv, &fossils].into_iter().try_for_each(fs::create_dir)?;

    let name = command[0].display();
    let mut program = Command::new(&command[0]);
    program.args(&command[1..]).envs(VARIABLES);
    program.env("MESA_SHADER_CAPTURE_PATH", &gl).env("MESA_SPIRV_DUMP_PATH", &spirv);
    program.env("FOSSILIZE_DUMP_PATH", fossils.join("capture"));
    program.env_remove("FOSSILIZE_DUMP_PATH_READ_ONLY");
    let signal = catch_signals()?;
    match wait(program.spawn().with_context(|| format!("cannot start {name}"))?, &signal)? {
        Some(status) if status.success() => {}
        Some(status) => note!("note: {name} ended with {status}"),
        None => note!("note: {name} is still running, and its later shaders are not captured"),
    }

    let summary = keep_all([&gl, &spirv, &fossils], corpus);
    raw.disable_cleanup(summary.is_err());
    let summary = summary.with_context(|| {
        format!("{}; the capture is in {}", cannot_write(), raw.path().display())
    })?;
    ensure!(!summary.is_empty(), "nothing was captured from {name}. {LIKELY_CAUSES}");
    Ok(summary)
}

fn keep_all([gl, spirv, fossils]: [&PathBuf; 3], corpus: &Path) -> Result<String> {
    let pipelines = keep::pipelines(fossils, corpus)?;
    // The pipelines hold the same modules.
    let modules = if pipelines.all == 0 { keep::modules(spirv, corpus)? } else { Count::default() };
    let kinds = [
        (
            keep::programs(gl, corpus)?,
            "OpenGL programs, through Mesa's capture",
            "They lack attribute bindings, transform feedback and the state of their draws.",
        ),
        (
            pipelines,
            "Vulkan pipelines, through Fossilize's layer",
            "They lack any shader objects, which it does not record.",
        ),
        (
            modules,
            "SPIR-V modules, through Mesa's dump",
            "They lack their pipelines' state and specialisation, which Fossilize's layer would record.",
        ),
    ];
    let lines = kinds.into_iter().filter(|(count, ..)| count.all > 0).map(|(count, what, lack)| {
        format!(
            "{what}: {}, of which {} new in {}\n  {lack}\n",
            count.all,
            count.new,
            corpus.display()
        )
    });
    Ok(lines.collect())
}

/// Keeps this process alive through Ctrl-C. The number is that of the last signal.
fn catch_signals() -> Result<Arc<AtomicUsize>> {
    let caught = Arc::default();
    for signal in [Signal::INT, Signal::TERM, Signal::HUP].map(Signal::as_raw) {
        signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal as usize)?;
    }
    Ok(caught)
}

/// There is no status if the program outlasts a signal to this process.
fn wait(mut child: Child, signal: &AtomicUsize) -> Result<Option<ExitStatus>> {
    let mut deadline = None;
    while deadline.is_none_or(|deadline| Instant::now() < deadline) {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        } else if let Some(signal) = Signal::from_named_raw(signal.swap(0, Relaxed) as i32) {
            deadline.get_or_insert(Instant::now() + TIME_TO_END);
            // The terminal sends Ctrl-C to the program too.
            if signal != Signal::INT {
                kill_process(Pid::from_child(&child), signal).ok();
            }
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(None)
}
