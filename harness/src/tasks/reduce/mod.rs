//! Shrinks a shader for as long as it shows the same problem.
//!
//! Every candidate is written to a file, listed like any corpus and given to both back ends. So any
//! back end will do, and the file that the user gets is exactly one that showed the problem.
//!
//! If the sides have different shaders, only the after side's shrinks, and is held against the whole
//! of the other.

mod problem;
mod search;
mod shrinker;
mod source;
mod spirv;
mod tester;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use shaderstat_corpora::Shader;

pub use problem::Problem;
pub use search::{Deadline, Reduced};
pub use tester::Compilers;

use search::Search;
use tester::Tester;

/// What the user asks for.
pub struct Request<'a> {
    /// The stages and entry points that the user's name stands for, on each side.
    pub shaders: [&'a [&'a Shader]; 2],
    pub metric: Option<&'a str>,
    /// The result's file, whose extension says whether the SPIR-V or the source is reduced.
    pub output: &'a Path,
}

/// Also tells whether the sides have different shaders.
pub fn reduce(
    request: &Request,
    compilers: Compilers,
    deadline: &Deadline,
) -> Result<(Reduced, bool)> {
    let extension = request.output.extension().unwrap_or_default().to_ascii_lowercase();
    let is_spirv = extension == "spv";
    let mut tester = Tester::new(compilers, &extension, deadline)?;
    let mut first_error = None;
    let read = |shaders| {
        if is_spirv { spirv::originals(shaders) } else { sources(shaders, request.output) }
    };
    let (originals, earlier) = (read(request.shaders[1])?, read(request.shaders[0])?);
    // Of a program's stages, only some may show the problem.
    for (index, original) in originals.into_iter().enumerate() {
        let other = earlier.get(index).or(earlier.first()).filter(|_| !earlier.contains(&original));
        tester.set_baseline(other.map(Vec::as_slice))?;
        match Problem::find(&mut tester, &original, request.metric) {
            Ok(problem) => {
                let mut search = Search::new(tester, problem, original, request.output, deadline)?;
                if is_spirv {
                    spirv::reduce(&mut search)?
                } else {
                    source::reduce(&mut search)?
                }
                return Ok((search.finish()?, other.is_some()));
            }
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    Err(first_error.unwrap_or_else(|| anyhow!("there is no shader to reduce")))
}

/// The source of each shader, with its includes and its rules written in.
fn sources(shaders: &[&Shader], output: &Path) -> Result<Vec<Vec<u8>>> {
    let path =
        shaders[0].path().context("a built-in shader has no file, so give -o a .spv file")?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let mut sources = Vec::new();
    for shader in shaders {
        let source =
            shader.standalone_source().filter(|_| extension != "spv" && extension != "foz");
        sources.push(source.context("it has no source, so give -o a .spv file")??.into_bytes());
    }
    // The stages of a `.shader_test`, and the entry points of WGSL, share one source.
    sources.dedup();
    ensure!(
        output.extension().is_some_and(|wanted| wanted.eq_ignore_ascii_case(&extension)),
        "give -o a .{} file to reduce the source, or a .spv file to reduce the SPIR-V",
        extension.display()
    );
    Ok(sources)
}
