//! Shrinks SPIR-V, with the programs of SPIRV-Tools.
//!
//! `spirv-reduce` can reach a very small module, but it removes one instruction of a chain at a time.
//! So coarser edits come first, each followed by `spirv-opt`'s removal of all that it leaves dead.

mod edits;
mod spirv_reduce;
mod standalone;
mod tools;

use anyhow::{Result, anyhow};
use shaderstat_corpora::Shader;

use super::search::Search;
use super::shrinker::{Groups, Shrinker, Verdict};
use tools::Tools;

const REMOVE_DEAD_CODE: &[&str] = &[
    "--eliminate-dead-branches",
    "--eliminate-dead-functions",
    "--eliminate-dead-code-aggressive",
    "--merge-blocks",
];

/// Runs of `spirv-opt`. Each is kept only if the module shrinks and still shows the problem.
const CLEAN_UPS: [&[&str]; 5] = [
    &["--strip-debug", "--strip-nonsemantic"],
    REMOVE_DEAD_CODE,
    &["--ssa-rewrite", "--eliminate-dead-code-aggressive"],
    &["--eliminate-dead-members", "--eliminate-dead-code-aggressive"],
    &["-Os"],
];

/// The SPIR-V of each shader that has any, as a module that needs nothing else.
pub fn originals(shaders: &[&Shader]) -> Result<Vec<Vec<u8>>> {
    tools::check_installed()?;
    let load = |shader: &&Shader| {
        standalone::of(&shader.load_unprocessed().map_err(|problem| anyhow!("{problem}"))?)
    };
    let (modules, errors): (Vec<_>, Vec<_>) = shaders.iter().map(load).partition(Result::is_ok);
    let kept = if modules.is_empty() { errors } else { modules };
    kept.into_iter().collect()
}

pub fn reduce(search: &mut Search) -> Result<()> {
    let tools = Tools::for_module(search.best(), search.deadline)?;
    loop {
        let length = search.best().len();
        clean_up(search, &tools)?;
        make_coarse_edits(search, &tools)?;
        // The fine steps are worth their time only once the coarse ones find nothing.
        if search.best().len() == length {
            spirv_reduce::run(search, &tools)?;
        }
        if search.best().len() == length {
            return Ok(());
        }
    }
}

fn clean_up(search: &mut Search, tools: &Tools) -> Result<()> {
    for passes in CLEAN_UPS {
        if let Some(module) = tools.optimise(search.best(), passes)? {
            search.judge(module, |module| tools.is_valid(module))?;
        }
    }
    Ok(())
}

fn make_coarse_edits(search: &mut Search, tools: &Tools) -> Result<()> {
    // Every candidate would fail if the problem is in dead code.
    let Some(alive) = tools.optimise(search.best(), REMOVE_DEAD_CODE)? else { return Ok(()) };
    if !search.try_candidate(&alive, |module| tools.is_valid(module))? {
        return Ok(());
    }
    let mut judge = |edited: Vec<u8>| match tools.optimise(&edited, REMOVE_DEAD_CODE)? {
        Some(module) => search.judge(module, |module| tools.is_valid(module)),
        None if search.deadline.has_passed() => Ok(Verdict::OutOfTime),
        None => Ok(Verdict::Refused),
    };
    let mut shrinker = Shrinker::new(alive, &mut judge);
    for pass in edits::PASSES {
        shrinker.run(
            |module| edits::list(module, pass),
            |module, some| edits::apply(module, some),
            Groups::Halving,
        )?;
    }
    Ok(())
}
