//! The compiler as a worker, which `docs/worker-protocol.md` describes.

use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use shaderstat_common::protocol::{self, Greeting, Hello, LineNote, Reply, ReplyRow, Request};
use shaderstat_common::row::{Outcome, Value};
use shaderstat_common::worker::{self, ClockId, Worker};

use crate::options::Switch;
use crate::{Compiled, Error, Options, Source, Stage, Verdict, Verification, pass, trace};

/// Answers the greeting, then compiles each requested shader until the input ends.
///
/// A panic in the compiler costs one shader, and is reported with the pass that it happened in.
pub fn serve(input: impl BufRead, output: impl Write) -> io::Result<()> {
    worker::serve::<Builtin>(input, output)
}

struct Builtin {
    options: Options,
    verifies: bool,
}

impl Worker for Builtin {
    fn start(hello: &Hello) -> Result<(Self, Greeting), protocol::Refusal> {
        let mut options = Options::default();
        for (key, value) in &hello.settings {
            options.set(key, value).map_err(|error| error.to_string())?;
        }
        let target = options.target();
        let stage_name = |stage: Stage| (stage.name().into(), target.stage_name(stage).into());
        let values = options.values().into_iter();
        let greeting = Greeting {
            compiler: Some("builtin".into()),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            target: Some(target.name.into()),
            options: values.map(|(key, value)| (key.to_string(), value.to_string())).collect(),
            stages: Stage::ALL.map(stage_name).into(),
            links: options.is_on(Switch::LinkStages),
            ..Greeting::default()
        };
        Ok((Self { options, verifies: hello.verify }, greeting))
    }

    fn reply(&mut self, request: &Request, bytes: &[u8]) -> Reply {
        let options = &self.options;
        let stage = stage_named(&request.stage);
        let stage_name =
            stage.map_or(request.stage.as_str(), |stage| options.target().stage_name(stage));
        let partner_size = request.partner.as_ref().map_or(0, |partner| partner.size);
        let (spirv, rest) = bytes.split_at(bytes.len().saturating_sub(partner_size));
        let partner = request.partner.as_ref().map(|partner| Source {
            entry: Some(&partner.entry),
            stage: stage_named(&partner.stage),
            specialization: &partner.specialization,
            ..Source::new(rest)
        });
        let source = Source {
            partner: partner.as_ref(),
            links_by_name: request.partner.as_ref().is_some_and(|partner| partner.by_name),
            spirv,
            entry: Some(&request.entry),
            stage,
            specialization: &request.specialization,
        };
        if let Some(inspect) = &request.inspect {
            trace::start(inspect.step);
        }
        let row = |code: &Compiled| ReplyRow {
            code: request.inspect.map(|_| code.assembly()),
            line_notes: request.inspect.map(|_| line_notes(code)).unwrap_or_default(),
            ..row(code, options)
        };
        let now = || worker::nanoseconds(ClockId::ThreadCPUTime);
        let (start, mut compiled_at) = (now(), None);
        let attempt = catch_unwind(AssertUnwindSafe(|| {
            if stage.is_none() {
                return Err(Error::Unsupported(format!("{} shaders", request.stage)));
            }
            let variants = crate::compile(&source, options)?;
            compiled_at = Some(now());
            if !self.verifies {
                return Ok(variants.iter().map(row).collect());
            }
            // Verifying compiles again, so that validation stays out of the time that is reported.
            let verified = crate::verify(&source, options)?;
            Ok(verified.iter().map(|(code, proof)| verified_row(code, proof, options)).collect())
        }));
        let cpu_ns = compiled_at.unwrap_or_else(now) - start;
        let was_verifying = self.verifies && compiled_at.is_some();
        let mut reply = match attempt {
            Ok(Ok(rows)) => Reply { rows, ..Reply::default() },
            Ok(Err(error)) => {
                let is_unsupported = matches!(error, Error::Unsupported(_));
                let outcome = if is_unsupported { Outcome::Unsupported } else { Outcome::Failed };
                failure(stage_name, outcome, error.to_string(), was_verifying)
            }
            Err(panic) => {
                let reason =
                    format!("panic in `{}`: {}", pass::running(), worker::panic_message(&*panic));
                failure(stage_name, Outcome::Crashed, reason, was_verifying)
            }
        };
        reply.cpu_ns = Some(cpu_ns);
        if let Some(trace) = trace::finish() {
            let steps = trace.steps.iter();
            reply.steps =
                steps.map(|(name, hash)| (name.to_string(), format!("{hash:016x}"))).collect();
            reply.step_text = trace.text;
        }
        reply
    }
}

/// The validator rejects code by a panic. So a failure of the second compile, which validates and
/// checks what the first one made, means that a run without `--verify` would have given wrong code.
fn failure(stage: &str, outcome: Outcome, reason: String, was_verifying: bool) -> Reply {
    match was_verifying {
        true => Reply::failure(stage, Outcome::Miscompiled, format!("the check failed: {reason}")),
        false => Reply::failure(stage, outcome, reason),
    }
}

fn stage_named(name: &str) -> Option<Stage> {
    Stage::ALL.into_iter().find(|stage| stage.name() == name)
}

fn line_notes(compiled: &Compiled) -> Vec<LineNote> {
    let notes = compiled.line_notes().into_iter();
    notes
        .map(|note| LineNote { live: note.live.map(|live| live as u32), source: note.source })
        .collect()
}

fn row(compiled: &Compiled, options: &Options) -> ReplyRow {
    let metric = |&(name, value): &(&str, f64)| match compiled.is_decimal(name) {
        true => (name.to_owned(), Value::Decimal(value)),
        false => (name.to_owned(), Value::Unsigned(value as u64)),
    };
    let mut metrics: Vec<_> = compiled.metrics().iter().map(metric).collect();
    metrics.push(("compile strategy".into(), Value::Unsigned(compiled.rung.number as u64)));
    metrics.push(("compile attempts".into(), Value::Unsigned(compiled.attempts.len() as u64)));
    let mut row = ReplyRow::compiled(compiled.stage(), metrics);
    row.code_hash = Some(compiled.code_hash());
    row.variant = Some(compiled.variant().to_string()).filter(|variant| !variant.is_empty());
    if options.explains_strategy && compiled.attempts.len() > 1 {
        row.notes.extend(compiled.attempts.iter().map(ToString::to_string));
        row.notes.push(format!("chose {}", compiled.rung));
    }
    row
}

fn verified_row(compiled: &Compiled, proof: &Verification, options: &Options) -> ReplyRow {
    let mut row = row(compiled, options);
    let verification = row.verification.insert(protocol::Verification {
        checked: true,
        reason: None,
        blocks: proof.blocks as u32,
        blocks_executed: proof.blocks_executed as u32,
    });
    match &proof.verdict {
        Verdict::Checked => {}
        Verdict::NotChecked(reason) => {
            verification.checked = false;
            verification.reason = Some(reason.clone());
        }
        Verdict::Miscompiled(reason) => {
            row.outcome = Outcome::Miscompiled;
            row.reason = Some(reason.clone());
        }
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_while_verifying_is_a_miscompile() {
        let outcome = |was_verifying| {
            failure("FS", Outcome::Crashed, "panic".into(), was_verifying).rows[0].outcome
        };
        assert_eq!([false, true].map(outcome), [Outcome::Crashed, Outcome::Miscompiled]);
    }
}
