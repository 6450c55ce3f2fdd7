//! The compiler's side of the worker protocol, which `docs/worker-protocol.md` describes.

use std::io::{self, BufRead, Read, Write};
use std::panic::catch_unwind;

use rustix::time::{ClockId, clock_gettime};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};

use crate::{Compiled, Error, Options, Source, Stage, Verdict, Verification, pass, trace};

const PROTOCOL: u32 = 1;

#[derive(Deserialize)]
struct Greeting {
    #[serde(default)]
    settings: Vec<(String, String)>,
    #[serde(default)]
    verify: bool,
}

#[derive(Deserialize)]
struct Request {
    entry: String,
    stage: String,
    #[serde(default)]
    specialization: Vec<(u32, u64)>,
    size: u64,
    inspect: Option<Inspect>,
}

/// Asks for the code as text, and for the steps that led to it.
#[derive(Deserialize)]
struct Inspect {
    step: Option<usize>,
}

/// Answers the greeting, then compiles each requested shader until the input ends.
///
/// A panic in the compiler costs one shader, and is reported with the pass that it happened in.
pub fn serve(mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let Some(greeting) = receive::<Greeting>(&mut input)? else { return Ok(()) };
    let mut options = Options::default();
    if let Err(error) =
        greeting.settings.iter().try_for_each(|(key, value)| options.set(key, value))
    {
        return send(&mut output, &json!({"protocol": PROTOCOL, "error": error.to_string()}));
    }
    send(&mut output, &introduction(&options))?;
    while let Some(request) = receive::<Request>(&mut input)? {
        let mut spirv = Vec::new();
        if input.by_ref().take(request.size).read_to_end(&mut spirv)? as u64 != request.size {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        send(&mut output, &reply(&request, &spirv, &options, greeting.verify))?;
    }
    Ok(())
}

fn receive<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<Option<T>> {
    let line = input.lines().next().transpose()?;
    Ok(line.map(|line| serde_json::from_str(&line)).transpose()?)
}

fn send(output: &mut impl Write, message: &Json) -> io::Result<()> {
    output.write_all(format!("{message}\n").as_bytes())?;
    output.flush()
}

fn introduction(options: &Options) -> Json {
    let target = options.target();
    let stages = Stage::ALL.map(|stage| (stage.name(), target.stage_name(stage)));
    json!({
        "protocol": PROTOCOL,
        "compiler": "builtin",
        "version": env!("CARGO_PKG_VERSION"),
        "target": target.name,
        "options": options.values(),
        "stages": Json::from_iter(stages),
    })
}

fn cpu_nanoseconds() -> u64 {
    let time = clock_gettime(ClockId::ThreadCPUTime);
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

fn reply(request: &Request, spirv: &[u8], options: &Options, verifies: bool) -> Json {
    let stage = Stage::ALL.into_iter().find(|stage| stage.name() == request.stage);
    let stage_name =
        stage.map_or(request.stage.as_str(), |stage| options.target().stage_name(stage));
    let failure = |outcome: &str, reason: String| {
        vec![json!({"stage": stage_name, "outcome": outcome, "reason": reason})]
    };
    let source = Source {
        spirv,
        entry: Some(&request.entry),
        stage,
        specialization: &request.specialization,
    };
    if let Some(inspect) = &request.inspect {
        trace::start(inspect.step);
    }
    let row = |code: &Compiled| {
        let mut row = row(code, options);
        if request.inspect.is_some() {
            row["code"] = json!(code.assembly());
        }
        row
    };
    let start = cpu_nanoseconds();
    let mut compiled_at = None;
    let attempt = catch_unwind(std::panic::AssertUnwindSafe(|| {
        if stage.is_none() {
            return Err(Error::Unsupported(format!("{} shaders", request.stage)));
        }
        let variants = crate::compile(&source, options)?;
        // Verifying compiles again, so that validation stays out of the time that is reported.
        compiled_at = Some(cpu_nanoseconds());
        Ok(match verifies {
            true => crate::verify(&source, options)?
                .iter()
                .map(|(code, proof)| verified_row(code, proof, options))
                .collect(),
            false => variants.iter().map(row).collect(),
        })
    }));
    let cpu_ns = compiled_at.unwrap_or_else(cpu_nanoseconds) - start;
    let rows = match attempt {
        Ok(Ok(rows)) => rows,
        Ok(Err(error @ Error::Unsupported(_))) => failure("unsupported", error.to_string()),
        Ok(Err(error)) => failure("failed", error.to_string()),
        Err(panic) => {
            let message = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            failure(
                "crashed",
                format!("panic in `{}`: {}", pass::running(), message.unwrap_or("no message")),
            )
        }
    };
    let mut reply = json!({"cpu_ns": cpu_ns, "rows": rows});
    if let Some(trace) = trace::finish() {
        let steps = trace.steps.iter().map(|(name, hash)| json!([name, format!("{hash:016x}")]));
        reply["steps"] = Json::from_iter(steps);
        reply["step_text"] = json!(trace.text);
    }
    reply
}

fn row(compiled: &Compiled, options: &Options) -> Json {
    let metric = |&(name, value): &(&str, f64)| match compiled.is_decimal(name) {
        true => json!([name, value]),
        false => json!([name, value as u64]),
    };
    let ladder = [
        json!(["compile strategy", compiled.rung.number]),
        json!(["compile attempts", compiled.attempts.len()]),
    ];
    let mut row = json!({
        "stage": compiled.stage(),
        "outcome": "compiled",
        "metrics": Json::from_iter(compiled.metrics().iter().map(metric).chain(ladder)),
        "code_hash": format!("{:016x}", compiled.code_hash()),
    });
    if !compiled.variant().is_empty() {
        row["variant"] = json!(compiled.variant());
    }
    if options.explains_strategy && compiled.attempts.len() > 1 {
        let attempts = compiled.attempts.iter().map(ToString::to_string);
        row["notes"] = Json::from_iter(attempts.chain([format!("chose {}", compiled.rung)]));
    }
    row
}

fn verified_row(compiled: &Compiled, proof: &Verification, options: &Options) -> Json {
    let mut row = row(compiled, options);
    row["verification"] =
        json!({"checked": true, "blocks": proof.blocks, "blocks_executed": proof.blocks_executed});
    match &proof.verdict {
        Verdict::Checked => {}
        Verdict::NotChecked(reason) => {
            row["verification"]["checked"] = json!(false);
            row["verification"]["reason"] = json!(reason);
        }
        Verdict::Miscompiled(reason) => {
            row["outcome"] = json!("miscompiled");
            row["reason"] = json!(reason);
        }
    }
    row
}
