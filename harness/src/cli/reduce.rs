//! `shaderstat reduce`: shrinks a shader for as long as it shows a regression, a crash or a miscompile.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use shaderstat_common::system::process::Limits;
use shaderstat_reports::Outcome;
use signal_hook::consts::SIGINT;

use super::flags::{self, Scope, TwoSides};
use super::one_shader;
use crate::output::{self, Status};
use crate::side::{Config, Probe, Setting};
use crate::tasks::one_shader::OneShader;
use crate::tasks::reduce::{self, Compilers, Deadline, Problem, Reduced, Request};

/// Shrink a shader for as long as it shows a regression, a crash or a miscompile
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  shaderstat reduce blur.wgsl shaders --after merge-instructions=off -m inst -o small.wgsl"
)]
pub struct Args {
    #[command(flatten)]
    shader: one_shader::Args,
    #[command(flatten)]
    sides: TwoSides,
    /// Check that the code does what the shader says
    #[arg(long)]
    verify: bool,
    /// The metric that must stay worse; not needed for a crash or a miscompile
    #[arg(short, long)]
    metric: Option<String>,
    /// The smallest shader so far: FILE.spv for SPIR-V, or the source's own extension for source
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Stop after this long, builds aside
    #[arg(long, value_name = "SECONDS", default_value = "100", value_parser = flags::seconds)]
    budget: Duration,
}

pub fn execute(args: Args, config: Config) -> Result<Status> {
    output::reserve(&args.output)?;
    let mut scope = Scope::default();
    scope.verify = args.verify;
    let session = args.shader.flags.session(&scope, None, config)?;
    let experiment = args.shader.experiment(Some(&args.sides), &session)?;
    ensure!(
        experiment.compiles_with(|_| true),
        "reduce compiles new shaders, so it cannot use results="
    );
    let can_show_code = experiment.compiles_with(|spec| !spec.is_command());
    anyhow::ensure!(experiment.platforms.len() == 1, "give one --target");
    let shader = OneShader::start(
        &args.shader.name,
        &experiment,
        Probe { validates: true, ..Probe::default() },
    )?;
    let (shaders, backends) = ([shader.shaders(0, 0)?, shader.shaders(0, 1)?], shader.backends(0));

    let is_interrupted = Arc::new(AtomicBool::new(false));
    // The first Ctrl-C waits for the compile that is under way. A second does not.
    signal_hook::flag::register_conditional_default(SIGINT, is_interrupted.clone())?;
    signal_hook::flag::register(SIGINT, is_interrupted.clone())?;
    let deadline = Deadline { start: Instant::now(), budget: args.budget, is_interrupted };
    let request = Request {
        shaders: [&shaders[0], &shaders[1]],
        metric: args.metric.as_deref(),
        output: &args.output,
    };
    let compilers = Compilers {
        backends,
        corpora: shader.corpora(0),
        limits: session.launcher.limits,
        catalogue: session.launcher.config.catalogue.clone(),
    };
    let (reduced, has_two_shaders) = reduce::reduce(&request, compilers, &deadline)?;

    let text = args.summary(&reduced, &deadline)
        + &args.command(&reduced.problem, can_show_code, has_two_shaders, session.launcher.limits);
    output::write(None, |out| writeln!(out, "{text}"))?;
    if deadline.is_interrupted.load(Ordering::Relaxed) {
        // A shell stops its loop only if the program ends by the signal.
        signal_hook::low_level::emulate_default_handler(SIGINT)?;
    }
    Ok(Status::Done)
}

impl Args {
    fn summary(&self, reduced: &Reduced, deadline: &Deadline) -> String {
        let Reduced { original_bytes, bytes, problem, candidates } = reduced;
        let ending = match deadline.has_passed() {
            true if deadline.remaining().is_zero() => "the budget ran out",
            true => "interrupted",
            false => "nothing more could go",
        };
        format!(
            "{}: {original_bytes} -> {bytes} bytes ({:.1}% of the original)\n\
             {candidates} candidates in {:.0} s; {ending}\n{}\n\nTo see it:\n",
            self.output.display(),
            *bytes as f64 * 100.0 / *original_bytes as f64,
            deadline.start.elapsed().as_secs_f64(),
            problem.describe(),
        )
    }

    /// The command that shows the problem in the result. With two shaders, it shows the after side.
    fn command(
        &self,
        problem: &Problem,
        can_show_code: bool,
        has_two_shaders: bool,
        limits: Limits,
    ) -> String {
        let is_miscompile = problem.has_outcome(Outcome::Miscompiled);
        let is_diff = can_show_code && matches!(problem, Problem::Worse { .. });
        let file = self.output.to_string_lossy();
        let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
        let is_spirv = self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv"));
        // The result has its macros written in, and SPIR-V needs no translator.
        let still_applies = |it: &&Setting| {
            !(it.is_about_source() || (is_spirv && it.key.starts_with(Setting::TRANSLATOR)))
        };
        let (name, sides) = match (has_two_shaders, is_diff) {
            (true, _) => ("run", [None, Some("--set")]),
            (_, true) => ("diff", [Some("--before"), Some("--after")]),
            _ => ("compare", [Some("--before"), Some("--after")]),
        };
        let mut words = vec!["shaderstat".into(), name.into(), file];
        let (flags, TwoSides { before, after }) = (&self.shader.flags, &self.sides);
        let target = flags.targets.first().and_then(|it| it.split('=').next());
        words.extend(target.into_iter().flat_map(|target| ["--target".into(), target.into()]));
        for (flag, settings) in [(Some("--set"), &flags.set), (sides[0], before), (sides[1], after)]
        {
            let Some(flag) = flag else { continue };
            words.extend(
                settings
                    .iter()
                    .filter(still_applies)
                    .flat_map(|Setting { key, value }| [flag.into(), format!("{key}={value}")]),
            );
        }
        words.extend(is_miscompile.then(|| "--verify".into()));
        if problem.has_outcome(Outcome::TimedOut) {
            words.extend(["--timeout".into(), limits.time.as_secs_f64().to_string()]);
        }
        if problem.has_outcome(Outcome::Crashed) && limits.memory != flags::DEFAULT_MEMORY_LIMIT {
            words.extend(["--memory-limit".into(), limits.memory.0.to_string()]);
        }
        if let (false, Problem::Worse { metric, .. }) = (is_diff || has_two_shaders, problem) {
            words.extend(["--ignore-loops", "-m", metric].map(String::from));
        }
        format!("  {}", words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" "))
    }
}

/// A shell needs no quotes around the `=` of a setting.
fn quoted(word: &str) -> String {
    let bare = word.replace('=', "");
    if shell_words::quote(&bare) == bare { word.into() } else { shell_words::quote(word).into() }
}
