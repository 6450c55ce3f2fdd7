//! A worker that compiles whole programs with an OpenGL driver. `docs/targets.md` describes it.
//!
//! Mesa's drivers report statistics as debug messages, which are shader-db's lines less the name.

mod context;
mod display;
mod functions;
mod link;

use std::io::{Read, Seek};
use std::os::fd::AsFd;

use anyhow::{Context, bail, ensure};
use shaderstat_common::gl_program::GlProgram;
use shaderstat_common::protocol::{Greeting, Hello, JobKind, Reply, ReplyRow, Request};
use shaderstat_common::worker::{self, ClockId, Worker};
use shaderstat_reports::{Catalogue, Outcome, Row, Table};

use super::mesa;
use super::problem::{Problem, Result};
use context::Contexts;

/// The reason for a program that links on a driver which reports nothing.
const NO_STATISTICS: &str = "it links, but the driver gives no statistics";

pub struct GlWorker {
    contexts: Contexts,
    catalogue: Catalogue,
}

impl Worker for GlWorker {
    fn start(hello: &Hello) -> std::result::Result<(Self, Greeting), String> {
        Self::open(hello).map_err(|error| format!("{error:#}"))
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        // A driver may compile on threads of its own.
        let start = worker::nanoseconds(ClockId::ProcessCPUTime);
        let (messages, code) = match request.inspect {
            Some(_) => capturing_output(|| self.compile(bytes)),
            None => (self.compile(bytes), None),
        };
        let cpu_ns = Some(worker::nanoseconds(ClockId::ProcessCPUTime) - start);
        let reply = match messages.and_then(|messages| rows(&messages, &self.catalogue)) {
            Ok(rows) => Reply { rows, ..Reply::default() },
            Err(Problem { outcome, reason }) => Reply::failure("", outcome, reason),
        };
        Reply { cpu_ns, code, ..reply }
    }
}

impl GlWorker {
    fn open(hello: &Hello) -> anyhow::Result<(Self, Greeting)> {
        ensure!(!hello.verify, "--verify cannot run the code of an OpenGL driver");
        let mut driver = None;
        for (key, value) in &hello.settings {
            match key.as_str() {
                "driver" => driver = Some(value.as_str()),
                _ => bail!("an OpenGL driver has no option `{key}`; steer it with env.NAME=VALUE"),
            }
        }
        mesa::check_shim()?;
        // The reader of statistics would otherwise start a thread for each core in every worker.
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
        let display = display::Display::open(driver).context(mesa::DRIVER_DOES_NOT_START)?;
        let driver = display.driver.clone();
        let contexts = Contexts::new(display).context(mesa::DRIVER_DOES_NOT_START)?;
        let release = contexts.version.find("Mesa ").map(|start| &contexts.version[start..]);
        let files = release.and_then(|_| mesa::files());
        let greeting = Greeting {
            compiler: Some("gl".to_owned()),
            version: Some(format!(
                "{driver} {}{}",
                release.unwrap_or(&contexts.version),
                mesa::kernel()
            )),
            target: Some(contexts.renderer.clone()),
            device: Some(contexts.renderer.clone()),
            jobs: JobKind::Program,
            cacheable: Some(files.is_some()),
            files: files.into_iter().flatten().collect(),
            ..Greeting::default()
        };
        Ok((Self { contexts, catalogue: Catalogue::builtin() }, greeting))
    }

    /// The driver's messages about the program.
    fn compile(&mut self, bytes: &[u8]) -> Result<Vec<String>> {
        let program: GlProgram = serde_json::from_slice(bytes).map_err(Problem::failed)?;
        let functions = self.contexts.select(&program)?;
        let linked = link::compile(functions, &program);
        let messages = context::take_messages();
        linked.map(|()| messages)
    }
}

fn rows(messages: &[String], catalogue: &Catalogue) -> Result<Vec<ReplyRow>> {
    let log: String = messages.iter().map(|message| format!("program - {message}\n")).collect();
    let table = Table::read_from(log.as_bytes(), "the driver's messages", catalogue)
        .map_err(Problem::failed)?;
    if table.is_incomplete() {
        return Err(Problem::failed(table.warnings().join("; ")));
    } else if table.is_empty() {
        return Err(Problem::unsupported(NO_STATISTICS));
    }
    let reply_row = |row: Row| ReplyRow {
        variant: Some(row.variant).filter(|variant| !variant.is_empty()),
        reason: (row.outcome != Outcome::Compiled).then_some(row.reason),
        outcome: row.outcome,
        ..ReplyRow::compiled(&row.stage, row.metrics)
    };
    Ok(table.rows().map(reply_row).collect())
}

/// Also gives what was printed meanwhile, which is where drivers put their disassembly.
fn capturing_output<T>(work: impl FnOnce() -> Result<T>) -> (Result<T>, Option<String>) {
    let capture = || {
        let (mut file, original) =
            (tempfile::tempfile()?, std::io::stderr().as_fd().try_clone_to_owned()?);
        let redirect = |to| {
            functions::flush_c_streams();
            rustix::stdio::dup2_stdout(to).and_then(|()| rustix::stdio::dup2_stderr(to))
        };
        redirect(file.as_fd())?;
        let result = work();
        redirect(original.as_fd())?;
        let mut printed = Vec::new();
        file.rewind().and_then(|()| file.read_to_end(&mut printed))?;
        std::io::Result::Ok((
            result,
            (!printed.is_empty()).then(|| String::from_utf8_lossy(&printed).into_owned()),
        ))
    };
    capture().unwrap_or_else(|cause| (Err(Problem::failed(cause)), None))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(messages: &[&str]) -> Result<Vec<ReplyRow>> {
        rows(&Vec::from_iter(messages.iter().map(ToString::to_string)), &Catalogue::builtin())
    }

    #[test]
    fn each_message_of_statistics_is_a_row() {
        let rows = read(&[
            "VS shader: 4 inst\n",
            "a remark",
            "FS SIMD16 shader: 9 inst, 1:2 spills:fills",
        ])
        .unwrap();
        let found: Vec<_> = rows
            .iter()
            .map(|row| (&*row.stage, row.variant.as_deref(), row.metrics.len()))
            .collect();
        assert_eq!(found, [("VS", None, 1), ("FS", Some("SIMD16"), 3)]);
    }

    #[test]
    fn silence_and_damage_are_never_a_compiled_program() {
        assert_eq!(read(&[]).err(), Some(Problem::unsupported(NO_STATISTICS)));
        let damaged = read(&["VS shader: 4 inst", "FS shader: 1 inst, 2x3 loops"]);
        assert_eq!(damaged.err().map(|problem| problem.outcome), Some(Outcome::Failed));
    }
}
